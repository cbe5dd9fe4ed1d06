/** The nodes that name their own instruction. */
import { type Operand, type Register, register } from '../../isa/instruction.js';
import { Effect, Format, type Node, Op, VOID } from '../ir/node.js';
import { isIn, Mark, wordConstant } from '../machine/code.js';
import type { Operation } from '../machine/operations.js';
import { floatSource } from './floats.js';
import type { Selector } from './selector.js';

const M0 = register('m0');
const FORMATS: Partial<Record<string, Format>> = { f16: Format.F16, f32: Format.F32, f64: Format.F64 };

/** Up to gfx8, M0 is the bound of LDS. */
export function liftLdsBound(s: Selector): void {
  if (s.isa.has('lds-bound-in-m0')) s.copy(M0, wordConstant(-1));
}

function sourcesOf(
  s: Selector,
  { args, machine: { modifiers } }: Node,
  { sources, unit, results, definition }: Operation,
): Operand[] {
  const takesModifiers =
    unit === 'valu' &&
    modifiers?.dpp_ctrl === undefined &&
    modifiers?.dpp8 === undefined &&
    definition?.encoding !== 'VOP3P';
  const sourceAt = (i: number): Operand => {
    const { spec } = sources[i];
    const format = takesModifiers && spec.modifiers === undefined ? FORMATS[spec.type] : undefined;
    if (format !== undefined) return floatSource(s, args[i], format, results.length < 2);
    // Every lane must bring its own value.
    if (i === 0 && unit === 'valu' && !takesModifiers && definition?.encoding !== 'VOP3P')
      return s.operandIn('v', args[i]);
    const operand = s.operand(args[i]);
    const isWide =
      args[i].size > 1 && unit !== 'salu' && unit !== 'valu' && spec.role !== 'resource' && spec.role !== 'base';
    return isWide && spec.role !== 'addend' && !isIn('a', operand) ? s.operandIn('v', args[i]) : operand;
  };
  const uses: Operand[] = [];
  for (let i = 0; i < sources.length && i < args.length; i++) uses.push(sourceAt(i));
  return uses;
}

/** The accumulator of a matrix product stays in place if this is its last use, and is otherwise kept apart. */
function placeAddend(s: Selector, node: Node, { sources }: Operation, uses: Operand[], result: Register): void {
  const at = sources.findIndex(({ spec }) => spec.role === 'addend');
  if (at < 0) return;
  const addend = node.args[at];
  if (addend.op === Op.Undef || addend.is(0) || (addend.op === Op.Tuple && addend.args.every((word) => word.is(0))))
    uses[at] = wordConstant(0);
  else if (addend.size === node.size && (addend.uses === 1 || !isIn(node.file, uses[at]))) {
    s.copy(result, uses[at]);
    uses[at] = result;
  }
}

export function selectInstruction(s: Selector, node: Node): void {
  const { machine, args } = node;
  const op = node.file === 's' && node.size > 0 ? (machine.scalarOp ?? machine.op) : machine.op;
  const operation = s.operation(op);
  const { sources, results, unit, definition } = operation;
  const uses = sourcesOf(s, node, operation);
  const defs = node.size === VOID ? [] : [s.result(node)];
  let next = sources.length;
  if (results.length > 1 && results[1].type === 'mask') {
    defs.push(s.mask());
    s.flags.set(node, defs[1]);
  }
  const isMatrix = unit === 'mfma' || unit === 'wmma';
  if (isMatrix) placeAddend(s, node, operation, uses, defs[0]);
  if (machine.isTied) {
    s.copy(defs[0], s.operand(args[next++]));
    uses.push(defs[0]);
  }
  if (definition?.implicitReads.includes('vcc')) {
    s.copy(s.vcc, s.operand(args[next++]));
    uses.push(s.vcc);
  }
  if (machine.setsM0) s.copy(M0, s.operand(args[next]));
  const inst = s.emit(op, defs, uses, machine.modifiers);
  if (machine.effect === Effect.Writes) inst.marks |= Mark.Kept;
  if (isMatrix || machine.isEarlyClobber) inst.marks |= Mark.EarlyClobber;
  if (isMatrix || (definition?.traits.get('lane') === 'selected' && node.file === 'v')) inst.marks |= Mark.AllLanes;
  if (machine.setsM0) liftLdsBound(s);
}
