/** Why a mnemonic has no forms. This reads the tables of every processor, so it is kept for errors. */

import type { Machine } from '../codec/machine.js';
import { nearestNames } from '../core/suggestions.js';
import { ENCODINGS, InstructionSet, isMnemonic } from '../isa/instruction-set.js';
import { PROCESSORS } from '../target/processors.js';
import { splitSuffix } from './mnemonics.js';

const MOST_SUGGESTIONS = 4;

/** Every real processor's tables, which never change once read. */
let others: InstructionSet[] | undefined;

export class UnknownMnemonics {
  private readonly messages = new Map<string, string>();

  constructor(private readonly machine: Machine) {}

  explain(spelling: string): string {
    const message = this.messages.get(spelling) ?? this.compose(spelling);
    this.messages.set(spelling, message);
    return message;
  }

  private compose(spelling: string): string {
    const { machine } = this;
    const [name, suffix] = splitSuffix(spelling);
    const instruction = machine.find(name);
    if (instruction?.encoding === 'VOPD') {
      if (machine.wavefrontSize !== 32) return 'instruction requires wavesize=32';
      return `expected '::' and a VOPDY instruction that can be paired with ${name}`;
    }
    if (instruction) {
      if (instruction.traits.has('true16-only') && !machine.halfSyntaxes.includes('halves'))
        return 'instruction requires +real-true16';
      return `${suffix.slice(1)} variant of this instruction is not supported`;
    }
    const gpus = isMnemonic(name) && this.gpusWith(name);
    if (gpus) return `instruction not supported on this GPU (${machine.processor.name}): ${name} is on ${gpus}`;
    const names = ENCODINGS.flatMap((encoding) => machine.names(encoding));
    const near = nearestNames(name, names).slice(0, MOST_SUGGESTIONS);
    return near.length > 0 ? `invalid instruction, did you mean: ${near.join(', ')}?` : 'invalid instruction';
  }

  /** Neighbours in the table of processors are given as a range. */
  private gpusWith(name: string): string {
    others ??= PROCESSORS.filter((other) => !other.name.includes('generic')).map(
      (other) => new InstructionSet(other, 64),
    );
    const runs: string[][] = [[]];
    for (const other of others) {
      if (other.find(name)) runs[runs.length - 1].push(other.processor.name);
      else runs.push([]);
    }
    return runs.flatMap((run) => (run.length > 2 ? `${run[0]} to ${run.at(-1)}` : run)).join(', ');
  }
}
