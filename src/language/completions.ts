/** The words that a GPU takes at the start of a line. */
import { type Definition, ENCODINGS, InstructionSet } from '../isa/instruction-set.js';
import { DIRECTIVE_PREFIX, descriptorDirectives } from '../object/headers/kernel-descriptor.js';
import { makeTarget } from '../target/target.js';
import type { Completion } from './macros.js';

function signature({ results, sources, encoding }: Definition): string {
  const [written, read] = [results, sources].map((specs) => specs.map(({ type }) => type).join(', '));
  return `${written}${written && read && ' ← '}${read}${(written || read) && ' · '}${encoding}`;
}

export function gpuCompletions(gpu: string): Completion[] {
  const target = makeTarget({ mcpu: gpu });
  const set = new InstructionSet(target.processor, target.wavefrontSize);
  const names = new Set(ENCODINGS.flatMap((encoding) => set.names(encoding)));
  const instructions = [...names].flatMap((name) => set.find(name) ?? []);
  const directives = descriptorDirectives(target).filter(({ refusal }) => refusal === undefined);
  return [
    ...instructions.map((instruction) => ({ label: instruction.name, detail: signature(instruction) })),
    ...directives.map(({ name, required, initial = 0 }) => ({
      label: DIRECTIVE_PREFIX + name,
      detail: required ? 'required' : `default ${initial}`,
    })),
  ];
}
