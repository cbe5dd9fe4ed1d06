/** Mesa tells the compiler a shader's wavefront size and does not store it, so only the code can show it. */
import { Decoder } from '../../codec/decoder.js';
import { Code } from '../../isa/registers.js';
import { endOf, Flag, firstOf, makeAccess, overlaps, type PackedAccess, sizeOf } from '../../isa/summary/access.js';
import { summarize } from '../../isa/summary/summary.js';
import { isAlwaysWave32 } from '../../object/headers/kernel-header.js';
import { blockCount, vgprBlock } from '../../object/occupancy.js';
import type { Processor } from '../../target/processors.js';

const EXEC = makeAccess(Code.Exec, 2);
const EXEC_HI = makeAccess(Code.Exec + 1, 1);

const writesExec = (access: PackedAccess): boolean => (access & Flag.Write) !== 0 && overlaps(access, EXEC);

/** `blocks` is the VGPR field of PGM_RSRC1, whose unit is twice as large in wave32. Undefined if the code does not tell. */
export function wavefrontSizeOf(code: Uint8Array, blocks: number, processor: Processor): 32 | 64 | undefined {
  if (processor.major < 10) return 64;
  if (isAlwaysWave32(processor)) return 32;
  const decoder = new Decoder({ processor, wavefrontSize: 32 });
  let [vgprs, masks64, masks32] = [0, false, false];
  for (let at = 0, size = 0; at < code.length; at += size || 4) {
    size = decoder.decode(code, at, code.length);
    if (size === 0) continue;
    const { accesses } = summarize(decoder.instruction(), decoder.machine);
    for (const access of accesses) if (firstOf(access) >= Code.Vgpr) vgprs = Math.max(vgprs, endOf(access) - Code.Vgpr);
    // Vector instructions have the same words in both sizes, but scalar ones say how wide a mask is.
    if (accesses.some((access) => access & Flag.Vector) || !accesses.some(writesExec)) continue;
    if (accesses.some((access) => sizeOf(access) > 1 || overlaps(access, EXEC_HI))) masks64 = true;
    else masks32 = true;
  }
  const needed = (wavefrontSize: 32 | 64) => blockCount(vgprs, vgprBlock({ processor, wavefrontSize }));
  if (needed(64) > blocks) return 32;
  if (masks64 || masks32) return masks64 ? 64 : 32;
  return ([32, 64] as const).find((wavefrontSize) => needed(wavefrontSize) === blocks);
}
