import { byteString } from '../../core/text/text.js';
import { conventionOf } from '../build/attributes.js';
import { argument, GlobalNode } from '../build/globals.js';
import { quote, typeError, unsupported } from '../build/messages.js';
import { type Argument, type Attributes, type Func, type Global, IrError, type Linkage } from '../module.js';
import type { Type } from '../types.js';
import type { Context } from './context.js';
import { type Definition, readDefinition } from './function/body.js';
import type { BlockSpan } from './stream/bitstream.js';
import { BlockId, decodeAlignment } from './stream/codes.js';
import type { BitRecord } from './stream/record.js';

export enum GlobalCode {
  Variable = 7,
  Function = 8,
  Alias = 14,
  IndirectFunction = 18,
}

/** The operands of each kind of global's record. All start with the offset and the size of the name, and a type. */
const TYPE_AT = 2;
enum VariableField {
  Flags = 3,
  Initializer = 4,
  Linkage = 5,
  Alignment = 6,
  Section = 7,
  Visibility = 8,
  ThreadLocal = 9,
  ExternallyInitialized = 11,
  DsoLocal = 15,
}
enum FunctionField {
  Convention = 3,
  IsDeclaration = 4,
  Linkage = 5,
  Attributes = 6,
  Alignment = 7,
  Section = 8,
  Visibility = 9,
  Prologue = 12,
  Prefix = 15,
  DsoLocal = 17,
  AddressSpace = 18,
}
enum AliasField {
  AddressSpace = 3,
  Aliasee = 4,
  Linkage = 5,
  Visibility = 6,
  DsoLocal = 10,
}

// biome-ignore format: These read better with several to a line.
const LINKAGES: readonly (Linkage | undefined)[] = [
  'external', 'weak', 'appending', 'internal', 'linkonce', 'external', 'external', 'extern_weak', 'common', 'private',
  'weak_odr', 'linkonce_odr', 'available_externally', 'private', 'private', 'external', 'weak', 'weak_odr', 'linkonce',
  'linkonce_odr',
];
const VISIBILITIES = ['default', 'hidden', 'protected'] as const;

/** Bitcode keeps the names of a function's arguments in its body. */
class DefinedArgument implements Argument {
  readonly kind = 'argument';

  constructor(
    readonly type: Type,
    readonly id: number,
    readonly attributes: Attributes,
    private readonly definition: () => Definition,
  ) {}

  get name(): string | undefined {
    return this.definition().argumentNames.get(this.id);
  }
}

class GlobalReader {
  /** The bodies are in the order of the functions that have them. */
  private readonly bodies: Iterator<BlockSpan, undefined>;
  private readonly sectionsFromOne: readonly (string | undefined)[];

  constructor(
    private readonly context: Context,
    private readonly strings: Uint8Array,
    sections: readonly string[],
  ) {
    this.bodies = context.blocksOf(BlockId.Function).values();
    this.sectionsFromOne = ['', ...sections];
  }

  read(record: BitRecord): GlobalNode {
    if (record.code === GlobalCode.IndirectFunction) throw unsupported("'ifunc'", record.position);
    if (record.code === GlobalCode.Function) return this.function(record);
    return record.code === GlobalCode.Variable ? this.variable(record) : this.alias(record);
  }

  private create(
    record: BitRecord,
    space: number,
    at: typeof VariableField | typeof FunctionField | typeof AliasField,
  ): GlobalNode {
    const { context } = this;
    const start = record.at(0);
    const end = start + record.at(1);
    if (end > this.strings.length) throw record.damaged('a name lies outside the string table');
    const type = context.table.pointer(space, record.position);
    const node = new GlobalNode(byteString(this.strings, start, end), type, record.position);
    node.valueType = record.pick(TYPE_AT, context.types, 'type');
    node.linkage = record.pick(at.Linkage, LINKAGES, 'linkage');
    if (at.Visibility < record.length) node.visibility = record.pick(at.Visibility, VISIBILITIES, 'visibility');
    node.isDsoLocal = record.optional(at.DsoLocal) !== 0;
    if ('Section' in at) {
      node.alignment = decodeAlignment(record, record.at(at.Alignment)) || undefined;
      node.section = record.pick(at.Section, this.sectionsFromOne, 'section') || undefined;
    }
    const number = context.values.count;
    node.readMetadata = () => {
      const attachments = context.metadata.attachmentsOf(number);
      return attachments ? context.attach(new Map(), attachments, 1, context.metadata) : new Map();
    };
    context.values.add(node.asGlobal());
    return node;
  }

  private variable(record: BitRecord): GlobalNode {
    // The lowest bit is for a constant, the next says that the type is the value's, and the rest are the address space.
    const flags = record.at(VariableField.Flags);
    if ((flags & 2) === 0) throw record.damaged('a variable has no type');
    if (record.optional(VariableField.ThreadLocal) !== 0) throw unsupported('a thread-local variable', record.position);
    const node = this.create(record, flags >>> 2, VariableField);
    node.isConstant = (flags & 1) !== 0;
    node.isExternallyInitialized = record.optional(VariableField.ExternallyInitialized) !== 0;
    return node;
  }

  private alias(record: BitRecord): GlobalNode {
    const node = this.create(record, record.at(AliasField.AddressSpace), AliasField);
    node.kind = 'alias';
    return node;
  }

  private function(record: BitRecord): GlobalNode {
    const { context } = this;
    const node = this.create(record, record.optional(FunctionField.AddressSpace), FunctionField);
    const type = node.valueType;
    if (type.kind !== 'function') throw record.damaged('a function has no function type');
    if (record.optional(FunctionField.Prologue) !== 0) throw unsupported('prologue data', record.position);
    if (record.optional(FunctionField.Prefix) !== 0) throw unsupported('prefix data', record.position);
    const list = context.attributes.listAt(record, FunctionField.Attributes);
    const attributes = list.ofParameters(type.parameters.length);
    node.kind = 'function';
    node.convention = conventionOf(record.at(FunctionField.Convention));
    node.attributes = list.ofFunction;
    node.resultAttributes = list.ofResult;
    node.isDefined = record.at(FunctionField.IsDeclaration) === 0;
    if (!node.isDefined) {
      node.arguments = type.parameters.map((parameter, id) => argument(parameter, id, undefined, attributes[id]));
      return node;
    }
    const span = this.bodies.next().value;
    if (!span) throw record.damaged(`${quote(`@${node.name}`)} has no body`);
    let known: Definition | undefined;
    const definition = (): Definition => {
      known ??= readDefinition(context, node as Func, span);
      return known;
    };
    node.position = context.stream.positionOf(span.start);
    node.arguments = type.parameters.map(
      (parameter, id) => new DefinedArgument(parameter, id, attributes[id], definition),
    );
    node.readBody = () => definition().body;
    node.readMetadata = () => definition().readMetadata();
    return node;
  }
}

/** Gives a variable its initializer, or an alias what it points to. */
function initialize({ values }: Context, node: GlobalNode, record: BitRecord): void {
  if (node.kind === 'function') return;
  const number = node.kind === 'alias' ? record.at(AliasField.Aliasee) : record.at(VariableField.Initializer) - 1;
  if (number < 0) return;
  const value = values.constant(number, record);
  const wanted = node.kind === 'alias' ? node.type : node.valueType;
  if (value.type !== wanted)
    throw typeError(`the value of ${quote(`@${node.name}`)}`, wanted, value.type, record.position);
  if (node.kind === 'alias') node.aliasee = value;
  else node.initializer = value;
}

/** The order in which text has the kinds of global, and numbers those without names. */
const KIND_ORDER: readonly Global['kind'][] = ['variable', 'alias', 'function'];

/** Reads the globals, and the module's constants, whose numbers follow theirs. */
export function readGlobals(
  context: Context,
  records: readonly BitRecord[],
  strings: Uint8Array,
  sections: readonly string[],
): Map<string, GlobalNode> {
  const reader = new GlobalReader(context, strings, sections);
  const nodes = records.map((record) => reader.read(record));
  for (const span of context.blocksOf(BlockId.Constants)) context.values.readConstants(context.stream.open(span));
  for (let i = 0; i < nodes.length; i++) initialize(context, nodes[i], records[i]);
  const byName = new Map<string, GlobalNode>();
  let unnamedCount = 0;
  for (const node of KIND_ORDER.flatMap((kind) => nodes.filter((each) => each.kind === kind))) {
    node.name ||= `${unnamedCount++}`;
    if (byName.has(node.name)) throw new IrError(`${quote(`@${node.name}`)} is already defined`, node.position);
    byName.set(node.name, node);
  }
  return byName;
}
