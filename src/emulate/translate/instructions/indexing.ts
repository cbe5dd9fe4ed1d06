/** Registers that are chosen at run time: by M0, or by a lane's number. */
import { times } from '../../../core/collections/times.js';
import { type Operand, type Register, register } from '../../../isa/instruction.js';
import { ModeBit } from '../../../semantics/float/mode.js';
import { type Word, word } from '../../../semantics/lanes/word.js';
import type { ByOp, Operation } from '../../../semantics/operation.js';
import { call, type Expr } from '../../../wasm/expression.js';
import { i32 } from '../../../wasm/instructions.js';
import { Field } from '../../state/layout.js';
import { Fault } from '../../state/plan.js';
import { isVector, type Placed, type Translation, type Translator } from '../translation.js';
import { copyRegister } from './lanes.js';
import { vectorAlu } from './vector-alu.js';

export function registerFault(name: string, index: number, count: number): Fault {
  return new Fault({
    rule: 'out-of-bounds',
    message: `${name}${index} is past the ${count} such registers that the wave has`,
    fix: name === 's' ? 'keep the index in M0 within the registers' : 'ask for more registers in the kernel descriptor',
  });
}

/** A variable with the address of the register that lies `index` after an operand. */
function indexedAddress(translation: Translation, instruction: Placed, operand: Register, index: Word): Expr {
  const { writer, layout, isa, stride } = translation;
  const { file, size } = operand;
  const count =
    { v: layout.vgprs, a: layout.agprs, s: isa.registers.sgprCount }[file as string] ?? operand.index + size;
  const steps = writer.variable(index.scalar);
  writer.if(i32.gt_u(steps, count - size - operand.index), () =>
    translation.serve(
      instruction,
      (_, by) => {
        throw registerFault(file, operand.index + size - 1 + by, count);
      },
      steps,
    ),
  );
  const address = translation.addressOf(translation.offsetOf(operand));
  writer.set(steps, i32.add(address, i32.mul(steps, isVector(operand) ? stride : 4)));
  return steps;
}

/** Runs an instruction on copies of its indexed operands. An index that is undefined leaves its operand alone. */
function withIndices(
  translation: Translation,
  instruction: Placed,
  translate: Translator,
  [resultIndex, ...sourceIndices]: readonly (Word | undefined)[],
): void {
  const { writer, stride, loop } = translation;
  const copy = copyRegister(stride);
  const written: [address: Expr, copy: Register][] = [];
  const variables: Expr[] = [];
  let used = 0;
  const each = ({ size }: Register, make: (at: number) => Expr) => writer.run(...times(size, (i) => make(i * stride)));
  function substitute(operand: Operand, index: Word | undefined, isWritten: boolean): Operand {
    if (!index || !isVector(operand)) return operand;
    const address = indexedAddress(translation, instruction, operand, index);
    const offset = translation.temporary(used);
    const stand: Register = { ...operand, ...register('v', (offset - Field.Vectors) / stride, operand.size) };
    used += operand.size;
    each(operand, (at) => call(copy, translation.addressOf(offset + at), i32.add(address, at)));
    variables.push(address);
    if (isWritten) written.push([address, stand]);
    return stand;
  }
  loop.flush();
  const defs = instruction.defs.map((operand) => substitute(operand, resultIndex, true));
  const uses = instruction.uses.map((operand, i) =>
    substitute(operand, sourceIndices[i], instruction.definition.sources[i].writes),
  );
  translate(translation, { ...instruction, defs, uses });
  loop.flush();
  for (const [address, stand] of written) {
    each(stand, (at) => call(copy, i32.add(address, at), translation.addressOf(translation.offsetOf(stand) + at)));
  }
  for (const variable of variables) writer.release(variable);
}

/** Between `s_set_gpr_idx_on` and `s_set_gpr_idx_off`, bits 12 to 15 of M0 say which operands its low byte indexes. */
export const withGprIndexing =
  (translate: Translator): Translator =>
  (translation, instruction) => {
    const isOn = translation.isa.has('gpr-index-mode') && (instruction.mode >> ModeBit.GprIndexing) & 1;
    if (!isOn) return translate(translation, instruction);
    const m0 = translation.load(translation.m0);
    const indices = [15, 12, 13, 14].map((bit) => m0.bit(bit).select(m0.and(0xff), 0));
    return withIndices(translation, instruction, translate, indices);
  };

type Indices = (m0: Word) => [result: Word | undefined, source: Word | undefined];

const OF_RESULT: Indices = (m0) => [m0, undefined];
const OF_SOURCE: Indices = (m0) => [undefined, m0];
const OF_BOTH: Indices = (m0) => [m0, m0];
const OF_EACH: Indices = (m0) => [m0.field(16, 10), m0.field(0, 10)];

const relativeVector =
  (indices: Indices, operation: Operation = ([a]) => a): Translator =>
  (translation, instruction) =>
    withIndices(translation, instruction, vectorAlu(operation), indices(translation.load(translation.m0)));

const relativeScalar =
  (indices: Indices): Translator =>
  (translation, instruction) => {
    const { writer, loop } = translation;
    const [[result], [source]] = [instruction.defs as Register[], instruction.uses];
    const [resultIndex = word(0), sourceIndex] = indices(translation.load(translation.m0));
    loop.flush();
    const to = indexedAddress(translation, instruction, result, resultIndex);
    const from =
      sourceIndex && source.kind === 'register' && indexedAddress(translation, instruction, source, sourceIndex);
    const values = translation
      .scalarWords(source, result.size)
      .map(({ scalar }, i) => (from ? i32.load(from, 4 * i) : scalar));
    writer.run(...values.map((value, i) => i32.store(to, 4 * i, value)));
    for (const variable of [to, from]) if (variable) writer.release(variable);
  };

/** It ignores EXEC. Compilers spill SGPRs with it, so it is one store and not a loop. */
const writeLane: Translator = (translation, { defs: [result], uses }) => {
  translation.loop.flush();
  const [value, lane] = uses.map((operand) => translation.scalarWords(operand, 1)[0]);
  const address = i32.add(translation.state, lane.and(translation.wavefrontSize - 1).shl(2).scalar);
  translation.writer.run(i32.store(address, translation.offsetOf(result), value.scalar));
};

export const INDEXED: ByOp<Translator> = {
  v_writelane_b32: withGprIndexing(writeLane),
  v_movreld_b32: relativeVector(OF_RESULT),
  v_movrels_b32: relativeVector(OF_SOURCE),
  v_movrelsd_b32: relativeVector(OF_BOTH),
  v_movrelsd_2_b32: relativeVector(OF_EACH),
  v_swaprel_b32: relativeVector(OF_EACH, ([a, b]) => [...a, ...b]),
  s_movreld_b32: relativeScalar(OF_RESULT),
  s_movreld_b64: relativeScalar(OF_RESULT),
  s_movrels_b32: relativeScalar(OF_SOURCE),
  s_movrels_b64: relativeScalar(OF_SOURCE),
  s_movrelsd_2_b32: relativeScalar(OF_EACH),
};
