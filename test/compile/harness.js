// Compiles IR with the validators on, holds the code to a strict check, and runs it.
import { expect } from 'vitest';
import { check, link, run } from '../../dist/index.js';
import { compileModule } from '../../src/compile/compile.js';
import { debugLine } from '../../src/compile/output/debug/source-lines.js';
import { writeAssembly } from '../../src/compile/output/text/write-assembly.js';
import { writeObject } from '../../src/compile/output/write-object.js';
import { chooseTarget } from '../../src/compile/target.js';
import { IrFiles } from '../../src/llvm-ir/read.js';

export { FAMILIES, range } from '../emulate/kernels.js';

/** `gpu` is a name such as `gfx1100` or `gfx1100+wave64`. */
function compiled(text, gpu, wholeProgram) {
  const module = new IrFiles().read('k.ll', Buffer.from(text));
  const options = { mcpu: gpu.split('+')[0], mattr: gpu.endsWith('+wave64') ? '+wavefrontsize64' : undefined };
  return compileModule(module, chooseTarget(module, options), { wholeProgram, validates: true });
}

export const assemblyOf = (text, gpu) => Buffer.from(writeAssembly(compiled(text, gpu, true), debugLine)).toString();

/** The instructions alone, a line each. */
export const instructionsOf = (text, gpu) =>
  assemblyOf(text, gpu)
    .match(/^\s+[a-z]+_\w+[^;\n]*/gm)
    .map((line) => line.trim());

export const objectOf = (text, gpu, wholeProgram = false) => writeObject(compiled(text, gpu, wholeProgram), debugLine);

export function codeObjectOf(text, gpu) {
  const { bytes, diagnostics } = link([{ name: 'k.o', contents: objectOf(text, gpu, true) }]);
  expect(diagnostics).toEqual([]);
  const { findings } = check(bytes, { strict: true });
  expect(findings.filter(({ severity, rule }) => severity === 'error' || rule === 'hazard')).toEqual([]);
  return bytes;
}

/** Runs the kernel `k`, in one work-group of 64 unless `launch` says otherwise. */
export async function runIr(text, gpu, args, launch = {}) {
  const options = { kernel: 'k', groups: [1], groupSize: [64], args, ...launch };
  const { findings, statistics } = await run(codeObjectOf(text, gpu), options);
  expect(findings).toEqual([]);
  return statistics;
}
