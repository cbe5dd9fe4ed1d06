/** Why a statement that is right for another wave size or another GPU is wrong here. This is kept for errors. */
import { formsOf } from '../codec/catalog.js';
import type { Machine } from '../codec/machine.js';
import { perSubtarget } from '../codec/shared.js';
import { isWordPart } from '../core/text/chars.js';
import { byteString } from '../core/text/text.js';
import type { Definition } from '../isa/instruction-set.js';
import { FormSyntax } from './form-syntax.js';
import { splitSuffix } from './mnemonics.js';
import { describeGpus } from './unknown-mnemonic.js';

const machineOf = perSubtarget((machine) => machine);
const known = new WeakMap<Definition, ReadonlySet<string>>();

function modifiersOf(machine: Machine, definition: Definition): ReadonlySet<string> {
  let names = known.get(definition);
  if (!names) {
    const forms =
      definition.encoding === 'VOPD' ? [] : formsOf(machine, definition, { syntaxes: machine.halfSyntaxes });
    names = new Set(forms.flatMap((form) => new FormSyntax(form, machine).keywords.map(({ text }) => text)));
    known.set(definition, names);
  }
  return names;
}

function wordAt(bytes: Uint8Array, at: number): string {
  let end = at;
  while (isWordPart(bytes[end])) end++;
  return byteString(bytes, at, end);
}

/** Undefined unless the word at `at` is a modifier that the statement's instruction has only on other GPUs. */
export function explainAbsentModifier(
  machine: Machine,
  bytes: Uint8Array,
  start: number,
  at: number,
): string | undefined {
  const definition = machine.find(splitSuffix(wordAt(bytes, start))[0]);
  const word = wordAt(bytes, at);
  if (!definition || !/^[a-z]\w+$/.test(word) || modifiersOf(machine, definition).has(word)) return undefined;
  const gpus = describeGpus((processor) => {
    const other = machineOf({ processor, wavefrontSize: processor.features.has('wave32') ? 32 : 64 });
    return other.withOp(definition.op, definition.encoding).some((row) => modifiersOf(other, row).has(word));
  });
  return gpus
    ? `${machine.processor.name} lacks the modifier ${word}, which this instruction has on ${gpus}`
    : undefined;
}

export function explainWaveSize({ wavefrontSize }: Machine): string {
  const [other, mask] = wavefrontSize === 64 ? [32, 'a pair of SGPRs, such as vcc'] : [64, 'one SGPR, such as vcc_lo'];
  return `this is written for wave${other}, but the wave size is ${wavefrontSize}, where a lane mask is ${mask}; vcc_wave and .mask fit both sizes`;
}
