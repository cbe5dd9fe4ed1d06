/** The flags that build systems give clang when it is their assembler. */

import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import type { McOptions } from '../../llvm-tools/mc/assemble.js';
import { includeSearch, limitOptions, readLimits, readLlvmDefinitions } from './limits.js';
import { LlvmOptions } from './llvm.js';

const OPTIONS = {
  o: { value: 'FILE', joined: true, help: 'Where to write the result: a.out, or x.o with -c' },
  c: { help: 'Assemble, and do not link' },
  x: { value: 'assembler|none', joined: true, help: 'The language of the files that follow' },
  target: { value: 'TRIPLE', help: 'The OS; amdgcn-amd-amdhsa by default' },
  mcpu: { value: 'GPU', aliases: ['march'], help: 'The GPU, such as gfx942 or gfx90a:xnack-' },
  'mcode-object-version': { value: 'N', help: 'From 2 to 6' },
  'mcode-object-v3': { help: 'Code object V3; V2 with -mno-' },
  mwavefrontsize64: { help: 'Waves of 64 from gfx10 on; also -mno-' },
  mcumode: { help: 'Keep a work-group on one compute unit; also -mno-' },
  mtgsplit: { help: 'Let a work-group spread over compute units; also -mno-' },
  mxnack: { help: 'As :xnack+ in the GPU; also -mno-' },
  'msram-ecc': { help: 'As :sramecc+ in the GPU; also -mno-' },
  I: { value: 'DIR', joined: true, help: 'Look for included files in DIR' },
  g: { help: 'Write debug information for the source; also -g0 and -gdwarf-N' },
  gdwarf: { value: 'N', help: 'The same, in DWARF version N' },
  'fdebug-compilation-dir': { value: 'DIR', help: 'The directory that debug information names' },
  MD: { aliases: ['MMD'], help: 'Write a dependency file, x.d for the output x.o' },
  MF: { value: 'FILE', help: 'The name of the dependency file' },
  MT: { value: 'TARGET', help: 'The target that it names instead of the output' },
  Xassembler: { value: 'ARG', help: 'Or -Wa,ARG,...: -defsym NAME=N, -I DIR, --no-warn or --fatal-warnings' },
  Xclangas: { value: 'ARG', help: '-target-feature, then a feature such as +real-true16' },
  Xlinker: { value: 'ARG', help: 'Or -Wl,ARG,...: a flag of wavesmith ld.lld' },
  l: { value: 'NAME', joined: true, help: 'Link the archive libNAME.a' },
  L: { value: 'DIR', joined: true, help: 'Look for archives in DIR' },
  r: { help: 'Link into a relocatable object' },
  shared: { help: 'Link into a loadable code object, which is the default' },
  ...limitOptions((help) => ({ value: 'N', help })),
  'fuse-ld': { value: 'lld', help: 'Has no effect: the built-in linker is always used' },
  D: { value: 'MACRO', joined: true, aliases: ['U'], help: 'Unused, since there is no preprocessor' },
  w: { aliases: ['Qunused-arguments'], help: 'Do not warn about unused arguments' },
  v: { help: 'Show the version on standard error, and continue' },
  version: { help: 'Show the version' },
};

const ASSEMBLER_OPTIONS = {
  defsym: { value: 'NAME=N', help: '' },
  I: { value: 'DIR', joined: true, help: '' },
  'no-warn': { aliases: ['W'], help: '' },
  'fatal-warnings': { help: '' },
};

/** These are for a compiler, or ask for what is done anyway, so they cannot change the result. */
const WITHOUT_EFFECT = [
  /^$/,
  /^-O(\d*|[gsz]|fast)$/,
  /^-W(?![al](,|$))/,
  /^-f(no-)?(PIC|pic|PIE|pie|color-diagnostics|diagnostics-color(=\w+)?)$/,
  /^--?(nogpulib|nogpuinc|no-offloadlib|nostdlib|nostdinc|no-canonical-prefixes|pipe|fintegrated-as)$/,
  /^--(rocm-path|rocm-device-lib-path)=/,
];

const FEATURE_FLAGS = ['mcode-object-v3', 'mcumode', 'mtgsplit', 'mxnack', 'msram-ecc'] as const;
const DEFAULT_DWARF_VERSION = '5';

export type ClangOptions = LlvmOptions<keyof typeof OPTIONS>;

export function refuse(message: string): never {
  throw new InputError(printable(message));
}

/** Spells the options that don't fit the table's grammar in a way that does. */
function regularSpelling(arg: string): string[] {
  if (arg === '-Wno-unused-command-line-argument') return ['-w'];
  if (WITHOUT_EFFECT.some((pattern) => pattern.test(arg))) return [];
  const [head, ...list] = arg.split(',');
  if (head === '-Wa') return list.map((item) => `-Xassembler=${item}`);
  if (head === '-Wl') return list.map((item) => `-Xlinker=${item}`);
  if (arg === '-g0') return ['-g=false'];
  if (arg.startsWith('-gdwarf-')) return ['-g', arg.replace('-gdwarf-', '-gdwarf=')];
  const positive = arg.replace(/^-mno-/, 'm');
  return [positive !== arg && Object.hasOwn(OPTIONS, positive) ? `-${positive}=false` : arg];
}

export const readClangOptions = (args: readonly string[]): ClangOptions =>
  new LlvmOptions(OPTIONS, args, regularSpelling);

/** The flags that `-Xassembler` or `-Xclangas` passes on, among which no file may stand. */
function passedOn<Name extends string>(options: LlvmOptions<Name>): LlvmOptions<Name> {
  const stray = options.sequence.find(({ name }) => name === undefined || name === 'help');
  return stray ? refuse(`unsupported assembler argument '${stray.name ?? stray.value}'`) : options;
}

function features(options: ClangOptions): string {
  const table = { 'target-feature': { value: 'FEATURE', help: '' } };
  const named = passedOn(new LlvmOptions(table, options.values('Xclangas'))).values('target-feature');
  const given = FEATURE_FLAGS.filter((flag) => options.value(flag) !== undefined);
  const flagged = given.map((flag) => (options.has(flag) ? '+' : '-') + flag.slice(1));
  return [...(options.has('mwavefrontsize64') ? ['+wavefrontsize64'] : []), ...flagged, ...named].join(',');
}

/** `found` collects the files that are included. */
export function assemblerOptions(options: ClangOptions, found: Set<string>): McOptions {
  const own = passedOn(new LlvmOptions(ASSEMBLER_OPTIONS, options.values('Xassembler')));
  const version = options.value('mcode-object-version');
  const dwarfVersion = options.value('gdwarf') ?? DEFAULT_DWARF_VERSION;
  if (!/^[2-5]$/.test(dwarfVersion)) refuse('-gdwarf-N takes a number from 2 to 5');
  return {
    target: {
      triple: options.value('target'),
      mcpu: options.value('mcpu'),
      mattr: features(options),
      codeObjectVersion: version === undefined ? undefined : Number(version),
      warn: (message) => process.stderr.write(`clang: warning: ${message}\n`),
    },
    output: 'object',
    symbols: readLlvmDefinitions(own.values('defsym'), refuse),
    include: includeSearch([...options.values('I'), ...own.values('I')], false, found),
    limits: readLimits((flag) => options.value(flag), refuse),
    warnings: own.has('no-warn') ? 'ignore' : own.has('fatal-warnings') ? 'fatal' : 'report',
    recordLines: options.has('g'),
    dwarfVersion: Number(dwarfVersion),
    compilationDirectory: options.value('fdebug-compilation-dir') ?? process.cwd(),
  };
}
