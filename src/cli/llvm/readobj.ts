/** `llvm-readobj` and `llvm-readelf`: one command with two default styles. */
import { InputError } from '../../core/errors.js';
import { type ReadobjOptions, readobj } from '../../llvm-tools/readobj/readobj.js';
import type { View } from '../../llvm-tools/readobj/style.js';
import { type Command, command, show } from '../command.js';
import { LlvmOptions, type Option } from '../options/llvm.js';
import { printFiles } from './print-files.js';

const VIEW_OPTIONS = {
  'file-header': { help: 'The ELF header', aliases: ['h', 'file-headers'] },
  'section-headers': { help: 'The section headers', aliases: ['S', 'sections'] },
  'section-data': { help: 'With -S in LLVM style, their bytes', aliases: ['sd'] },
  'section-relocations': { help: 'With -S in LLVM style, their relocations', aliases: ['sr'] },
  'section-symbols': { help: 'With -S in LLVM style, their symbols', aliases: ['st'] },
  'program-headers': { help: 'The program headers', aliases: ['l', 'segments'] },
  'section-mapping': { help: 'The sections of each segment, in GNU style' },
  'dynamic-table': { help: 'The dynamic table', aliases: ['d', 'dynamic'] },
  'needed-libs': { help: 'The libraries that it needs' },
  relocs: { help: 'The relocations', aliases: ['r', 'relocations'] },
  'expand-relocs': { help: 'A line for each field of a relocation, in LLVM style' },
  'dyn-relocations': { help: 'The relocations that the loader applies' },
  symbols: { help: 'The symbols', aliases: ['s', 'syms'] },
  'dyn-syms': { help: 'The dynamic symbols', aliases: ['dt', 'dyn-symbols'] },
  'section-groups': { help: 'The section groups', aliases: ['g'] },
  histogram: { help: 'The lengths of the hash chains', aliases: ['I'] },
  addrsig: { help: 'The symbols whose address matters' },
  notes: { help: 'The notes, with AMD metadata decoded', aliases: ['n'] },
} satisfies Partial<Record<View, Option>>;

const OPTIONS = {
  all: { help: 'Headers, tables, groups, histograms and notes', aliases: ['a'] },
  headers: { help: 'The same as -h -S -l', aliases: ['e'] },
  ...VIEW_OPTIONS,
  'hex-dump': { value: 'SECTION', help: "A section's bytes, by name or index", aliases: ['x'], joined: true },
  'string-dump': { value: 'SECTION', help: "A section's strings", aliases: ['p'], joined: true },
  'elf-output-style': { value: 'GNU|LLVM', help: 'Tables as in readelf, or records as in readobj' },
  demangle: { help: 'Demangle C++ names', aliases: ['C'] },
  'no-demangle': { help: 'Leave names mangled, which is the default' },
  wide: { help: 'Do not cut long names, which is the default', aliases: ['W'] },
};

type Options = LlvmOptions<keyof typeof OPTIONS>;
type StyleName = ReadobjOptions['style'];

const HEADERS: readonly View[] = ['file-header', 'section-headers', 'program-headers'];
const ALL: readonly View[] = [
  ...HEADERS,
  'dynamic-table',
  'relocs',
  'symbols',
  'version-info',
  'section-groups',
  'histogram',
  'notes',
  'stack-sizes',
];

function chooseViews(options: Options, style: StyleName): Set<View> {
  const views = new Set<View>([
    ...(Object.keys(VIEW_OPTIONS) as (keyof typeof VIEW_OPTIONS)[]).filter((view) => options.has(view)),
    ...(options.has('headers') ? HEADERS : []),
    ...(options.has('all') ? ALL : []),
  ]);
  if (options.has('all') && style === 'LLVM') views.add('addrsig');
  if (views.has('program-headers') && options.value('section-mapping') === undefined) views.add('section-mapping');
  return views;
}

/**
 * After one dash, `sd`, `sr` and `st` are one-letter flags written together. The exception is `llvm-readobj -sd`,
 * with which scripts from the time when `-s` meant sections ask for their data.
 */
function respell(arg: string, style: StyleName): string[] {
  if (arg === '-sd' && style === 'LLVM') return ['--sections', '--section-data'];
  return /^-s[drt]$/.test(arg) ? ['-s', `-${arg[2]}`] : [arg];
}

export function readobjCommand(name: string, defaultStyle: StyleName): Command {
  const introduction = `usage: wavesmith ${name} [OPTIONS] FILE...

Shows the parts of ELF files and archives as ${name} does. A FILE of - is standard input.

Example:
  wavesmith ${name} --notes --symbols kernel.hsaco`;

  return command(name, (args) => {
    const options = new LlvmOptions(
      OPTIONS,
      args.flatMap((arg) => respell(arg, defaultStyle)),
    );
    if (options.has('help')) return show(options.help(introduction));
    const { inputs } = options;
    if (inputs.length === 0) throw new InputError('no input files specified');
    const style = options.value('elf-output-style') ?? defaultStyle;
    if (style !== 'GNU' && style !== 'LLVM')
      throw new InputError(`--elf-output-style takes GNU or LLVM, not '${style}'`);
    const settings: ReadobjOptions = {
      style,
      views: chooseViews(options, style),
      demangle: options.sequence.findLast((each) => each.name?.endsWith('demangle'))?.name === 'demangle',
      stringDumps: options.values('string-dump'),
      hexDumps: options.values('hex-dump'),
    };
    return printFiles(name, inputs, (elf, report, isMember) =>
      readobj(elf, { ...settings, isOneOfMany: isMember || inputs.length > 1 }, report),
    );
  });
}
