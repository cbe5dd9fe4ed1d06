import { expect } from 'vitest';
import { assemble } from '../../src/asm/assemble.js';
import { byteString, utf8Bytes } from '../../src/core/text/text.js';
import { ElfFile } from '../../src/elf/file.js';
import { Report } from '../../src/llvm-tools/elf/report.js';
import { objdump } from '../../src/llvm-tools/objdump/objdump.js';
import { readobj } from '../../src/llvm-tools/readobj/readobj.js';

export function assembled(source, mcpu = 'gfx942', mattr = '') {
  const options = { target: { mcpu, mattr }, dialect: 'llvm', output: 'object' };
  const { output, diagnostics } = assemble({ name: 'k.s', bytes: utf8Bytes(source) }, options);
  expect(diagnostics).toEqual([]);
  return output;
}

function collect(bytes, print) {
  const result = { text: '', messages: [], chunks: 0 };
  const report = new Report({
    write(chunk) {
      result.text += byteString(chunk);
      result.chunks++;
    },
    diagnose: (severity, message) => result.messages.push(`${severity}: ${message}`),
  });
  report.attempt(() => print(new ElfFile('k.o', bytes), report));
  report.flush();
  return { ...result, failed: report.failed };
}

export const read = (bytes, style, views, options = {}) =>
  collect(bytes, (elf, report) => readobj(elf, { style, views: new Set(views), ...options }, report));

export const dump = (bytes, views, options = {}) =>
  collect(bytes, (elf, report) => objdump(elf, { views: new Set(views), ...options }, report));

/** The lines after the first section's title, without empty ones or the comments that hold addresses and words. */
export const listing = (bytes, options = {}, views = []) =>
  dump(bytes, ['disassemble', ...views], options)
    .text.split('\n')
    .slice(4)
    .map((line) => line.replace(/ *\/\/ [\dA-F]+:( [\dA-F]+)+/, '').trim())
    .filter((line) => line !== '');

export const HEADER = `--- !ELF
FileHeader: { Class: ELFCLASS64, Data: ELFDATA2LSB, Type: ET_REL, Machine: EM_AMDGPU }
`;
