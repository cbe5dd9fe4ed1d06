/** The input of `llvm-mc --disassemble`: byte values as numbers, where brackets enclose a run that decodes alone. */

import type { Assembly } from '../../asm/assemble-once.js';
import { DEFAULT_LIMITS, type SourceFile } from '../../asm/options.js';
import { Listing } from '../../asm/output/listing.js';
import { Input } from '../../asm/parse/input.js';
import { Reporter } from '../../asm/parse/reporter.js';
import { Sink } from '../../core/bytes/sink.js';
import { Char } from '../../core/text/chars.js';
import { byteString } from '../../core/text/text.js';
import { PrintingDecoder } from '../../syntax/printers.js';
import { makeTarget } from '../../target/target.js';
import { type McOptions, rewordingWarnings } from './assemble.js';

const SEPARATORS = new Uint8Array(256);
for (const char of ' \t\r\n,#[]') SEPARATORS[char.charCodeAt(0)] = 1;

const parseByte = (text: string): number =>
  /^(0x[\da-f]+|0b[01]+|\d+)$/i.test(text) ? Number(text.replace(/^0(?=\d)/, '0o')) : Number.NaN;

class ByteListReader {
  readonly reporter: Reporter;
  readonly listing: Listing;
  private readonly input = new Input(DEFAULT_LIMITS);
  private readonly decoder: PrintingDecoder;
  private readonly run = new Sink();
  /** Where each byte of `run` was written. */
  private readonly places: number[] = [];
  private bracketed = false;

  constructor(options: McOptions) {
    this.reporter = new Reporter({ ...options, dialect: 'llvm' });
    this.listing = new Listing(options.showEncoding ?? false);
    this.decoder = new PrintingDecoder(makeTarget(rewordingWarnings(options.target)));
  }

  read(file: SourceFile): void {
    this.input.enterFile(file);
    const { bytes, start, end } = this.input.source;
    for (let pos = start; pos < end; pos++) {
      const char = bytes[pos];
      if (char === Char.Hash) pos = bytes.indexOf(Char.Newline, pos);
      else if (char === Char.OpenBracket || char === Char.CloseBracket) this.bracket(char === Char.OpenBracket, pos);
      else if (!SEPARATORS[char]) pos = this.byte(bytes, pos) - 1;
    }
    if (this.bracketed) this.reporter.error('unclosed atomic block', this.input.locate(end - 1));
    this.decodeRun();
  }

  private bracket(opens: boolean, at: number): void {
    if (opens === this.bracketed) {
      const message = opens ? 'nested atomic blocks make no sense' : 'attempt to close atomic block without opening';
      this.reporter.error(message, this.input.locate(at));
    }
    this.decodeRun();
    this.bracketed = opens;
  }

  /** Returns where the number ends. */
  private byte(bytes: Uint8Array, start: number): number {
    let end = start;
    while (!SEPARATORS[bytes[end]]) end++;
    const value = parseByte(byteString(bytes, start, end));
    if (value <= 0xff) {
      this.places[this.run.length] = start;
      this.run.u8(value);
    } else {
      this.reporter.error('invalid input token', this.input.locate(start));
    }
    return end;
  }

  private decodeRun(): void {
    const { run, decoder, listing, reporter } = this;
    for (let offset = 0; offset < run.length; ) {
      const size = decoder.decode(run.bytes, offset, run.length);
      if (size > 0) {
        listing.beginInstruction();
        decoder.print(listing.sink);
        listing.endInstruction(run.bytes.subarray(offset, offset + size));
      } else {
        reporter.warning('invalid instruction encoding', this.input.locate(this.places[offset]));
        if (this.bracketed) {
          // The rest of the brackets is dropped, and the run fails.
          reporter.errorCount++;
          break;
        }
      }
      offset += size || 4;
    }
    run.length = 0;
  }
}

export function disassembleByteList(file: SourceFile, options: McOptions): Assembly {
  const reader = new ByteListReader(options);
  const { reporter, listing } = reader;
  reporter.attempt(() => reader.read(file));
  return {
    output: listing.sink.view(),
    diagnostics: reporter.diagnostics,
    failed: reporter.errorCount > 0,
    placements: [],
    printed: new Uint8Array(),
  };
}
