/**
 * Firmware that preloads a kernel's arguments starts it 256 bytes past its entry. Older firmware starts at the entry, so
 * the code there loads the same registers.
 */
import { constant, instruction, register } from '../../../isa/instruction.js';
import type { CompiledFunction, Emitted } from '../../compiled.js';

export const PRELOAD_ENTRY_BYTES = 256;

/** Undefined if the function needs none. All firmware for gfx1250 preloads, and skips nothing. */
export function preloadEntry({ entry, settings }: CompiledFunction): Emitted[] | undefined {
  const [preloaded, pointer] = ['kernarg_preload', 'kernarg_ptr'].map((name) =>
    entry?.preloads.find((preload) => preload.name === name),
  );
  if (!preloaded || settings.target.processor.features.has('gfx1250')) return undefined;
  if (!pointer) throw new Error('preloaded arguments need the pointer to the kernarg segment too');
  const loads = Array.from({ length: preloaded.count }, (_, word) =>
    instruction(
      's_load_b32',
      [register('s', preloaded.first + word)],
      [register('s', pointer.first, 2), constant(4 * word)],
    ),
  );
  return [...loads, instruction('s_waitcnt', [], [], { lgkmcnt: 0 })].map((each) => ({ instruction: each }));
}
