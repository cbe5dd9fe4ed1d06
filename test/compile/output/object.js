import { ElfFile } from '../../../src/elf/file.js';
import { decodeMsgpack } from '../../../src/msgpack/reader.js';
import { decodeNotes } from '../../../src/object/notes.js';

const plain = (value) =>
  value instanceof Map
    ? Object.fromEntries([...value].map(([key, each]) => [key, plain(each)]))
    : Array.isArray(value)
      ? value.map(plain)
      : value;

/** An ELF file by the names of its parts. */
export function viewOf(bytes) {
  const elf = new ElfFile('k.o', bytes);
  const section = (name) => elf.sections.find((each) => each.name === name);
  const data = (name) => Uint8Array.from(elf.data(section(name)));
  const symbols = elf.symbols(section('.symtab'));
  const home = ({ sectionIndex }) => elf.sections[sectionIndex]?.name ?? sectionIndex;
  const symbol = (name) => {
    const found = symbols.find((each) => each.name === name);
    if (!found) return undefined;
    const { binding, type, other: visibility, value, size } = found;
    return { name, binding, type, visibility, value, size, section: home(found) };
  };
  const notes = () => decodeNotes(data('.note'));
  return {
    elf,
    section,
    data,
    symbol,
    notes,
    names: symbols.flatMap(({ name, type }) => (name && type !== 3 ? name : [])).sort(),
    words: (name) => [...new Uint32Array(data(name).buffer)],
    contents(name) {
      const { section: within, value, size } = symbol(name);
      const start = value - section(within).address;
      return data(within).slice(start, start + size);
    },
    relocations: (name) =>
      elf.relocations(section(name)).map(({ offset, type, symbolIndex, addend }) => {
        const target = symbols[symbolIndex];
        return [offset, type, target.type === 3 ? home(target) : target.name, addend];
      }),
    metadata: () => plain(decodeMsgpack(notes().at(-1).description)),
  };
}
