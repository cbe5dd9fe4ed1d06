/** The first pass over a file of bitcode. It steps over the bodies of functions and the blocks of metadata. */
import { hasPrefix } from '../../core/text/text.js';
import { checkGlobals } from '../build/globals.js';
import { quote, unsupported } from '../build/messages.js';
import type { Global, Module, ModuleAssembly } from '../module.js';
import { Context } from './context.js';
import { GlobalCode, readGlobals } from './globals.js';
import { Bitstream, type BlockSpan, Entry } from './stream/bitstream.js';
import { BlockId } from './stream/codes.js';
import { type BitRecord, damaged } from './stream/record.js';

const MAGIC = 'BC\xc0\xde';
const WRAPPER_MAGIC = '\xde\xc0\x17\x0b';
const WRAPPER_SIZE = 20;

enum Code {
  Version = 1,
  Triple = 2,
  DataLayout = 3,
  Assembly = 4,
  SectionName = 5,
}

/**
 * A library, a collector, a comdat, two offsets, the source's name and a hash. Any other record might define a value,
 * and passing it by would misnumber the rest.
 */
const IGNORED_CODES = [6, 11, 12, 13, 15, 16, 17];

enum IdentificationCode {
  Producer = 1,
  Epoch = 2,
}

/** The version in which names are in a string table, as they have been since LLVM 5. */
const VERSION = 2;

export const isBitcode = (bytes: Uint8Array): boolean => hasPrefix(bytes, MAGIC) || hasPrefix(bytes, WRAPPER_MAGIC);

function unwrap(bytes: Uint8Array, base: number): Bitstream {
  if (hasPrefix(bytes, MAGIC)) return new Bitstream(bytes, base);
  if (bytes.length < WRAPPER_SIZE) throw damaged('its wrapper is cut short', base);
  const view = new DataView(bytes.buffer, bytes.byteOffset, WRAPPER_SIZE);
  const [offset, size] = [view.getUint32(8, true), view.getUint32(12, true)];
  const inner = bytes.subarray(offset, offset + size);
  if (inner.length < size || !hasPrefix(inner, MAGIC)) throw damaged('its wrapper does not point to it', base);
  return new Bitstream(inner, base + offset);
}

/** The epoch changes when LLVM breaks with its earlier bitcode. */
function checkEpoch(records: Iterable<BitRecord>): void {
  let producer = '';
  for (const record of records) {
    if (record.code === IdentificationCode.Producer) producer = record.text();
    else if (record.code === IdentificationCode.Epoch && record.at(0) !== 0) {
      throw unsupported(`the bitcode of ${quote(producer)}`, record.position);
    }
  }
}

function findModule(stream: Bitstream): { module: BlockSpan; strings: Uint8Array } {
  const reader = stream.top();
  let module: BlockSpan | undefined;
  let strings: Uint8Array | undefined;
  // What is too short to be a block is padding.
  while (reader.bitsLeft >= 64 && reader.next() === Entry.Block) {
    const { block } = reader;
    if (block.id === BlockId.Identification) checkEpoch(stream.records(block));
    else if (block.id === BlockId.Strings) for (const { blob } of stream.records(block)) strings ??= blob;
    else if (block.id === BlockId.Module) {
      if (module) throw unsupported('a file of bitcode with several modules', stream.positionOf(block.start));
      module = block;
    }
  }
  if (!module) throw damaged('it has no module', stream.base);
  return { module, strings: strings ?? new Uint8Array() };
}

export function readBitcode(name: string, bytes: Uint8Array, base: number): Module {
  const stream = unwrap(bytes, base);
  const { module, strings } = findModule(stream);
  const reader = stream.open(module);
  const { record } = reader;
  const blocks: BlockSpan[] = [];
  const globalRecords: BitRecord[] = [];
  const sections: string[] = [];
  const texts = new Map<Code, string>();
  const assembly: ModuleAssembly[] = [];
  let version = 0;
  for (let entry = reader.next(); entry !== Entry.End; entry = reader.next()) {
    const { code } = record;
    if (entry === Entry.Block) blocks.push(reader.block);
    else if (code in GlobalCode) globalRecords.push(record.copy());
    else if (code === Code.Version) version = record.at(0);
    else if (code === Code.SectionName) sections.push(record.text());
    else if (code === Code.Assembly) assembly.push({ position: record.position, text: record.text() });
    else if (code in Code) texts.set(code, record.text());
    else if (!IGNORED_CODES.includes(code)) throw unsupported(`the module's record with code ${code}`, record.position);
  }
  if (version !== VERSION) throw unsupported(`bitcode of version ${version}`, stream.positionOf(module.start));
  const allocaSpace = Number(/(?:^|-)A(\d+)/.exec(texts.get(Code.DataLayout) ?? '')?.[1] ?? 0);
  const context = new Context(stream, blocks, allocaSpace);
  const globals = readGlobals(context, globalRecords, strings, sections);
  checkGlobals([...globals.values()], context.table);
  let namedMetadata: Module['namedMetadata'] | undefined;
  return {
    name,
    triple: texts.get(Code.Triple) || undefined,
    assembly,
    globals: globals as ReadonlyMap<string, Global>,
    get namedMetadata() {
      namedMetadata ??= context.metadata.readNamed();
      return namedMetadata;
    },
    placeOf: () => undefined,
  };
}
