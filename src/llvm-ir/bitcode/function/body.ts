import { checkAttachments } from '../../build/attachments.js';
import { BlockNode, BodyBuilder } from '../../build/body.js';
import { type Fields, LazyRecord } from '../../build/metadata.js';
import { VOID } from '../../build/type-table.js';
import { MOST_INSTRUCTIONS } from '../../limits.js';
import { type Body, type Func, type Instruction, isKeptAttachment, type Metadata } from '../../module.js';
import type { Context } from '../context.js';
import { MetadataTable } from '../metadata.js';
import { type BlockReader, type BlockSpan, Entry } from '../stream/bitstream.js';
import { BlockId } from '../stream/codes.js';
import type { BitRecord } from '../stream/record.js';
import { ValueTable } from '../values.js';
import { InstructionReader } from './instructions.js';
import { OperandReader } from './operands.js';

/** The records of a function that are not instructions. */
enum Code {
  BlockCount = 1,
  SameLocation = 33,
  Location = 35,
  OperandBundle = 55,
  /** From here to the last debug record, nothing bears on the code. */
  BlockAddressUsers = 60,
  LastDebugRecord = 66,
}

const VALUE_NAME = 1;

/** All that a function's block holds. */
export interface Definition {
  readonly body: Body;
  readonly argumentNames: ReadonlyMap<number, string>;
  readMetadata(): ReadonlyMap<string, Metadata>;
}

class BodyReader {
  private readonly reader: BlockReader;
  private readonly builder: BodyBuilder;
  private readonly values: ValueTable;
  private readonly metadata: MetadataTable;
  private readonly operands: OperandReader;
  private readonly instructionReader: InstructionReader;
  /** Attachments count the instructions that are dropped too. */
  private readonly instructions: (Instruction | undefined)[] = [];
  private isInBlock = false;
  private lastLocation: Instruction['metadata'] = undefined;
  private readonly argumentNames = new Map<number, string>();
  private ownAttachments: BitRecord | undefined = undefined;

  constructor(
    private readonly context: Context,
    private readonly func: Func,
    span: BlockSpan,
  ) {
    this.reader = context.stream.open(span);
    this.builder = new BodyBuilder(context.table, func.arguments.length);
    this.values = new ValueTable(context, context.values);
    this.metadata = new MetadataTable(context.stream, this.values, context.metadata);
    this.operands = new OperandReader(this.reader.record, this.values, context.types, this.builder);
    this.instructionReader = new InstructionReader(context, this.operands, this.metadata, func.valueType.result);
  }

  read(): Definition {
    const { reader, builder, operands, context, metadata } = this;
    for (const argument of this.func.arguments) this.values.add(argument);
    for (let entry = reader.next(); entry !== Entry.End; entry = reader.next()) {
      if (entry === Entry.Record) this.readRecord(reader.record);
      else this.readBlock(reader.block);
    }
    if (this.isInBlock || builder.blocks.length === 0 || builder.blocks.length < operands.blocks.length) {
      throw reader.record.damaged('a block has no terminator');
    }
    operands.finish();
    const own = this.ownAttachments;
    return {
      body: builder.finish(),
      argumentNames: this.argumentNames,
      readMetadata: () => (own ? context.attach(new Map(), own, 0, metadata) : new Map()),
    };
  }

  /** The fields of an instruction's location. */
  readFields(record: BitRecord): Fields {
    const fields = new Map<string, Metadata | number>().set('line', record.at(0)).set('column', record.at(1));
    if (record.at(2) !== 0) fields.set('scope', this.metadata.get(record.at(2) - 1, record));
    if (record.at(3) !== 0) fields.set('inlinedAt', this.metadata.get(record.at(3) - 1, record));
    return fields;
  }

  private readRecord(record: BitRecord): void {
    const { code } = record;
    if (code === Code.Location || code === Code.SameLocation) {
      if (code === Code.Location) {
        this.lastLocation = new Map<string, Metadata>().set('dbg', new LazyRecord('DILocation', this, record.copy()));
      }
      const instruction = this.instructions.at(-1);
      if (instruction) instruction.metadata = this.lastLocation;
    } else if (code === Code.BlockCount) this.declareBlocks(record);
    else if (code !== Code.OperandBundle && (code < Code.BlockAddressUsers || code > Code.LastDebugRecord)) {
      this.readInstruction(record);
    }
  }

  private declareBlocks(record: BitRecord): void {
    const { blocks } = this.operands;
    const count = record.at(0);
    if (count > Math.min(MOST_INSTRUCTIONS, this.reader.bitsLeft)) throw record.damaged('there are too many blocks');
    while (blocks.length < count) blocks.push(new BlockNode(record.position));
  }

  private readInstruction(record: BitRecord): void {
    const { builder, operands } = this;
    if (!this.isInBlock) {
      if (builder.blocks.length >= operands.blocks.length) throw record.damaged('an instruction is in no block');
      builder.startBlock(operands.blocks[builder.blocks.length]);
      this.isInBlock = true;
    }
    const instruction = this.instructionReader.read();
    this.instructions.push(instruction);
    if (!instruction) return;
    builder.append(instruction);
    const { opcode } = instruction;
    if (instruction.type !== VOID) operands.define(instruction);
    else if (opcode === 'br' || opcode === 'ret' || opcode === 'switch' || opcode === 'unreachable')
      this.isInBlock = false;
  }

  private readBlock(span: BlockSpan): void {
    const { stream } = this.context;
    if (span.id === BlockId.Constants) this.values.readConstants(stream.open(span));
    else if (span.id === BlockId.Metadata) this.metadata.addBlock(span);
    else if (span.id === BlockId.Symbols) this.readNames(stream.open(span));
    else if (span.id === BlockId.Attachments) this.readAttachments(stream.open(span));
  }

  private readNames(reader: BlockReader): void {
    const { record } = reader;
    const { count } = this.context.values;
    while (reader.nextRecord()) {
      const id = record.code === VALUE_NAME ? record.at(0) - count : -1;
      if (id >= 0 && id < this.func.arguments.length) this.argumentNames.set(id, record.text(1));
    }
  }

  /** The function's own are pairs, and those of an instruction follow its index. */
  private readAttachments(reader: BlockReader): void {
    const { record } = reader;
    const kept = new Map<string, Metadata>();
    while (reader.nextRecord()) {
      if (record.length % 2 === 0) {
        this.ownAttachments = record.copy();
        continue;
      }
      if (record.at(0) >= this.instructions.length) throw record.damaged(`there is no instruction ${record.at(0)}`);
      const instruction = this.instructions[record.at(0)];
      if (!instruction || this.context.attach(kept, record, 1, this.metadata, isKeptAttachment).size === 0) continue;
      instruction.metadata = new Map([...(instruction.metadata ?? []), ...kept]);
      checkAttachments(instruction);
      kept.clear();
    }
  }
}

export const readDefinition = (context: Context, func: Func, span: BlockSpan): Definition =>
  new BodyReader(context, func, span).read();
