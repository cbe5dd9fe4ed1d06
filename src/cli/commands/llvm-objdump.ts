import { InputError } from '../../core/errors.js';
import { readable } from '../../core/text/text.js';
import { OBJDUMP_VIEWS, type ObjdumpOptions, type ObjdumpView, objdump } from '../../llvm-tools/objdump/objdump.js';
import { makeTarget } from '../../target/target.js';
import { command, show } from '../command.js';
import { printFiles } from '../llvm/print-files.js';
import { LlvmOptions } from '../options/llvm.js';

const INTRODUCTION = `usage: wavesmith llvm-objdump OPTIONS FILE...

Disassembles and shows ELF files and archives as llvm-objdump does for amdgcn. A FILE of - is standard input.

Example:
  wavesmith llvm-objdump -d --symbolize-operands kernel.hsaco`;

const OPTIONS = {
  disassemble: { help: 'Disassemble the code', aliases: ['d'] },
  'disassemble-all': { help: 'Disassemble every section, with kernel descriptors', aliases: ['D'] },
  'disassemble-symbols': { value: 'A,B', help: 'Disassemble only these symbols' },
  reloc: { help: 'The relocations; with -d, among the instructions', aliases: ['r'] },
  'dynamic-reloc': { help: 'The relocations that the loader applies', aliases: ['R'] },
  syms: { help: 'The symbols', aliases: ['t'] },
  'dynamic-syms': { help: 'The dynamic symbols', aliases: ['T'] },
  'section-headers': { help: 'The section headers', aliases: ['h', 'headers'] },
  'full-contents': { help: 'The bytes of each section', aliases: ['s'] },
  'file-headers': { help: 'The architecture and the entry point', aliases: ['f'] },
  'private-headers': { help: 'The program headers and the dynamic table', aliases: ['p'] },
  'all-headers': { help: 'The same as -f -p -h -t -r', aliases: ['x'] },
  section: { value: 'NAME', help: 'Only this section; may be repeated', aliases: ['j'], joined: true },
  'start-address': { value: 'N', help: 'Nothing before this address' },
  'stop-address': { value: 'N', help: 'Nothing from this address on' },
  mcpu: { value: 'GPU', help: 'The processor, in place of the one in the header' },
  mattr: { value: '+A,-B', help: 'Turn features on or off, such as +wavefrontsize64' },
  triple: { value: 'TRIPLE', help: 'The target, which must be amdgcn or amdgpu', aliases: ['arch-name', 'arch'] },
  demangle: { help: 'Demangle C++ names', aliases: ['C'] },
  'symbolize-operands': { help: 'Give every branch target a label' },
  'show-all-symbols': { help: 'Every symbol at an address, not only one' },
  'disassemble-zeroes': { help: 'Do not skip runs of zeros', aliases: ['z'] },
  'no-leading-addr': { help: 'No addresses before symbols and relocations', aliases: ['no-addresses'] },
  'show-lma': { help: 'With -h, the load addresses' },
  'no-show-raw-insn': { help: 'As in LLVM, no effect for amdgcn' },
  'print-imm-hex': { help: 'As in LLVM, no effect for amdgcn', aliases: ['no-print-imm-hex'] },
  wide: { help: 'Do not cut long lines, which is the default', aliases: ['w'] },
};

type Options = LlvmOptions<keyof typeof OPTIONS>;

const ALL_HEADERS: readonly ObjdumpView[] = ['file-headers', 'private-headers', 'section-headers', 'syms', 'reloc'];

function readAddress(options: Options, flag: 'start-address' | 'stop-address'): number | undefined {
  const text = options.value(flag);
  if (text === undefined) return undefined;
  if (!/^(0x[\da-f]+|\d+)$/i.test(text)) throw new InputError(`--${flag} takes a number, not '${text}'`);
  return Number(text);
}

const splitNames = (list: string): string[] => list.split(',').filter((name) => name !== '');

function objdumpOptions(options: Options): ObjdumpOptions {
  const symbols = options.values('disassemble-symbols').flatMap(splitNames);
  const views = new Set(OBJDUMP_VIEWS.filter((view) => options.has(view)));
  if (options.has('all-headers')) for (const view of ALL_HEADERS) views.add(view);
  if (options.has('disassemble-all') || symbols.length > 0) views.add('disassemble');
  if (views.size === 0) throw new InputError('nothing to show: give a flag such as -d, or --help to list them');

  const [startAddress, stopAddress] = [readAddress(options, 'start-address'), readAddress(options, 'stop-address')];
  if ((startAddress ?? 0) >= (stopAddress ?? Infinity))
    throw new InputError('start address should be less than stop address');
  const choice = { mcpu: options.value('mcpu'), mattr: options.values('mattr').join(',') };
  // Refuses a wrong target before any file is shown.
  const { triple } = makeTarget({ ...choice, triple: options.value('triple') });
  return {
    ...choice,
    // The header says more than a triple for a whole family does.
    mcpu: choice.mcpu ?? (triple.subarch?.members.length === 1 ? triple.subarch.processor : undefined),
    views,
    symbols,
    startAddress,
    stopAddress,
    all: options.has('disassemble-all'),
    sections: options.values('section'),
    demangle: options.has('demangle'),
    symbolize: options.has('symbolize-operands'),
    showZeros: options.has('disassemble-zeroes'),
    showAllSymbols: options.has('show-all-symbols'),
    hideAddresses: options.has('no-leading-addr'),
    showLoadAddresses: options.has('show-lma'),
  };
}

export const run = command('llvm-objdump', async (args) => {
  const options = new LlvmOptions(OPTIONS, args);
  if (options.has('help')) return show(options.help(INTRODUCTION));
  const settings = objdumpOptions(options);
  const unseen = new Set(settings.sections);
  const inputs = options.inputs.length > 0 ? options.inputs : ['a.out'];
  const status = printFiles('llvm-objdump', inputs, (elf, report) => {
    objdump(elf, settings, report);
    if (unseen.size > 0) for (const { name } of elf.sections) unseen.delete(readable(name));
  });
  if (unseen.size === new Set(settings.sections).size) {
    for (const name of unseen) {
      const cause = `section '${name}' mentioned in a -j/--section option, but not found in any input file`;
      process.stderr.write(`llvm-objdump: warning: ${cause}\n`);
    }
  }
  return status;
});
