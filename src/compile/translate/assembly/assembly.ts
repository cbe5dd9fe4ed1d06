/** A call of inline assembly. Its text is read last of all, once its operands have their registers. */
import { type Operand, type Register, register } from '../../../isa/instruction.js';
import { bitsOf } from '../../../llvm-ir/layout.js';
import { type CallDetails, type InlineAssembly, type Instruction, IrError } from '../../../llvm-ir/module.js';
import { formatType, type Type } from '../../../llvm-ir/types.js';
import { BOOL, Effect, type File, type Node, Op, VOID } from '../../ir/node.js';
import { Mark, part } from '../../machine/code.js';
import { VERBATIM } from '../../machine/operations.js';
import { liftLdsBound } from '../../select/instructions.js';
import type { Custom, Selector } from '../../select/selector.js';
import { ballotOf } from '../intrinsics/amd/lanes.js';
import { firstLane } from '../intrinsics/amd/operands.js';
import type { Translation } from '../translation.js';
import { countScalars, elementOf, fromWords, isScalarType, toWords, type Values } from '../values.js';
import { allowsConstant, type Constraint, mentionedRegisters, parseConstraints } from './constraints.js';
import { readStatements } from './statements.js';
import { fillTemplate } from './template.js';

/** An operand, with its type taken into account. */
interface Slot {
  readonly constraint: Constraint;
  readonly bits: number;
  /** Undefined for a constant. */
  readonly file: File | undefined;
  readonly size: number;
  readonly fixed: Register | undefined;
}

const MOST_WORDS = 32;

const fileOf = (place: File | Register): File =>
  typeof place === 'string' ? place : place.file === 'v' || place.file === 'a' ? place.file : 's';

/** In SGPRs, an `i1` is a mask with a bit for each lane. */
const isMask = ({ bits, file }: Pick<Slot, 'bits' | 'file'>): boolean => bits === 1 && file === 's';

function slotOf(t: Translation, constraint: Constraint, type: Type, place: Constraint['place']): Slot {
  const misfit = () =>
    t.error(`the constraint '${constraint.text}' of inline assembly cannot hold ${formatType(type)}`);
  if (!isScalarType(type) && type.kind !== 'vector') throw misfit();
  const bits = bitsOf(elementOf(type)) * countScalars(type);
  const file = place && fileOf(place);
  const size = Math.ceil((isMask({ bits, file }) ? t.target.wavefrontSize : bits) / 32);
  if (size > (place ? MOST_WORDS : 2)) throw misfit();
  if (typeof place !== 'object') return { constraint, bits, file, size, fixed: undefined };
  // In wave32, `vcc` and `exec` stand for their low halves too.
  const isLowHalf = size === 1 && (place.file === 'vcc' || place.file === 'exec') && t.target.wavefrontSize === 32;
  if (place.size !== size && !isLowHalf) throw misfit();
  return { constraint, bits, file, size, fixed: register(place.file, place.index, size) };
}

const signedValue = (node: Node, bits: number): bigint => BigInt.asIntN(bits, node.bits);

function inputOf(
  t: Translation,
  constraint: Constraint,
  type: Type,
  values: Values,
  outputs: readonly Slot[],
): [Slot, Node] {
  const { b } = t;
  const { tiedTo } = constraint;
  const slot = slotOf(t, constraint, type, tiedTo === undefined ? constraint.place : outputs[tiedTo]?.constraint.place);
  if (tiedTo !== undefined && (!slot.file || outputs[tiedTo].size !== slot.size))
    throw t.error(`the constraint '${constraint.text}' of inline assembly names no output of its size`);
  const value = b.tuple(toWords(b, type, values));
  if (!slot.file || (value.isConstant && allowsConstant(constraint, signedValue(value, slot.bits), slot.bits, t.isa)))
    return [{ ...slot, file: undefined, fixed: undefined }, value];
  return [
    slot,
    isMask(slot) ? ballotOf(b, values[0]) : slot.file === 's' && !value.isConstant ? firstLane(t, value) : value,
  ];
}

class Statement {
  /** By the node that stands for the statement, its outputs. Unrolling may make several such nodes. */
  readonly results = new WeakMap<Node, Register[]>();

  constructor(
    private readonly text: string,
    private readonly outputs: readonly Slot[],
    private readonly inputs: readonly Slot[],
    private readonly clobbers: readonly Register[],
    private readonly position: number,
  ) {}

  select(s: Selector, node: Node): void {
    const { outputs, inputs, clobbers } = this;
    const defs = outputs.map(({ fixed, file, size }) => fixed ?? s.temp(file as File, size));
    const given = inputs.map((slot, i) => this.operandOf(s, slot, node.args[i], defs));
    // Real registers are filled last, so that they are taken for the shortest time.
    for (const [i, { fixed, constraint }] of inputs.entries())
      if (fixed || constraint.tiedTo !== undefined) s.copy(given[i] as Register, s.operand(node.args[i]));
    const registers = given.filter((each) => typeof each !== 'bigint');
    const inst = s.push(VERBATIM, [...defs, ...clobbers], registers);
    // The text may have several instructions, so no output is ever put where an input is.
    inst.marks |= Mark.Kept | Mark.EarlyClobber;
    inst.expand = (written, read) => {
      const left = [...read];
      const operands = [
        ...written.slice(0, outputs.length),
        ...given.map((each) => (typeof each === 'bigint' ? each : (left.shift() as Operand))),
      ];
      const fail = (why: string) => this.error(why);
      return readStatements(
        fillTemplate(this.text, operands as (Register | bigint)[], fail),
        s.func.settings.target,
        fail,
      );
    };
    s.inScc = undefined;
    const results = outputs.map(({ fixed, file, size }, i) => {
      if (!fixed) return defs[i];
      const result = s.temp(file as File, size);
      s.copy(result, fixed);
      return result;
    });
    this.results.set(node, results);
    if (results.length > 0) s.define(node, results[0]);
    if ([...inst.defs, ...registers].some((each) => (each as Register).file === 'm0')) liftLdsBound(s);
  }

  private error(why: string): IrError {
    return new IrError(`inline assembly: ${why}`, this.position);
  }

  /** A value may have become a constant only when a loop was unrolled. */
  private operandOf(
    s: Selector,
    { constraint, bits, file, fixed }: Slot,
    arg: Node,
    defs: readonly Register[],
  ): Register | bigint {
    if (constraint.tiedTo !== undefined) return defs[constraint.tiedTo];
    if (file) return fixed ?? s.operandIn(file, arg);
    if (!arg.isConstant) throw this.error(`the constraint '${constraint.text}' needs a constant`);
    const value = bits === 1 ? arg.bits : signedValue(arg, bits);
    if (allowsConstant(constraint, value, bits, s.isa)) return value;
    throw this.error(`${value} does not meet the constraint '${constraint.text}'`);
  }
}

const wordsOf = (range: Register): Register[] => Array.from({ length: range.size }, (_, i) => part(range, i));

/** Each word of these registers once, unless it holds an output. */
function otherWords(registers: readonly Register[], outputs: readonly Slot[]): Register[] {
  const keyOf = ({ file, index }: Register) => `${file} ${index}`;
  const words = new Map(registers.flatMap(wordsOf).map((word) => [keyOf(word), word]));
  for (const { fixed } of outputs) for (const word of fixed ? wordsOf(fixed) : []) words.delete(keyOf(word));
  return [...words.values()];
}

const placementOf = ({ file }: Slot): Pick<Custom, 'uniformity' | 'file'> => ({
  uniformity: file === 's' ? 'uniform' : 'divergent',
  file,
});

export function translateAssembly(
  t: Translation,
  instruction: Instruction,
  { text, constraints, hasSideEffects }: InlineAssembly,
  args: readonly Values[],
): Values {
  const { b } = t;
  const { type, attributes } = instruction.call as CallDetails;
  const parsed = parseConstraints(t, constraints);
  const { result } = type;
  const types = result.kind === 'struct' ? (result.fields ?? []) : result.kind === 'void' ? [] : [result];
  if (types.length !== parsed.outputs.length || args.length !== parsed.inputs.length)
    throw t.error(`the constraints of inline assembly do not match its type, ${formatType(type)}`);
  const outputs = parsed.outputs.map((constraint, i) => slotOf(t, constraint, types[i], constraint.place));
  const inputs = parsed.inputs.map((constraint, i) => inputOf(t, constraint, type.parameters[i], args[i], outputs));
  const clobbers = otherWords([...parsed.clobbers, ...mentionedRegisters(t, text)], outputs);
  const statement = new Statement(
    text,
    outputs,
    inputs.map(([slot]) => slot),
    clobbers,
    instruction.position,
  );
  const isPure =
    !hasSideEffects && !parsed.clobbersMemory && (attributes.has('readnone') || attributes.get('memory') === 'none');
  const [first] = outputs;
  const node = t.custom(
    first?.size ?? VOID,
    inputs.map(([, value]) => value),
    {
      ...(first && placementOf(first)),
      effect: isPure ? Effect.Convergent : Effect.Writes,
      isBoundary: hasSideEffects,
      select: (s, own) => statement.select(s, own),
    },
  );
  return outputs.flatMap((slot, i) => {
    const output =
      i === 0
        ? node
        : t.custom(slot.size, [node], {
            ...placementOf(slot),
            effect: Effect.Convergent,
            select: (s, own) => s.define(own, (statement.results.get(own.args[0]) as Register[])[i]),
          });
    return isMask(slot) ? b.node(Op.FromMask, BOOL, [output]) : fromWords(b, types[i], b.words(output));
  });
}
