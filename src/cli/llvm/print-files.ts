/** The loop over input files that `llvm-objdump`, `llvm-readelf` and `llvm-readobj` share. */
import { writeSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { isatty } from 'node:tty';
import { type ByteSource, peek, sliceSource } from '../../core/bytes/byte-source.js';
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { utf8Bytes, utf8Text } from '../../core/text/text.js';
import { archiveEntries, isArchive } from '../../elf/archive.js';
import { ElfFile } from '../../elf/file.js';
import { Report } from '../../llvm-tools/elf/report.js';
import { Exit } from '../command.js';
import { inputName, openInput } from '../io/files.js';

const STANDARD_OUTPUT = 1;
const LONGEST_MAGIC = 8;

/** Ends the run, since no later output could be written either. */
class OutputFailure extends Error {
  constructor(override readonly cause: NodeJS.ErrnoException) {
    super(cause.message);
  }
}

/** Returns when the bytes are written, so that a slow reader holds the listing back and its buffer can be reused. */
function writeNow(bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(STANDARD_OUTPUT, bytes, done);
    } catch (error) {
      const cause = error as NodeJS.ErrnoException;
      if (cause.code !== 'EAGAIN') throw new OutputFailure(cause);
      // The pipe is full and does not block.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Names in a file may hold control codes. A script gets them as they are, and a terminal does not. */
const forTerminal = (lines: Uint8Array): Uint8Array => utf8Bytes(utf8Text(lines).split('\n').map(printable).join('\n'));

function withInput(path: string, use: (source: ByteSource) => void): void {
  const file = openInput(path);
  try {
    use(file);
  } finally {
    file.close();
  }
}

export type ElfPrinter = (elf: ElfFile, report: Report, isMember: boolean) => void;

function printInput(path: string, source: ByteSource, print: ElfPrinter, report: Report): void {
  const name = inputName(path);
  if (!isArchive(peek(source, 0, LONGEST_MAGIC))) {
    print(new ElfFile(name, source), report, false);
    return;
  }
  for (const { name: member, contents } of archiveEntries(name, source)) {
    const printMember = (bytes: ByteSource) => print(new ElfFile(`${name}(${member})`, bytes), report, true);
    report.attempt(() => {
      if (contents) printMember(sliceSource(source, contents.offset, contents.size));
      else withInput(isAbsolute(member) ? member : join(dirname(path), member), printMember);
    });
  }
}

/** Prints each ELF file, and each member of each archive. One that is damaged does not stop the others. */
export function printFiles(commandName: string, paths: readonly string[], print: ElfPrinter): Exit {
  const isTerminal = isatty(STANDARD_OUTPUT);
  const report = new Report({
    write: (lines) => writeNow(isTerminal ? forTerminal(lines) : lines),
    diagnose: (severity, message) => process.stderr.write(`${commandName}: ${severity}: ${message}\n`),
  });
  try {
    for (const path of paths)
      report.attempt(() => withInput(path, (source) => printInput(path, source, print, report)));
    report.flush();
  } catch (error) {
    if (!(error instanceof OutputFailure)) throw error;
    // A reader that has seen enough, such as `head`, is no fault.
    if (error.cause.code !== 'EPIPE') throw new InputError(`cannot write the output: ${error.message}`);
  }
  return report.failed ? Exit.BadInput : Exit.Success;
}
