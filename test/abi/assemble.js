import { expect } from 'vitest';
import { assemble } from '../../src/asm/assemble.js';
import { byteString, utf8Bytes } from '../../src/core/text/text.js';
import { ElfFile } from '../../src/elf/file.js';
import { decodeNotes } from '../../src/object/notes.js';

export const MESA = 'amdgcn-mesa-mesa3d';
export const PAL = 'amdgcn-amd-amdpal';

/** `options` are a target's, and the dialect, which is native by default. */
function run(source, output, { dialect = 'native', ...target }) {
  return assemble({ name: 'k.s', bytes: utf8Bytes(source) }, { target, dialect, output });
}

const summary = ({ place, severity, message }) => `${place?.line}: ${severity}: ${message}`;

export const diagnosticsOf = (source, options) => run(source, 'object', options).diagnostics.map(summary);

export function textOf(source, options) {
  const { output, diagnostics } = run(source, 'text', { dialect: 'llvm', ...options });
  expect(diagnostics.map(summary)).toEqual([]);
  return byteString(output);
}

export function objectOf(source, options) {
  const { output, diagnostics } = run(source, 'object', options);
  expect(diagnostics.map(summary)).toEqual([]);
  const elf = new ElfFile('k.o', output);
  const section = (name) => elf.sections.find((each) => each.name === name);
  const data = (name) => elf.data(section(name));
  return {
    header: elf.header,
    section,
    data,
    words: (name) => [...new Uint32Array(data(name).slice().buffer)],
    symbol: (name) => elf.symbols(section('.symtab')).find((each) => each.name === name),
    relocations: (name) => elf.relocations(section(name)),
    notes: () => decodeNotes(data('.note')),
  };
}
