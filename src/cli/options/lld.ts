/** The flags of ld.lld, and what each sets. */
import { createHash, randomBytes } from 'node:crypto';
import { InputError } from '../../core/errors.js';
import type { BuildId, LinkOptions } from '../../link/link.js';
import type { Option } from './llvm.js';

export type Settings = { -readonly [Name in keyof LinkOptions]: LinkOptions[Name] } & {
  wholeArchive?: boolean;
  fatalWarnings?: boolean;
  undefinedVersion?: boolean;
};

export interface LldOption extends Option {
  /** What the option changes. A later option overrides an earlier one. */
  readonly sets?: Settings | ((value: string) => Settings);
}

/** An option whose value is one of a few words. */
function oneOf(spelling: string, choices: Readonly<Record<string, Settings>>): (value: string) => Settings {
  return (value) => {
    if (Object.hasOwn(choices, value)) return choices[value];
    throw new InputError(`unknown ${spelling} value '${value}': expected one of ${Object.keys(choices).join(', ')}`);
  };
}

const hashed = (size: number): Settings => ({
  buildId: { size, compute: (file) => createHash('sha256').update(file).digest() },
});

const buildIdStyle = oneOf('--build-id', {
  none: { buildId: undefined },
  fast: hashed(8),
  md5: hashed(16),
  sha1: hashed(20),
  tree: hashed(20),
  uuid: { buildId: { size: 16, compute: () => randomBytes(16) } },
});

function fixedBuildId(digits: string): BuildId {
  const bytes = Buffer.from(digits, 'hex');
  return { size: bytes.length, compute: () => bytes };
}

const keyword = oneOf('-z', {
  defs: { allowUndefined: false },
  undefs: { allowUndefined: true },
  muldefs: { allowMultipleDefinition: true },
  now: { bindNow: true },
  lazy: { bindNow: false },
  relro: { relro: true },
  norelro: { relro: false },
  text: { textRelocations: false },
  notext: { textRelocations: true },
  // These ask for what is done anyway.
  combreloc: {},
  noexecstack: {},
  'noseparate-code': {},
});

function keywordOrPageSize(value: string): Settings {
  const [name, size] = value.split('=');
  if (name !== 'max-page-size') return keyword(value);
  const maxPageSize = Number(size);
  if (maxPageSize >= 1 && Number.isInteger(Math.log2(maxPageSize))) return { maxPageSize };
  throw new InputError(`max-page-size: '${size}' is not a power of 2`);
}

const FOR_BITCODE = 'Applies only to LLVM bitcode, which is refused as input';

export const LLD_OPTIONS: Readonly<Record<string, LldOption>> = {
  output: { aliases: ['o'], joined: true, value: 'FILE', help: 'Where to write the result (a.out)' },
  shared: { aliases: ['Bshareable'], help: 'Make a loadable code object', sets: { kind: 'shared' } },
  pie: { aliases: ['pic-executable'], help: 'Make a position-independent executable', sets: { kind: 'pie' } },
  relocatable: { aliases: ['r'], help: 'Make one object of several', sets: { kind: 'relocatable' } },
  entry: { aliases: ['e'], joined: true, value: 'SYMBOL', help: 'The entry point', sets: (entry) => ({ entry }) },
  soname: { aliases: ['h'], value: 'NAME', help: 'Set DT_SONAME', sets: (soname) => ({ soname }) },

  library: { aliases: ['l'], joined: true, value: 'NAME', help: 'Link the archive libNAME.a' },
  'library-path': { aliases: ['L'], joined: true, value: 'DIR', help: 'Look for archives in DIR' },
  undefined: { aliases: ['u'], joined: true, value: 'SYMBOL', help: 'Take SYMBOL from an archive' },
  'whole-archive': { help: 'Take every member of the archives that follow', sets: { wholeArchive: true } },
  'no-whole-archive': { help: 'Take only the members that are needed', sets: { wholeArchive: false } },
  'start-group': { aliases: ['(', 'end-group', ')'], help: 'Archives are always searched as one group' },
  Bstatic: { aliases: ['static'], help: 'Libraries are always archives' },

  'no-undefined': { help: 'Report undefined symbols in a shared object too', sets: { allowUndefined: false } },
  'unresolved-symbols': {
    value: 'POLICY',
    help: 'report-all or ignore-all',
    sets: oneOf('--unresolved-symbols', {
      'report-all': { allowUndefined: false },
      'ignore-all': { allowUndefined: true },
    }),
  },
  'allow-multiple-definition': { help: 'Take the first definition', sets: { allowMultipleDefinition: true } },
  Bsymbolic: { help: "Bind references to the output's own definitions", sets: { symbolic: 'all' } },
  'Bsymbolic-functions': { help: 'The same, for functions only', sets: { symbolic: 'functions' } },
  'Bno-symbolic': { help: 'Let the loader bind default-visibility symbols', sets: { symbolic: undefined } },
  'export-dynamic': { aliases: ['E'], help: "Export an executable's symbols", sets: { exportDynamic: true } },
  'version-script': { value: 'FILE', help: 'Export only what the script leaves global' },
  'undefined-version': { help: 'Let the script name undefined symbols', sets: { undefinedVersion: true } },
  'no-undefined-version': { help: 'Report those, which is the default', sets: { undefinedVersion: false } },

  'gc-sections': { help: 'Drop unused sections', sets: { gcSections: true } },
  'no-gc-sections': { help: 'Keep unused sections', sets: { gcSections: false } },
  'strip-all': { aliases: ['s'], help: 'Leave out debug information and .symtab', sets: { strip: 'all' } },
  'strip-debug': { aliases: ['S'], help: 'Leave out debug information', sets: { strip: 'debug' } },
  'discard-all': { aliases: ['x'], help: 'Leave out local symbols', sets: { discardLocals: 'all' } },
  'discard-locals': { aliases: ['X'], help: 'Leave out .L symbols', sets: { discardLocals: 'temporary' } },
  O: {
    joined: true,
    value: 'LEVEL',
    help: '0 merges no constants, 1 equal ones, 2 string tails too',
    sets: oneOf('-O', { 0: { merge: 'none' }, 1: { merge: 'equal' }, 2: { merge: 'tails' }, 3: { merge: 'tails' } }),
  },
  'hash-style': {
    value: 'STYLE',
    help: 'sysv, gnu or both',
    sets: oneOf('--hash-style', {
      sysv: { hashStyle: 'sysv' },
      gnu: { hashStyle: 'gnu' },
      both: { hashStyle: 'both' },
    }),
  },
  'build-id': {
    value: '[=STYLE]',
    help: 'Add a build ID: sha1 (the default), tree, md5, fast, uuid, 0xHEX or none',
    sets: (style) =>
      /^0x([\da-f]{2})+$/i.test(style) ? { buildId: fixedBuildId(style.slice(2)) } : buildIdStyle(style),
  },
  z: {
    joined: true,
    value: 'KEYWORD',
    help: 'defs, undefs, muldefs, now, lazy, [no]relro, [no]text, max-page-size=N',
    sets: keywordOrPageSize,
  },

  'fatal-warnings': { help: 'Make warnings errors', sets: { fatalWarnings: true } },
  'no-fatal-warnings': { help: 'Let warnings pass', sets: { fatalWarnings: false } },
  m: { joined: true, value: 'EMULATION', help: 'Only elf64_amdgpu', sets: oneOf('-m', { elf64_amdgpu: {} }) },
  flavor: { value: 'NAME', help: 'Only gnu', sets: oneOf('-flavor', { gnu: {} }) },
  'as-needed': { aliases: ['no-as-needed'], help: 'Applies only to shared libraries, which are refused as input' },
  threads: { value: 'N', help: 'The most threads to use; one is used' },
  'plugin-opt': { aliases: ['lto-partitions', 'mllvm'], value: 'VALUE', help: FOR_BITCODE },
  'lto-On': { aliases: ['lto-CGOn'], help: FOR_BITCODE },
  version: { help: 'Show the version' },
};

/** Spells the options that don't fit the table's grammar in a way that does. */
export const regularSpelling = (arg: string): string =>
  arg.replace(/^--?build-id$/, '--build-id=sha1').replace(/^(--lto-(?:CG)?O)[0-3]$/, '$1n');
