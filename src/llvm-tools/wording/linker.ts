/** ld.lld's wording. A row is for one line of a message. */
import type { WordingRow } from './wording.js';

export const LINKER_ROWS: readonly WordingRow[] = [
  [
    'no folder given with -L has {file}, which {flag} asks for',
    'unable to find library {flag}: no folder given with -L has {file}',
  ],
  ['the objects differ in GPU: {details}', 'incompatible mach: {details}'],
  ['the objects differ in {what}: {details}', 'incompatible {what}: {details}'],
  ['sections of different types cannot be joined into {name}', 'section type mismatch for {name}'],
  ["the symbol '{name}' is defined twice", 'duplicate symbol: {name}'],
  ['first at {place}', 'defined at {place}'],
  ['again at {place}', 'defined at {place}'],
  [
    "no input defines the entry symbol '{name}', so the entry address is 0",
    'cannot find entry symbol {name}; not setting start address',
  ],
  ["no input defines the {visibility}symbol '{name}'", 'undefined {visibility}symbol: {name}'],
  ["a discarded section holds the symbol '{name}'", 'relocation refers to a symbol in a discarded section: {name}'],
  ["a discarded section holds a relocation's target", 'relocation refers to a symbol in a discarded section: '],
  ['used at {place}', 'referenced by {place}'],
  ['and at {count} more', 'referenced {count} more times'],
  [
    '{place}: the target of a relocation was discarded with its section',
    '{place}: relocation refers to a discarded section',
  ],
  [
    "{place}: relocation {type} against '{name}' cannot hold {value}, only {least} to {most}",
    "{place}: relocation {type} out of range: {value} is not in [{least}, {most}]; references '{name}'",
  ],
  ["{place}: relocation {type} against '{name}' {fault}", "{place}: relocation {type} {fault}; references '{name}'"],
  [
    "relocation {type} against '{name}' {fault}",
    "relocation {type} cannot be used against symbol '{name}': it {fault}",
  ],
];
