import { byteString } from '../../core/text/text.js';
import { type Fields, LazyRecord } from '../build/metadata.js';
import type { Metadata } from '../module.js';
import type { Bitstream, BlockSpan } from './stream/bitstream.js';
import type { BitRecord } from './stream/record.js';
import type { ValueTable } from './values.js';

enum Code {
  OldString = 1,
  Value = 2,
  Tuple = 3,
  Name = 4,
  DistinctTuple = 5,
  Kind = 6,
  Location = 7,
  NamedTuple = 10,
  Strings = 35,
  GlobalAttachments = 36,
  IndexOffset = 38,
  Index = 39,
}

// biome-ignore format: These read better with several to a line.
const RECORD_NAMES: Readonly<Record<number, string | undefined>> = {
  7: 'DILocation', 12: 'GenericDINode', 13: 'DISubrange', 14: 'DIEnumerator', 15: 'DIBasicType', 16: 'DIFile',
  17: 'DIDerivedType', 18: 'DICompositeType', 19: 'DISubroutineType', 20: 'DICompileUnit', 21: 'DISubprogram',
  22: 'DILexicalBlock', 23: 'DILexicalBlockFile', 24: 'DINamespace', 25: 'DITemplateTypeParameter',
  26: 'DITemplateValueParameter', 27: 'DIGlobalVariable', 28: 'DILocalVariable', 29: 'DIExpression',
  30: 'DIObjCProperty', 31: 'DIImportedEntity', 32: 'DIModule', 33: 'DIMacro', 34: 'DIMacroFile',
  37: 'DIGlobalVariableExpression', 40: 'DILabel', 41: 'DIStringType', 44: 'DICommonBlock', 45: 'DIGenericSubrange',
  46: 'DIArgList', 47: 'DIAssignID', 48: 'DISubrangeType', 49: 'DIFixedPointType',
};

/** By record, the operands of the fields that line tables need. Other records have no fields here. */
const FIELDS: Readonly<Record<string, Readonly<Record<string, number>> | undefined>> = {
  DILocation: { line: 1, column: 2, scope: 3, inlinedAt: 4 },
  DIFile: { filename: 1, directory: 2 },
  DICompileUnit: { file: 2, producer: 3 },
  DISubprogram: { scope: 1, name: 2, linkageName: 3, file: 4, line: 5, scopeLine: 7, unit: 12 },
  DILexicalBlock: { scope: 1, file: 2, line: 3, column: 4 },
  DILexicalBlockFile: { scope: 1, file: 2, discriminator: 3 },
};
const NUMBER_FIELDS = ['line', 'column', 'scopeLine', 'discriminator'];

/**
 * The metadata of a module, or that of a function, whose numbers follow the module's. Its blocks are not read until
 * something in them is asked for, and then only those nodes are made.
 */
export class MetadataTable {
  private readonly spans: BlockSpan[] = [];
  /** A string is its bytes. */
  private readonly entries: (BitRecord | Uint8Array)[] = [];
  private readonly nodes = new Map<number, Metadata>();
  private readonly lists = new Map<string, BitRecord>();
  /** By the number of a global's value. */
  private readonly globalAttachments = new Map<number, BitRecord>();
  /** The tuples that have been handed out but not yet filled, so that a chain of them does not recurse. */
  private readonly unfilled: { readonly tuple: Metadata[]; readonly record: BitRecord }[] = [];

  constructor(
    private readonly stream: Bitstream,
    private readonly values: ValueTable,
    private readonly outer?: MetadataTable,
  ) {}

  addBlock(span: BlockSpan): void {
    this.spans.push(span);
  }

  /** `user` is the record that refers to it. */
  get(number: number, user: BitRecord): Metadata {
    const node = this.node(number, user);
    this.fillTuples();
    this.outer?.fillTuples();
    return node;
  }

  readNamed(): ReadonlyMap<string, readonly Metadata[]> {
    this.readBlocks();
    return new Map([...this.lists].map(([name, list]) => [name, list.rest(0).map((each) => this.get(each, list))]));
  }

  /** The record of a variable's or a declaration's attachments, whose first operand is the global's number. */
  attachmentsOf(value: number): BitRecord | undefined {
    this.readBlocks();
    return this.globalAttachments.get(value);
  }

  readFields(record: BitRecord): Fields {
    const fields = new Map<string, Metadata | number>();
    for (const [name, at] of Object.entries(FIELDS[RECORD_NAMES[record.code] ?? ''] ?? {})) {
      const stored = record.at(at);
      // A reference is a number plus one, or zero for none. A location always has a scope, which is a plain number.
      if (NUMBER_FIELDS.includes(name)) fields.set(name, stored);
      else if (record.code === Code.Location && name === 'scope') fields.set(name, this.get(stored, record));
      else if (stored !== 0) fields.set(name, this.get(stored - 1, record));
    }
    return fields;
  }

  private node(number: number, user: BitRecord): Metadata {
    const { outer } = this;
    outer?.readBlocks();
    const first = outer ? outer.entries.length : 0;
    if (outer && number < first) return outer.node(number, user);
    let node = this.nodes.get(number);
    if (node === undefined) {
      this.readBlocks();
      const entry: BitRecord | Uint8Array | undefined = this.entries[number - first];
      if (!entry) throw user.damaged(`there is no metadata ${number}`);
      node = entry instanceof Uint8Array ? byteString(entry) : this.make(entry);
      this.nodes.set(number, node);
    }
    return node;
  }

  private make(record: BitRecord): Metadata {
    if (record.code === Code.OldString) return record.text();
    if (record.code === Code.Value) return this.values.constant(record.at(1), record);
    if (record.code !== Code.Tuple && record.code !== Code.DistinctTuple) {
      return new LazyRecord(RECORD_NAMES[record.code] ?? `${record.code}`, this, record);
    }
    const tuple: Metadata[] = [];
    this.unfilled.push({ tuple, record });
    return tuple;
  }

  private fillTuples(): void {
    const { unfilled } = this;
    // One stays in the list until it is whole, so that one that is invalid never passes for a shorter tuple.
    while (unfilled.length > 0) {
      const at = unfilled.length - 1;
      const { tuple, record } = unfilled[at];
      tuple.length = 0;
      for (const stored of record.rest(0)) tuple.push(stored === 0 ? undefined : this.node(stored - 1, record));
      unfilled.splice(at, 1);
    }
  }

  private readBlocks(): void {
    if (this.spans.length === 0) return;
    for (const span of this.spans.splice(0)) {
      let name = '';
      for (const record of this.stream.records(span)) {
        const { code } = record;
        if (code === Code.Strings) this.readStrings(record);
        else if (code === Code.Name) name = record.text();
        else if (code === Code.NamedTuple) this.lists.set(name, record.copy());
        else if (code === Code.GlobalAttachments) this.globalAttachments.set(record.at(0), record.copy());
        else if (code !== Code.Kind && code !== Code.IndexOffset && code !== Code.Index)
          this.entries.push(record.copy());
      }
    }
  }

  /** The blob has the lengths, as a bitstream, and then the bytes. */
  private readStrings(record: BitRecord): void {
    const { blob } = record;
    let offset = record.at(1);
    if (!blob || offset > blob.length) throw record.damaged('the strings of the metadata are cut short');
    const start = blob.byteOffset * 8;
    const lengths = this.stream.open({ id: -1, abbreviationWidth: 2, start, end: start + offset * 8 });
    for (let left = record.at(0); left > 0; left--) {
      const end = offset + lengths.count(6);
      if (end > blob.length) throw record.damaged('the strings of the metadata are cut short');
      this.entries.push(blob.subarray(offset, end));
      offset = end;
    }
  }
}
