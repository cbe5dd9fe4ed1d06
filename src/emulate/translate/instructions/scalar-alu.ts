/** Runs an operation of the scalar ALU. It needs no loop, so it goes ahead of the vector instructions before it. */
import { times } from '../../../core/collections/times.js';
import type { Operand } from '../../../isa/instruction.js';
import { type ImplicitRegister, isHalf } from '../../../isa/signature.js';
import type { Word } from '../../../semantics/lanes/word.js';
import { type Operation, wordsOf } from '../../../semantics/operation.js';
import { Field } from '../../state/layout.js';
import type { Translation, Translator } from '../translation.js';
import { WaveContext } from './lanes.js';
import { asScalarSource } from './vector-sources.js';

export const scalarAlu =
  (operation: Operation): Translator =>
  (translation, instruction) => {
    const { defs, uses, definition } = instruction;
    const { results, implicitReads, implicitWrites } = definition;
    // An instruction on EXEC is as wide as its result, whatever the size of the wave.
    const implicit = (name: ImplicitRegister) => implicitPlace(translation, name, results[0]?.size);
    const old = defs.filter((_, i) => results[i].reads);
    for (const operand of [...uses, ...old]) translation.settle(operand);
    const read = (operand: Operand, size: number) => translation.scalarWords(operand, Math.max(size, 1));
    const sources = [
      ...uses.map((operand, i) => read(asScalarSource(operand, definition.sources[i]), definition.sources[i].size)),
      ...old.map((operand) => read(operand, results[0].size)),
      ...implicitReads.map(implicit).map(([offset, size]) => times(size, (i) => translation.load(offset + 4 * i))),
    ];
    const context = new WaveContext(translation, instruction, (index) => translation.offsetOf(uses[index]));
    const words = wordsOf(operation(sources, context));
    const take = (size: number): Word[] => words.splice(0, size);
    translation.store(
      ...defs.map((operand, i) => {
        const value = take(results[i].size);
        return [translation.offsetOf(operand), isHalf(results[i].type) ? [value[0].and(0xffff)] : value] as const;
      }),
      ...implicitWrites.map(implicit).map(([offset, size]) => [offset, take(size)] as const),
    );
  };

function implicitPlace(
  translation: Translation,
  name: ImplicitRegister,
  execSize: number,
): [offset: number, size: number] {
  if (name === 'exec') return [Field.Exec, execSize];
  return [name === 'scc' ? Field.Scc : translation.m0, 1];
}
