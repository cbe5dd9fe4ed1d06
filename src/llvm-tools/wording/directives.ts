/** llvm-mc's wording for faults in data, sections, symbols and debug information. */
import type { WordingRow } from './wording.js';

export const DATA_ROWS: readonly WordingRow[] = [
  ['the value {value} does not fit in {count} bits', 'out of range literal value'],
  ['.octa takes unsigned integers{rest}', 'unknown token in expression'],
  ['expected a decimal or hexadecimal float{rest}', 'invalid floating point literal'],
  ['cannot reserve space for the negative count {count}', 'invalid number of bytes'],
  ['the count must be a number that this source alone decides', 'expected assembly-time absolute expression'],
  ['.fill writes nothing, since its {what} is negative', "'.fill' directive with negative {what} has no effect"],
  [
    '.fill writes elements of at most 8 bytes{rest}',
    "'.fill' directive with size greater than 8 has been truncated to 8",
  ],
  ['.fill keeps only the low 32 bits{rest}', "'.fill' directive pattern has been truncated to 32-bits"],
  ['this directive writes nothing, since its count is below zero', 'a negative repeat count has no effect'],
  ['.incbin cannot start at the negative offset {offset}', 'skip is negative'],
  ['.incbin writes nothing{rest}', 'negative count has no effect'],
  ['the value of a .{sign}leb128 must be a number{rest}', '.{sign}leb128 expression is not absolute'],
  ['.p2align does nothing without an exponent', 'p2align directive with no operand(s) is ignored'],
  ['cannot align to {count} bytes, which is not a power of two', 'alignment must be a power of 2'],
  ['cannot align to 2^{rest}', 'invalid alignment value'],
  [
    'the limit on padding must be at least 1 byte{rest}',
    'alignment directive can never be satisfied in this many bytes',
  ],
  ['the limit of {count} bytes changes nothing{rest}', 'maximum bytes expression exceeds alignment and has no effect'],
  ['the new address must be a number{rest}', 'expected assembly-time absolute expression'],
  ['cannot move back from offset {from} to offset {to}', "invalid .org offset '{to}' (at offset '{from}')"],
];

export const SECTION_ROWS: readonly WordingRow[] = [
  ["expected the section's name", 'expected identifier'],
  ['a section has no flag {rest}', 'unknown flag'],
  ['a section has no type {rest}', 'unknown section type'],
  ["expected the section's type{rest}", "expected '@<type>', '%<type>' or \"<type>\""],
  ['the flag M needs a type{rest}', 'Mergeable section must specify the type'],
  ['the flag G needs a type{rest}', 'Group section must specify the type'],
  ["expected ',' and the size of an entry{rest}", 'expected the entry size'],
  ['an entry has at least 1 byte{rest}', 'entry size must be positive'],
  ["expected ',' and a label in the linked section{rest}", 'expected linked-to symbol'],
  ['expected a label in the linked section, or 0', 'invalid linked-to symbol'],
  ["'{name}' must be a label that is already defined{rest}", 'linked-to symbol is not in a section: {name}'],
  ["expected ',' and the name of a group{rest}", 'expected group name'],
  ["expected the group's name", 'invalid group name'],
  ["only 'unique, ID' may follow here", "expected 'unique'"],
  ["a section's unique ID is from {rest}", 'unique id must be between 0 and 4294967294'],
  [
    "the section '{name}' already has the entry size {size}, which cannot change",
    'changed section entsize for {name}, expected: {size}',
  ],
  [
    "the section '{name}' already has the {what} {value}, which cannot change",
    'changed section {what} for {name}, expected: {value}',
  ],
  [
    "the section '{name}' holds only zeros, so the fill value is not used",
    "ignoring non-zero fill value in BSS section '{name}'",
  ],
  ["the section '{name}' holds only zeros, so other data {rest}", "BSS section '{name}' cannot have non-zero bytes"],
  [
    "the section '{name}' holds only zeros, so instructions {rest}",
    "SHT_NOBITS section '{name}' cannot have instructions",
  ],
  ['this .popsection has no .pushsection before it', '.popsection without corresponding .pushsection'],
  ['.previous has no section to return to', '.previous without corresponding .section'],
];

export const SYMBOL_ROWS: readonly WordingRow[] = [
  ["'{name}' already has a value, which cannot change", "redefinition of '{name}'"],
  ["the name '{name}' already has a definition", "symbol '{name}' is already defined"],
  ["'{name}' already names something else", 'invalid symbol redefinition'],
  ["a symbol's value cannot have a suffix{rest}", 'relocation specifier not permitted in symbol equating'],
  ["'{name}' cannot be global{rest}", 'non-local symbol required'],
  ["'{name}' is made global here{rest}", '{name} changed binding to STB_GLOBAL'],
  ["'{name}' is made local here{rest}", '{name} changed binding to STB_LOCAL'],
  ["'{name}' is made weak here{rest}", '{name} changed binding to STB_WEAK'],
  ["expected the symbol's type{rest}", 'expected symbol type'],
  ['a symbol has no type {rest}', 'unsupported attribute'],
  ['a variable cannot have the negative size {size}', 'size must be non-negative'],
  ['.lcomm takes no alignment{rest}', 'alignment not supported on this target'],
  ["the size of '{name}' must be a number{rest}", 'Size expression must be absolute.'],
  [
    "'{name}' has no value, since the distance from '{other}' is not known",
    "symbol '{other}' could not be evaluated in a subtraction expression",
  ],
  [
    "'{name}' cannot stand for the common symbol '{other}', which has no address yet",
    "Common symbol '{other}' cannot be used in assignment expr",
  ],
];

export const RELOCATION_ROWS: readonly WordingRow[] = [
  ["expected the relocation's type{rest}", 'expected relocation name'],
  ['AMDGPU has no relocation type {name}', 'unknown relocation name'],
  ['the place of a .reloc must be {rest}', '.reloc offset is not relative to a section'],
  ['the value of a .reloc cannot subtract a symbol', 'expression must be relocatable'],
  [
    "cannot subtract '{name}', since this source does not define it as a label",
    "symbol '{name}' can not be undefined in a subtraction expression",
  ],
  ["cannot subtract '{name}', since it is in another section", 'Cannot represent a difference across sections'],
  ["'{name}' is not defined, and a name that starts with .L {rest}", 'Undefined temporary symbol {name}'],
  ["the branch's target '{name}' is not a label of this source", "undefined label '{name}'"],
  ['the branch does not reach: {distance}', 'branch size exceeds simm16: {distance}'],
];

export const DWARF_ROWS: readonly WordingRow[] = [
  ['expected an unsigned integer, written in digits', 'expected integer'],
  ['.file takes a name in double quotes', "unexpected token in '.file' directive"],
  ["only md5 and source may follow a file's name", "unexpected token in '.file' directive"],
  ['only a .file with a number can give a directory', 'explicit path specified, but no file number'],
  ['only a .file with a number can give an md5', 'MD5 checksum specified, but no file number'],
  ['only a .file with a number can give the source', 'source specified, but no file number'],
  ['an earlier .file already has the number {number}', 'file number already allocated'],
  ['some .file directives give an md5 {rest}', 'inconsistent use of MD5 checksums'],
  ['the numbers of the .file directives leave out {number}', 'unassigned file number: {number} for .file directives'],
  ['files count from 1 in DWARF {rest}', "file number less than one in '.loc' directive"],
  ['no .file before this .loc has the number {number}', "unassigned file number in '.loc' directive"],
  ['expected an option of .loc{rest}', "unexpected token in '.loc' directive"],
  ['.loc has no option {rest}', "unknown sub-directive in '.loc' directive"],
  ['is_stmt takes 0 or 1{rest}', 'is_stmt value not 0 or 1'],
  ['isa takes an unsigned number{rest}', 'isa number less than zero'],
  ['this .cfi_startproc has no .cfi_endproc', 'Unfinished frame! It has no .cfi_endproc'],
  ['no frame is open here{rest}', 'this directive must appear between .cfi_startproc and .cfi_endproc directives'],
  ['the open frame needs its .cfi_endproc {rest}', 'starting new .cfi frame before finishing the previous one'],
  ["only 'simple' may follow .cfi_startproc", 'unexpected token'],
  ['.cfi_sections takes {rest}', 'expected .eh_frame or .debug_frame'],
];
