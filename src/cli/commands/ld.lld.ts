import manifest from '../../../package.json' with { type: 'json' };
import { command, Exit, show } from '../command.js';
import { refuseToOverwrite, writeOutput } from '../io/write-output.js';
import { linkAsLld, readLldOptions } from '../llvm/lld.js';
import { LINKED_FILE_MODE } from '../options/link.js';

const INTRODUCTION = `usage: wavesmith ld.lld [OPTIONS] FILE...

Links AMDGPU objects and archives with the flags of ld.lld, into the same image. @FILE reads arguments from FILE.

Example:
  wavesmith ld.lld -shared --no-undefined gemm.o helpers.a -o gemm.hsaco`;

export const run = command('ld.lld', (args) => {
  const found = new Set<string>();
  const options = readLldOptions(args, found);
  if (options.has('help') || options.has('version')) {
    // Build systems look for these words to learn which flags a linker takes.
    const version = `Wavesmith ${manifest.version} (compatible with GNU linkers)\n`;
    return show(options.has('help') ? options.help(INTRODUCTION) : version);
  }
  const output = options.value('output') ?? 'a.out';
  const bytes = linkAsLld(options, 'ld.lld', found);
  // An object that the command line names may be linked in place, as in `ld.lld -r a.o b.o -o a.o`.
  refuseToOverwrite(output, found);
  writeOutput(output, bytes, LINKED_FILE_MODE);
  return Exit.Success;
});
