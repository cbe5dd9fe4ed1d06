#!/usr/bin/env node
import { basename, join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { type Command, Exit, show } from './command.js';
import { loadBundle } from './startup/load-bundle.js';
import { tuneProcess } from './startup/v8-flags.js';

/** The summary of each file of commands/. Each is a bundle of its own. */
const COMMANDS: Record<string, string> = {
  build: 'Build a code object from assembly and LLVM IR',
  link: 'Link objects and archives into a code object',
  info: 'List the kernels of a binary, with their resources',
  check: 'Find mistakes in a source or a binary',
  run: 'Run a kernel on the CPU',
  extract: 'Extract the code objects of a library or a bundle',
  disasm: 'Disassemble a code object into a source that rebuilds',
  repack: 'Put rebuilt kernels back into a library or a bundle',
  explore: 'Write, run and debug kernels in a web browser',
  lsp: 'Run the language server for an editor',
  clang: 'Assemble and link with the flags of clang',
  'ld.lld': 'Link with the flags of ld.lld',
  llc: 'Compile LLVM IR with the flags of llc',
  'llvm-mc': 'Assemble with the flags of llvm-mc',
  'llvm-objcopy': 'Dump sections as llvm-objcopy does',
  'llvm-objdump': 'Disassemble as llvm-objdump does',
  'llvm-readelf': 'Show an ELF file as llvm-readelf does',
  'llvm-readobj': 'Show an ELF file as llvm-readobj does',
  yaml2obj: 'Write an ELF file from YAML as yaml2obj does',
  'clang-offload-bundler': 'Create, unpack or list an offload bundle',
};

function usage(): string {
  const lines = Object.entries(COMMANDS).map(([name, summary]) => `  ${name.padEnd(23)}${summary}\n`);
  return `usage: wavesmith COMMAND [ARGUMENTS]\n\n${lines.join('')}\nwavesmith COMMAND --help describes a command.\n`;
}

async function main([program, ...args]: string[]): Promise<Exit> {
  // A symlink named after a tool, such as llvm-mc-22 or amdclang++, stands in for it.
  const linkName = basename(program)
    .replace(/-\d+$/, '')
    .replace(/^(amd)?clang(\+\+)?$/, 'clang');
  const name = Object.hasOwn(COMMANDS, linkName) ? linkName : args.shift();
  if (name !== undefined && Object.hasOwn(COMMANDS, name)) {
    const { run } = loadBundle(join(__dirname, 'commands', `${name}.cjs`)) as { run: Command };
    tuneProcess(name, args);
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
