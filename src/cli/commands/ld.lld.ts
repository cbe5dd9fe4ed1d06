import manifest from '../../../package.json' with { type: 'json' };
import { command, Exit } from '../command.js';
import { writeOutput } from '../io/files.js';
import { linkAsLld, readLldOptions } from '../llvm/lld.js';
import { LINKED_FILE_MODE } from '../options/link.js';

const INTRODUCTION = `usage: wavesmith ld.lld [OPTIONS] FILE...

Links AMDGPU objects and archives with the flags of ld.lld, into the same image. @FILE reads arguments from FILE.

Example:
  wavesmith ld.lld -shared --no-undefined gemm.o helpers.a -o gemm.hsaco`;

export const run = command('ld.lld', (args) => {
  const options = readLldOptions(args);
  if (options.has('help') || options.has('version')) {
    // Build systems look for these words to learn which flags a linker takes.
    const version = `Wavesmith ${manifest.version} (compatible with GNU linkers)\n`;
    process.stdout.write(options.has('help') ? options.help(INTRODUCTION) : version);
    return Exit.Success;
  }
  writeOutput(options.value('output') ?? 'a.out', linkAsLld(options, 'ld.lld'), LINKED_FILE_MODE);
  return Exit.Success;
});
