/** Runs an operation of the vector ALU. Sources, DPP, SDWA, halves and dual issue are dealt with here, once for all. */
import { keepsOtherHalf, writesHighHalf } from '../../../isa/effects/partial.js';
import { type Operand, type Register, Selection, UnusedBits } from '../../../isa/instruction.js';
import type { Definition, InstructionSet } from '../../../isa/instruction-set.js';
import { isFloat, isHalf, type OperandSpec } from '../../../isa/signature.js';
import { Bool, type Word } from '../../../semantics/lanes/word.js';
import { type Operation, wordsOf } from '../../../semantics/operation.js';
import { dppRoute } from '../../../semantics/operations/cross-lane.js';
import { findOperation, readsOtherLanes } from '../../../semantics/operations.js';
import { Field } from '../../state/layout.js';
import { isVector, type Placed, type Translation, type Translator } from '../translation.js';
import { WaveContext } from './lanes.js';
import { fetchSource, selectedField } from './vector-sources.js';

/** Floats take more instructions, with longer latencies, and the CPU overlaps the turns only of a loop that is short. */
const FLOAT_WEIGHT = 4;

const isOnFloats = ({ results }: Definition): boolean => results.length > 0 && isFloat(results[0].type);

/** The whole register, once a result that is only part of it has been put in. */
function placeResult(
  translation: Translation,
  instruction: Placed,
  register: Register,
  spec: OperandSpec,
  value: Word,
): Word {
  const { modifiers, definition } = instruction;
  const old = translation.loop.read(translation.offsetOf(register));
  const { dst_sel = Selection.Dword, dst_unused = UnusedBits.Preserve } = modifiers;
  if (dst_sel !== Selection.Dword) {
    const [offset, width] = selectedField(dst_sel);
    if (dst_unused === UnusedBits.Preserve) return value.shl(offset).merge(old, (2 ** width - 1) << offset);
    return value.field(0, width, dst_unused === UnusedBits.Extend).shl(offset);
  }
  if (!isHalf(spec.type) && !definition.traits.has('keeps-half')) return value;
  const isHigh = writesHighHalf(instruction, definition, register);
  const keeps = modifiers.dst_sel === undefined && keepsOtherHalf(definition, translation.isa);
  return (isHigh ? value.shl(16) : value).merge(keeps ? old : 0, isHigh ? 0xffff0000 : 0xffff);
}

/**
 * The source that DPP moves. The hardware swaps the sources of a reversed operation on integers first, which the
 * manuals don't say and which LLVM 22 doesn't know.
 */
function movedSource({ traits, sources }: Definition, isa: InstructionSet): number {
  if (!traits.has('rev') || isFloat(sources[0].type)) return 0;
  return traits.get('rev') === 'integer-subtract' || isa.has('dpp-moves-shifted-source') ? 1 : 0;
}

/** Reads the sources and computes the results. What it returns writes them. */
function compute(translation: Translation, instruction: Placed, operation: Operation): () => void {
  const { loop } = translation;
  const { defs, uses, definition } = instruction;
  const { results, implicitReads, implicitWrites } = definition;
  const old = defs.filter((_, i) => results[i].reads);
  const operands = [...uses, ...old];
  const context = new WaveContext(translation, instruction, (index) => translation.offsetOf(operands[index]));
  const route = dppRoute(context);
  const moved = (operand: Operand, index: number) =>
    route && isVector(operand) && index === movedSource(definition, translation.isa)
      ? context.moved(operand, route)
      : undefined;
  const oldWords = (operand: Operand) => {
    const words = translation.laneWords(operand, results[0].size);
    const isHigh = isVector(operand) && isHalf(results[0].type) && writesHighHalf(instruction, definition, operand);
    return isHigh ? [words[0].shr(16)] : words;
  };
  const sources = [
    ...uses.map((operand, i) => fetchSource(translation, instruction, i, moved(operand, i))),
    ...old.map(oldWords),
    ...(implicitReads.includes('vcc') ? [[loop.readMask(translation.vcc).mask]] : []),
  ];
  const outliner =
    isOnFloats(definition) && isVector(defs[0]) && !readsOtherLanes(instruction.op) && translation.outliner;
  const words = outliner
    ? outliner.apply(instruction, operation, sources, context)
    : wordsOf(operation(sources, context));
  const writes = route?.writes ?? Bool.of(true);

  function write(operand: Operand | undefined, spec: OperandSpec, isResult: boolean): void {
    const value = words.splice(0, spec.type === 'mask' ? 1 : spec.size);
    if (operand?.kind !== 'register') return;
    const offset = translation.offsetOf(operand);
    if (spec.type === 'mask') {
      if (offset !== Field.Sink) loop.writeMask(offset, new Bool(value[0]).and(writes));
    } else if (isVector(operand)) {
      value[0] = placeResult(
        translation,
        isResult ? instruction : { ...instruction, modifiers: {} },
        operand,
        spec,
        value[0],
      );
      const before = translation.readVectors(offset, value.length);
      translation.writeVectors(
        offset,
        value.map((each, i) => writes.select(each, before[i])),
      );
    } else translation.store([offset, isHalf(spec.type) ? [value[0].and(0xffff)] : value]);
  }
  return () => {
    for (const [i, spec] of results.entries()) write(defs[i], spec, true);
    for (const [i, spec] of definition.sources.entries()) if (spec.writes) write(uses[i], spec, false);
    if (implicitWrites.includes('exec')) loop.writeMask(Field.Exec, new Bool(words[0]).and(writes));
  };
}

/** Anything that needs the pending loop to have run must say so before the first source is read. */
function prepare(translation: Translation, instruction: Placed): void {
  const { op, defs, uses, modifiers, definition } = instruction;
  const writesScalar = defs.length > 0 && !isVector(defs[0]) && definition.results[0].type !== 'mask';
  const movesLanes = modifiers.dpp_ctrl !== undefined || modifiers.dpp8 !== undefined || readsOtherLanes(op);
  if (writesScalar || movesLanes) translation.loop.flush();
  for (const [i, operand] of uses.entries()) if (definition.sources[i].type !== 'mask') translation.settle(operand);
}

export const vectorAlu =
  (operation: Operation): Translator =>
  (translation, instruction) => {
    const halves: [Placed, Operation][] = [[instruction, operation]];
    const { dual } = instruction;
    if (dual) {
      const [definition] = translation.isa.withOp(dual.op).filter(({ encoding }) => encoding === 'VOPD');
      const second = findOperation(dual.op);
      if (!second) throw new Error(`${dual.op} has no definition`);
      halves.push([{ ...instruction, ...dual, definition }, second]);
    }
    // With no other half of the wave, this one writes nothing.
    if (instruction.op === 'v_permlane64_b32' && translation.wavefrontSize === 32) return;
    for (const [half] of halves) prepare(translation, half);
    // Both halves read before either writes.
    for (const write of halves.map((half) => compute(translation, ...half))) write();
    translation.loop.endInstruction(isOnFloats(instruction.definition) ? FLOAT_WEIGHT : 1);
  };
