/** The tables that completion, hover and corrections look words up in. They never change once they are made. */
import { directiveNames } from '../../asm/assemble-once.js';
import { Machine } from '../../codec/machine.js';
import { InputError } from '../../core/errors.js';
import { makeTarget } from '../../target/target.js';
import { DATA_BLOCKS } from '../text/definitions.js';

const machines = new Map<string, Machine>();
let names: readonly string[] | undefined;

/** Undefined for no GPU, or a wrong one, which the analysis reports. */
export function machineOf(gpu: string): Machine | undefined {
  try {
    if (gpu && !machines.has(gpu)) machines.set(gpu, new Machine(makeTarget({ mcpu: gpu })));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return machines.get(gpu);
}

export function directives(): readonly string[] {
  names ??= [...directiveNames(), ...[...DATA_BLOCKS, 'amdhsa_kernel'].map((block) => `.end_${block}`)];
  return names;
}
