// The benchmark's inputs: generated here, or taken from Debian's librocsparse0.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROCSPARSE = '/usr/lib/x86_64-linux-gnu/librocsparse.so.0';
export const MILLION = 1e6;

export const lines = (count, line) => `${Array.from({ length: count }, (_, i) => line(i)).join('\n')}\n`;

/** No two of the first million are the same. */
export function distinctInstruction(i) {
  const [a, b, c] = [i & 127, (i >> 7) & 127, (i >> 14) & 63];
  return [
    `  v_fma_f32 v${a}, v${b}, s${c}, -v${a}`,
    `  v_add_u32_e32 v${a}, s${c}, v${b}`,
    `  global_load_dword v${a}, v${b}, s[4:5] offset:${4 * c}`,
    `  s_add_u32 s${c}, s${a & 63}, ${i}`,
  ][i % 4];
}

/** The object lists each label, unless its name starts with `.L`. */
export const branches = (count, name = 'label') =>
  lines(count, (i) => `${name}${i}: s_cbranch_scc0 ${name}${Math.min(i + 1, count - 1)}`);

/** A tile loop as a generator writes it: nested macros and symbolic registers. A step is 16 instructions. */
export const macroSource = (steps) => String.raw`
.set v_a, 0
.set v_b, 16
.set v_c, 32
.macro fma_row row, k
  .irp col, 0, 1, 2, 3
    v_fmac_f32 v[v_c + 4 * \row + \col], v[v_a + (\k & 3) * 4 + \row], v[v_b + (\k & 3) * 4 + \col]
  .endr
.endm
.macro step k
  .irp row, 0, 1, 2, 3
    fma_row \row, \k
  .endr
  .if (\k & 7) == 7
    s_waitcnt lgkmcnt(\k & 3)
  .endif
.endm
k = 0
.rept ${steps}
  step k
  k = k + 1
.endr
`;

export const kernel = (name) => `
.kernel ${name}(out: ptr)
  s_load_dwordx2 s[4:5], kernarg_ptr, arg.out
${lines(96, (i) => `  v_add_f32 v${1 + (i % 8)}, ${i}, v0`)}
  s_waitcnt lgkmcnt(0)
  global_store_dword v0, v1, s[4:5]
  s_endpgm
.end_kernel
`;

/** The first million instructions of a folder of code objects, without the padding between kernels. */
export function shippedInstructions(folder, gpu, disassemble) {
  let found = [];
  for (const name of readdirSync(folder)
    .filter((file) => file.includes(gpu))
    .sort()) {
    if (found.length >= MILLION) break;
    const instructions = disassemble(join(folder, name)).match(/^\t[a-z][^/\n]*[^/\s]/gm) ?? [];
    found = found.concat(instructions.filter((line) => !/s_nop 0|s_code_end|v_illegal|v0, s0, v0, vcc/.test(line)));
  }
  return `${found.slice(0, MILLION).join('\n')}\n`;
}

export function writeAll(folder, texts) {
  mkdirSync(folder, { recursive: true });
  return texts.map((text, i) => {
    writeFileSync(join(folder, `${i}.s`), text);
    return join(folder, `${i}.s`);
  });
}
