/** The checks that need a whole function: its phis against its edges, and its uses against their definitions. */

import { mapShort } from '../../core/collections/lists.js';
import { DominatorTree } from '../../graph/dominators.js';
import { flowGraphOf, terminatorOf } from '../flow-graph.js';
import { type Block, type Body, type Instruction, IrError, type Value } from '../module.js';
import { isIntrinsic } from './globals.js';
import { quote } from './messages.js';

const sameValues = (a: readonly Value[], b: readonly Value[]): boolean =>
  a.length === b.length && a.every((value, i) => sameValue(value, b[i]));

const isZero = (value: Value): boolean =>
  value.kind === 'zero' ||
  (value.kind === 'scalar' && value.bits === 0n) ||
  (value.kind === 'aggregate' && value.elements.every(isZero)) ||
  (value.kind === 'data' && value.bytes.every((byte) => byte === 0));

/** A constant that is written twice may be two objects. */
function sameValue(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a.type !== b.type) return false;
  if (a.kind === 'scalar') return b.kind === 'scalar' && a.bits === b.bits;
  if (a.kind === 'aggregate' && b.kind === 'aggregate') return sameValues(a.elements, b.elements);
  if (a.kind === 'data' && b.kind === 'data') return a.bytes.every((byte, i) => byte === b.bytes[i]);
  if (a.kind !== 'instruction' || b.kind !== 'instruction') return isZero(a) && isZero(b);
  const isSameOperation =
    a.opcode === b.opcode && a.variant === b.variant && a.elementType === b.elementType && a.flags === b.flags;
  return (
    a.id < 0 && b.id < 0 && isSameOperation && `${a.indices}` === `${b.indices}` && sameValues(a.operands, b.operands)
  );
}

class FlowVerifier {
  /** By id, the index of an instruction's block. */
  private readonly blockOf: Int32Array;
  private readonly predecessors: number[][];
  /** By block, how many edges lead from it to the block in hand that the phi in hand has not yet named. */
  private readonly edges: Int32Array;
  /** By block, the value that the phi in hand takes from it. */
  private readonly incoming: (Value | undefined)[];
  private tree: DominatorTree | undefined = undefined;

  constructor(private readonly body: Body) {
    const { blocks, valueCount } = body;
    this.blockOf = new Int32Array(valueCount);
    this.predecessors = mapShort(blocks, () => []);
    this.edges = new Int32Array(blocks.length);
    this.incoming = new Array(blocks.length);
    for (const block of blocks) {
      const last = terminatorOf(block);
      this.blockOf.fill(block.index, block.instructions[0].id, last.id + 1);
      for (const { index } of last.blocks) {
        if (index === 0) throw new IrError('nothing may branch to the entry block', last.position);
        this.predecessors[index].push(block.index);
      }
    }
  }

  verifyBlock({ index, instructions }: Block): void {
    let at = 0;
    while (instructions[at].opcode === 'phi') this.verifyPhi(instructions[at++], index);
    const first = instructions[0].id;
    for (; at < instructions.length; at++) {
      const instruction = instructions[at];
      const { operands, opcode, id } = instruction;
      if (opcode === 'phi') throw new IrError("a 'phi' must be at the start of its block", instruction.position);
      for (let i = opcode === 'call' && operands[0].kind !== 'instruction' ? 1 : 0; i < operands.length; i++) {
        const operand = operands[i];
        if (operand.kind === 'instruction') {
          if (operand.id < first || operand.id >= id) this.verifyUse(instruction, operand, index, operand.id >= id);
        } else if (operand.kind === 'function' || operand.kind === 'assembly') checkAddressTaken(instruction, operand);
      }
    }
  }

  private verifyPhi(phi: Instruction, block: number): void {
    const { edges, incoming } = this;
    const { operands, blocks, position } = phi;
    const predecessors = this.predecessors[block];
    if (operands.length !== predecessors.length) {
      const counts = `which has ${predecessors.length}, but it has ${operands.length}`;
      throw new IrError(`a 'phi' must have one value for each edge into its block, ${counts}`, position);
    }
    for (let i = 0; i < predecessors.length; i++) {
      edges[predecessors[i]]++;
      incoming[predecessors[i]] = undefined;
    }
    for (let i = 0; i < operands.length; i++) {
      const from = blocks[i].index;
      const operand = operands[i];
      if (--edges[from] < 0) throw new IrError(`value ${i + 1} of the 'phi' has no edge that leads here`, position);
      const earlier = incoming[from];
      if (earlier && !sameValue(earlier, operand)) {
        throw new IrError("the 'phi' has different values for the same predecessor", position);
      }
      incoming[from] = operand;
      if (operand.kind === 'instruction') this.verifyUse(phi, operand, from, false);
      else checkAddressTaken(phi, operand);
    }
  }

  /** `isLater` says that the definition does not stand before the use, which matters if they share a block. */
  private verifyUse(user: Instruction, definition: Instruction, block: number, isLater: boolean): void {
    if (definition.id < 0) return;
    const home = this.blockOf[definition.id];
    if (home === block ? !isLater : home === 0) return;
    this.tree ??= new DominatorTree(flowGraphOf(this.body));
    if (home !== block && this.tree.dominates(home, block)) return;
    if (!this.tree.dominates(0, block)) return;
    const operand = `operand ${user.operands.indexOf(definition) + 1} of '${user.opcode}'`;
    throw new IrError(`the definition of ${operand} does not dominate this use`, user.position);
  }
}

function checkAddressTaken({ position }: Instruction, operand: Value): void {
  if (operand.kind === 'assembly') throw new IrError('inline assembly can only be called', position);
  if (operand.kind === 'function' && isIntrinsic(operand.name)) {
    throw new IrError(`the intrinsic ${quote(`@${operand.name}`)} can only be called`, position);
  }
}

/** Each block is known to end at its only terminator. */
export function verifyFlow(body: Body): void {
  const verifier = new FlowVerifier(body);
  for (const block of body.blocks) verifier.verifyBlock(block);
}
