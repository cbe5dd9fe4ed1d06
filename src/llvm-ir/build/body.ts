import { MOST_INSTRUCTIONS } from '../limits.js';
import { type Block, type Body, Instruction, IrError, type Value } from '../module.js';
import type { Type } from '../types.js';
import { isAggregate, type TypeTable } from './type-table.js';
import { verifyFlow } from './verify-flow.js';

/** A block that may be branched to before it is defined. */
export class BlockNode implements Block {
  readonly kind = 'block';
  index = -1;
  readonly instructions: Instruction[] = [];

  constructor(public position: number) {}
}

const PLACEHOLDER = -2;

/** A placeholder stands for a value that is used before it is defined. Its one operand is the definition. */
export const isPlaceholder = (value: Value): value is Instruction =>
  value.kind === 'instruction' && value.id === PLACEHOLDER;

/** Gathers a function's blocks and instructions in order, and verifies the whole at the end. */
export class BodyBuilder {
  readonly blocks: BlockNode[] = [];
  private instructions: Instruction[] = [];
  private nextId: number;
  /** The instructions that may have placeholders among their operands. */
  private readonly unfinished: Instruction[] = [];
  private hasPlaceholder = false;

  constructor(
    private readonly types: TypeTable,
    private readonly argumentCount: number,
  ) {
    this.nextId = argumentCount;
  }

  startBlock(block: BlockNode): void {
    block.index = this.blocks.push(block) - 1;
    this.instructions = block.instructions;
  }

  append(instruction: Instruction): void {
    instruction.id = this.nextId++;
    if (instruction.id - this.argumentCount >= MOST_INSTRUCTIONS) {
      throw new IrError(`a function may have at most ${MOST_INSTRUCTIONS} instructions`, instruction.position);
    }
    this.instructions.push(instruction);
    if (this.hasPlaceholder) this.unfinished.push(instruction);
    this.hasPlaceholder = false;
  }

  /** A placeholder, which the next instruction uses. */
  placeholder(type: Type, position: number): Instruction {
    if (isAggregate(type)) this.types.requireSized(type, position);
    const placeholder = new Instruction('freeze', type, [], position);
    placeholder.id = PLACEHOLDER;
    this.usePlaceholder();
    return placeholder;
  }

  /** The next instruction uses a placeholder that was made earlier. */
  usePlaceholder(): void {
    this.hasPlaceholder = true;
  }

  /** Every placeholder and block must have been defined. */
  finish(): Body {
    for (const { operands } of this.unfinished) {
      for (let i = 0; i < operands.length; i++) {
        const operand = operands[i];
        if (isPlaceholder(operand)) operands[i] = operand.operands[0];
      }
    }
    const body = { blocks: this.blocks, valueCount: this.nextId };
    verifyFlow(body);
    return body;
  }
}
