#!/usr/bin/env node
import { basename } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { type Command, Exit, show } from './command.js';
import { tuneProcess } from './startup/v8-flags.js';

interface Entry {
  readonly summary: string;
  /** Each command is its own bundle. */
  readonly load: () => Promise<{ run: Command }>;
}

const COMMANDS: Record<string, Entry> = {
  build: { summary: 'Build a code object from assembly and LLVM IR', load: () => import('./commands/build.js') },
  link: { summary: 'Link objects and archives into a code object', load: () => import('./commands/link.js') },
  info: { summary: 'List the kernels of a binary, with their resources', load: () => import('./commands/info.js') },
  check: { summary: 'Find mistakes in a source or a binary', load: () => import('./commands/check.js') },
  run: { summary: 'Run a kernel on the CPU', load: () => import('./commands/run.js') },
  extract: {
    summary: 'Extract the code objects of a library or a bundle',
    load: () => import('./commands/extract.js'),
  },
  disasm: {
    summary: 'Disassemble a code object into a source that rebuilds',
    load: () => import('./commands/disasm.js'),
  },
  repack: {
    summary: 'Put rebuilt kernels back into a library or a bundle',
    load: () => import('./commands/repack.js'),
  },
  explore: { summary: 'Write, run and debug kernels in a web browser', load: () => import('./commands/explore.js') },
  lsp: { summary: 'Run the language server for an editor', load: () => import('./commands/lsp.js') },
  clang: { summary: 'Assemble and link with the flags of clang', load: () => import('./commands/clang.js') },
  'ld.lld': { summary: 'Link with the flags of ld.lld', load: () => import('./commands/ld.lld.js') },
  llc: { summary: 'Compile LLVM IR with the flags of llc', load: () => import('./commands/llc.js') },
  'llvm-mc': { summary: 'Assemble with the flags of llvm-mc', load: () => import('./commands/llvm-mc.js') },
  'llvm-objcopy': {
    summary: 'Dump sections as llvm-objcopy does',
    load: () => import('./commands/llvm-objcopy.js'),
  },
  'llvm-objdump': { summary: 'Disassemble as llvm-objdump does', load: () => import('./commands/llvm-objdump.js') },
  'llvm-readelf': {
    summary: 'Show an ELF file as llvm-readelf does',
    load: () => import('./commands/llvm-readelf.js'),
  },
  'llvm-readobj': {
    summary: 'Show an ELF file as llvm-readobj does',
    load: () => import('./commands/llvm-readobj.js'),
  },
  yaml2obj: { summary: 'Write an ELF file from YAML as yaml2obj does', load: () => import('./commands/yaml2obj.js') },
  'clang-offload-bundler': {
    summary: 'Create, unpack or list an offload bundle',
    load: () => import('./commands/clang-offload-bundler.js'),
  },
};

function usage(): string {
  const lines = Object.entries(COMMANDS).map(([name, { summary }]) => `  ${name.padEnd(23)}${summary}\n`);
  return `usage: wavesmith COMMAND [ARGUMENTS]\n\n${lines.join('')}\nwavesmith COMMAND --help describes a command.\n`;
}

async function main([program, ...args]: string[]): Promise<Exit> {
  // A symlink named after a tool, such as llvm-mc-22 or amdclang++, stands in for it.
  const linkName = basename(program)
    .replace(/-\d+$/, '')
    .replace(/^(amd)?clang(\+\+)?$/, 'clang');
  const name = Object.hasOwn(COMMANDS, linkName) ? linkName : args.shift();
  if (name !== undefined && Object.hasOwn(COMMANDS, name)) {
    const { run } = await COMMANDS[name].load();
    tuneProcess(args);
    return run(args);
  }
  if (name === '--help') return show(usage());
  if (name === '--version') return show(`wavesmith ${manifest.version}\n`);
  process.stderr.write(`${name === undefined ? '' : `wavesmith: error: unknown command '${name}'\n`}${usage()}`);
  return Exit.WrongCall;
}

main(process.argv.slice(1)).then((status) => {
  process.exitCode = status;
  // By then all output is written, and the system frees the heap sooner than Node would.
  process.once('beforeExit', () => process.exit());
});
