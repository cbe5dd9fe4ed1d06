/** Why a mnemonic has no forms. This reads the tables of every processor, so it is kept for errors. */

import type { Machine } from '../codec/machine.js';
import { nearestNames } from '../core/text/suggestions.js';
import { ENCODINGS, InstructionSet, isMnemonic } from '../isa/instruction-set.js';
import { PROCESSORS, type Processor } from '../target/processors.js';
import { splitSuffix } from './mnemonics.js';

const MOST_SUGGESTIONS = 4;

/** Every real processor's tables, which never change once read. */
const others = new Map<Processor, InstructionSet>();

function tablesOf(processor: Processor): InstructionSet {
  const tables = others.get(processor) ?? new InstructionSet(processor, 64);
  others.set(processor, tables);
  return tables;
}

export class UnknownMnemonics {
  private readonly messages = new Map<string, string>();
  private names: readonly string[] | undefined = undefined;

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
      if (machine.wavefrontSize !== 32) return 'only wave32 has dual-issue instructions';
      return `expected '::' and a second instruction that can be issued with ${name}`;
    }
    if (instruction) {
      if (instruction.traits.has('true16-only') && !machine.halfSyntaxes.includes('halves'))
        return `${name} names halves of registers, which needs the feature +real-true16`;
      return `${name} has no ${suffix.slice(1)} encoding on this GPU`;
    }
    const gpus = isMnemonic(name) && describeGpus((processor) => tablesOf(processor).find(name));
    if (gpus) return `${machine.processor.name} lacks ${name}, which is on ${gpus}`;
    this.names ??= ENCODINGS.flatMap((encoding) => machine.names(encoding));
    const near = nearestNames(name, this.names).slice(0, MOST_SUGGESTIONS);
    return `no instruction or macro has this name${near.length > 0 ? `: did you mean ${near.join(', ')}?` : ''}`;
  }
}

/** Neighbours in the table of processors are given as a range. It is empty if there are none. */
export function describeGpus(isMeant: (processor: Processor) => unknown): string {
  const runs: string[][] = [[]];
  for (const processor of PROCESSORS.filter(({ name }) => !name.includes('generic'))) {
    if (isMeant(processor)) runs[runs.length - 1].push(processor.name);
    else runs.push([]);
  }
  return runs.flatMap((run) => (run.length > 2 ? `${run[0]} to ${run.at(-1)}` : run)).join(', ');
}
