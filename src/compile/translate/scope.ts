/** One function's body, whether it is compiled for itself or inlined. Only the blocks that can be reached are translated. */
import { mapShort } from '../../core/collections/lists.js';
import { flowGraphOf } from '../../llvm-ir/flow-graph.js';
import { bitsOf } from '../../llvm-ir/layout.js';
import type { Func, Instruction, Block as IrBlock, Body as IrBody, Metadata, Value } from '../../llvm-ir/module.js';
import type { ScalarType } from '../../llvm-ir/types.js';
import type { Block } from '../ir/body.js';
import { type Node, Op, Relation } from '../ir/node.js';
import { compareAny, extended } from './arithmetic/integers.js';
import { translateCall } from './calls.js';
import { constantOf } from './constants.js';
import { allocate } from './convention/stack.js';
import { translateInstruction } from './instructions.js';
import type { Translation } from './translation.js';
import {
  checkType,
  countScalars,
  elementOf,
  fromWords,
  hasPhiPerWord,
  isScalarType,
  scalarsOf,
  sizeOfScalar,
  toWords,
  undefinedOf,
  type Values,
} from './values.js';

/** A switch with more cases is halved by their values first. */
const LONGEST_CHAIN = 6;

interface Case {
  readonly value: Node;
  readonly key: bigint;
  readonly target: IrBlock;
}

interface Start {
  readonly block: Block;
  /** For each predecessor of `block`, the block of the IR that it ends. */
  readonly sources: IrBlock[];
  isTranslated: boolean;
}

class Scope {
  private readonly values: (Values | undefined)[];
  private readonly starts: (Start | undefined)[] = [];
  private readonly phis: { phi: Instruction; start: Start; nodes: Node[] }[] = [];
  private readonly returns: { block: Block; values: Values | undefined; origin: Block['origin'] }[] = [];
  private source: IrBlock;
  /** That of the call which is being inlined. */
  private readonly location: Metadata;

  constructor(
    private readonly t: Translation,
    private readonly func: Func,
    private readonly body: IrBody,
    args: readonly Values[],
  ) {
    this.values = new Array(body.valueCount);
    [this.source] = body.blocks;
    this.location = t.b.origin?.metadata?.get('dbg');
    for (const [i, { id }] of func.arguments.entries()) this.values[id] = args[i];
  }

  translate(): Values {
    const {
      t,
      body: { blocks },
    } = this;
    this.starts[0] = { block: t.b.block, sources: [], isTranslated: false };
    const order = blocks.length === 1 ? [0] : flowGraphOf(this.body).reversePostorder;
    // A block of an irreducible loop may first be reached from one that comes after it.
    while (this.starts.some((start) => start && !start.isTranslated))
      for (const index of order) this.translateBlock(blocks[index]);
    for (const { phi, start, nodes } of this.phis) this.fillPhi(phi, start, nodes);
    return this.leave();
  }

  private readonly lookUp = (value: Value): Values => {
    if (value.kind === 'argument' || (value.kind === 'instruction' && value.id >= 0))
      return this.values[value.id] as Values;
    if (value.kind !== 'instruction') return constantOf(this.t, value, this.lookUp);
    checkType(this.t, value.type);
    return translateInstruction(this.t, value, value.operands.map(this.lookUp));
  };

  /** Inlined code that has no source line, such as a device library's, counts as part of the call. */
  private located(instruction: Instruction): Instruction {
    if (!this.location || instruction.metadata?.has('dbg')) return instruction;
    const metadata = new Map(instruction.metadata).set('dbg', this.location);
    return Object.assign(Object.create(instruction), { metadata });
  }

  private translateBlock(source: IrBlock): void {
    const { t } = this;
    const start = this.starts[source.index];
    if (!start || start.isTranslated) return;
    start.isTranslated = true;
    this.source = source;
    t.b.block = start.block;
    const { instructions } = source;
    for (let i = 0; i < instructions.length; i++) {
      const instruction = instructions[i];
      t.b.origin = this.location ? this.located(instruction) : instruction;
      checkType(t, instruction.type);
      const values = this.translateInstruction(instruction, start);
      if (values && instruction.id >= 0) this.values[instruction.id] = values;
    }
  }

  private translateInstruction(instruction: Instruction, start: Start): Values | undefined {
    const { t } = this;
    const { opcode, operands, blocks } = instruction;
    if (opcode === 'phi') return this.addPhi(instruction, start);
    if (opcode === 'call') return translateCall(t, instruction, this.lookUp);
    const values = mapShort(operands, this.lookUp);
    if (opcode === 'alloca') {
      const isDynamic = t.program.referencesOf(this.func).dynamicAllocas.has(instruction);
      return [allocate(t, instruction, values[0]?.[0], isDynamic)];
    }
    if (opcode === 'br') this.branch(values[0]?.[0], blocks);
    else if (opcode === 'switch') this.switchOn(instruction, values);
    // Lanes that get to `unreachable` may do anything, and returning keeps the rest of the wave going.
    else if (opcode === 'ret' || opcode === 'unreachable')
      this.returns.push({ block: t.b.block, values: values[0], origin: t.b.origin });
    else return translateInstruction(t, instruction, values);
    return undefined;
  }

  private addPhi(phi: Instruction, start: Start): Values {
    const { b, body } = this.t;
    const { type } = phi;
    if (isScalarType(type) && !hasPhiPerWord(type)) {
      const nodes = [body.addPhi(start.block, sizeOfScalar(type))];
      this.phis.push({ phi, start, nodes });
      return nodes;
    }
    const sizes = hasPhiPerWord(type)
      ? new Array<number>(Math.ceil((countScalars(type) * bitsOf(elementOf(type))) / 32)).fill(1)
      : scalarsOf(type).map(sizeOfScalar);
    const nodes = sizes.map((size) => body.addPhi(start.block, size));
    this.phis.push({ phi, start, nodes });
    return hasPhiPerWord(type) ? fromWords(b, type, nodes) : nodes;
  }

  private fillPhi(phi: Instruction, { block, sources }: Start, nodes: Node[]): void {
    const { b } = this.t;
    const { type, blocks, operands } = phi;
    const places = blocks.length > 16 ? new Map(blocks.map((each, i) => [each, i])) : undefined;
    b.origin = this.located(phi);
    for (let i = 0; i < sources.length; i++) {
      const source = sources[i];
      b.block = block.predecessors[i];
      const values = this.lookUp(operands[places?.get(source) ?? blocks.indexOf(source)]);
      const args = hasPhiPerWord(type) ? toWords(b, type, values) : values;
      for (let at = 0; at < nodes.length; at++) nodes[at].args.push(args[at]);
    }
  }

  /** Adds an edge from the present block. */
  private goTo(target: IrBlock): void {
    this.starts[target.index] ??= { block: this.t.body.addBlock(), sources: [], isTranslated: false };
    const start = this.starts[target.index] as Start;
    this.t.b.block.connect(start.block);
    this.t.b.block.origin = this.t.b.origin;
    start.sources.push(this.source);
    const hints = this.t.b.origin?.metadata?.get('llvm.loop');
    if (start.isTranslated && Array.isArray(hints)) start.block.unroll = unrollingOf(hints);
  }

  private branch(condition: Node | undefined, [ifTrue, ifFalse]: readonly IrBlock[]): void {
    if (!condition || ifTrue === ifFalse) this.goTo(ifTrue);
    else if (condition.isConstant || condition.op === Op.Undef) this.goTo(condition.imm ? ifTrue : ifFalse);
    else {
      this.t.b.block.condition = condition;
      this.goTo(ifTrue);
      this.goTo(ifFalse);
    }
  }

  private switchOn({ operands, blocks: [otherwise, ...targets] }: Instruction, values: readonly Values[]): void {
    const [subject, ...keys] = values.map(([each]) =>
      extended(this.t.b, each, bitsOf(operands[0].type as ScalarType), false),
    );
    const keyOf = (operand: Value) => (operand.kind === 'scalar' ? operand.bits : 0n);
    const cases = keys
      .map((value, i) => ({ value, key: keyOf(operands[i + 1]), target: targets[i] }))
      .filter(({ target }) => target !== otherwise);
    this.search(
      subject,
      cases.sort((p, q) => (p.key < q.key ? -1 : 1)),
      otherwise,
    );
  }

  private search(subject: Node, cases: readonly Case[], otherwise: IrBlock): void {
    const { t } = this;
    const { b, body } = t;
    if (cases.length > LONGEST_CHAIN) {
      const middle = cases.length >> 1;
      const halves = [body.addBlock(), body.addBlock()];
      t.branch(compareAny(b, subject, Relation.Less, cases[middle].value), halves[0], halves[1]);
      for (const [i, half] of [cases.slice(0, middle), cases.slice(middle)].entries()) {
        b.block = halves[i];
        this.search(subject, half, otherwise);
      }
      return;
    }
    for (const target of new Set(cases.map((each) => each.target))) {
      const matches = cases
        .filter((each) => each.target === target)
        .map(({ value }) => compareAny(b, subject, Relation.Equal, value));
      b.block.condition = matches.reduce((any, match) => b.or(any, match));
      this.goTo(target);
      t.jump(body.addBlock());
    }
    this.goTo(otherwise);
  }

  /** Joins the ways out in one block, which becomes the present one. */
  private leave(): Values {
    const { t, returns } = this;
    const nothing = undefinedOf(t.b, this.func.valueType.result);
    if (returns.length > 0) t.b.origin = returns[returns.length - 1].origin;
    if (returns.length === 1) {
      t.b.block = returns[0].block;
      return returns[0].values ?? nothing;
    }
    const exit = t.body.addBlock();
    for (const { block } of returns) block.connect(exit);
    t.b.block = exit;
    if (returns.length === 0) return nothing;
    return nothing.map((none, i) =>
      t.body.addPhi(
        exit,
        none.size,
        returns.map(({ values }) => values?.[i] ?? none),
      ),
    );
  }
}

function unrollingOf(hints: readonly unknown[]): Block['unroll'] {
  const names = hints.map((hint) => (Array.isArray(hint) ? hint[0] : undefined));
  if (names.includes('llvm.loop.unroll.disable')) return 'never';
  return names.includes('llvm.loop.unroll.full') || names.includes('llvm.loop.unroll.enable') ? 'wanted' : undefined;
}

/** Lets `musttail` calls of the function become a loop, which needs no stack. Gives the arguments of each turn. */
function addRestart(t: Translation, func: Func, args: readonly Values[]): Values[] {
  const block = t.body.addBlock();
  t.jump(block);
  const phis = args.map((values) => values.map((value) => t.body.addPhi(block, value.size, [value])));
  t.restarts = [...t.restarts, { func, block, phis: phis.flat() }];
  return phis;
}

/**
 * It starts in the present block, and leaves the builder where the function has returned. Variable arguments are the
 * last of `args`. `isTail` is for a function that a `musttail` call inlines.
 */
export function translateBody(t: Translation, func: Func, args: readonly Values[], isTail = false): Values {
  const { origin } = t.b;
  const { restarts, variableArguments } = t;
  t.stack.push(func);
  t.variableArguments = args[func.arguments.length];
  if (!isTail) t.restarts = [];
  const own = t.program.canRestart(func) ? addRestart(t, func, args) : args;
  const results = new Scope(t, func, func.body() as IrBody, own).translate();
  Object.assign(t, { restarts, variableArguments });
  t.stack.pop();
  if (origin) t.b.origin = origin;
  return results;
}
