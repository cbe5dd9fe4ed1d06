import { mapShort } from '../../core/collections/lists.js';
import { Char, isDigit } from '../../core/text/chars.js';
import { checkAlignment } from '../build/attributes.js';
import { argument, type GlobalNode } from '../build/globals.js';
import { typeError, unsupported } from '../build/messages.js';
import { type Argument, type Func, type Global, IrError, type Linkage } from '../module.js';
import type { FunctionAttributes } from './attributes.js';
import type { Context } from './context.js';
import { parseBody } from './function/body.js';
import { NO_WORD, Role } from './tokens/keywords.js';
import { Brace, type IrScanner } from './tokens/scanner.js';
import { acceptEllipsis } from './types.js';

/** What may stand before any kind of global. */
interface Binding {
  readonly linkage: Linkage | undefined;
  readonly isDsoLocal: boolean;
  readonly visibility: Global['visibility'];
}

const SANITIZER_WORDS = ['no_sanitize_address', 'no_sanitize_hwaddress', 'sanitize_address_dyninit', 'sanitize_memtag'];

/** Parses variables, aliases and the headers of functions. */
export class GlobalParser {
  private readonly scanner: IrScanner;
  /** Groups of attributes usually come after the functions that name them. */
  private readonly functions = new Map<GlobalNode, FunctionAttributes>();

  constructor(private readonly context: Context) {
    this.scanner = context.scanner;
  }

  /** `@name = …` */
  variableOrAlias(): void {
    const { scanner, context } = this;
    const position = scanner.position();
    const name = this.name();
    scanner.expect(Char.Equals);
    const binding = this.binding();
    if (scanner.keyword().text === 'thread_local') throw unsupported('a thread-local variable', scanner.position());
    this.skipUnnamedAddress();
    if (scanner.acceptKeyword('ifunc')) throw unsupported("'ifunc'", position);
    if (scanner.acceptKeyword('alias')) {
      this.alias(name, binding, position);
      return;
    }
    const node = this.define(name, context.types.addressSpace() ?? 0, binding, position);
    node.isExternallyInitialized = scanner.acceptKeyword('externally_initialized');
    node.isConstant = scanner.acceptKeyword('constant');
    if (!node.isConstant && !scanner.acceptKeyword('global')) throw scanner.expected("'global', 'constant' or 'alias'");
    node.valueType = context.types.type();
    if (binding.linkage !== 'external' && binding.linkage !== 'extern_weak') {
      node.initializer = context.constants.constant(node.valueType);
    }
    const attachments: number[] = [];
    while (scanner.accept(Char.Comma)) {
      if (scanner.peek() === Char.Bang) attachments.push(context.metadata.skipAttachment());
      else if (!this.property(node)) throw scanner.expected("a variable's property, such as 'align'");
    }
    context.attributes.ofFunction({ own: undefined, groups: [] });
    this.attach(node, attachments);
  }

  /** What follows `define` or `declare`. */
  function(isDefined: boolean): void {
    const { scanner, context } = this;
    const attachments: number[] = [];
    while (!isDefined && scanner.peek() === Char.Bang) attachments.push(context.metadata.skipAttachment());
    const binding = this.binding();
    const convention = context.attributes.convention();
    const resultAttributes = context.attributes.ofValue();
    const result = context.types.type();
    if (scanner.peek() !== Char.At) throw scanner.expected("the function's name");
    const position = scanner.position();
    const name = this.name();
    const parameters: Argument[] = [];
    const offsets: number[] = [];
    const isVariadic = this.parameters(parameters, offsets);
    this.skipUnnamedAddress();
    const node = this.define(name, context.types.addressSpace() ?? 0, binding, position);
    node.kind = 'function';
    const types = mapShort(parameters, ({ type }) => type);
    node.valueType = context.table.function(result, types, isVariadic, position);
    node.convention = convention;
    node.resultAttributes = resultAttributes;
    node.arguments = parameters;
    node.isDefined = isDefined;
    const attributes: FunctionAttributes = { own: undefined, groups: [] };
    this.functions.set(node, attributes);
    do context.attributes.ofFunction(attributes);
    while (this.property(node) || this.functionProperty());
    if (isDefined) {
      while (scanner.peek() === Char.Bang) attachments.push(context.metadata.skipAttachment());
      const start = scanner.pos;
      scanner.skipGroup(Brace.Open);
      node.readBody = () => parseBody(context, node as Func, offsets, start);
    }
    this.attach(node, attachments);
  }

  /** Gives the functions their attributes, once every group has been read. */
  finish(): void {
    for (const [node, written] of this.functions) {
      node.attributes = this.context.attributes.resolve(written);
      const alignment = node.attributes.get('align');
      if (typeof alignment !== 'number') continue;
      node.alignment = alignment;
      node.attributes = new Map([...node.attributes].filter(([name]) => name !== 'align'));
    }
  }

  private name(): string {
    this.scanner.pos++;
    this.scanner.nameHere();
    return this.scanner.wordText();
  }

  private word(role: Role): string | undefined {
    const keyword = this.scanner.keyword();
    if ((keyword.roles & role) === 0) return undefined;
    this.scanner.skipKeyword();
    return keyword.text;
  }

  private binding(): Binding {
    const { scanner } = this;
    const linkage = this.word(Role.Linkage) as Linkage | undefined;
    const isDsoLocal = !scanner.acceptKeyword('dso_preemptable') && scanner.acceptKeyword('dso_local');
    const visibility = (this.word(Role.Visibility) ?? 'default') as Global['visibility'];
    if (!scanner.acceptKeyword('dllimport')) scanner.acceptKeyword('dllexport');
    return { linkage, isDsoLocal, visibility };
  }

  private skipUnnamedAddress(): void {
    if (!this.scanner.acceptKeyword('unnamed_addr')) this.scanner.acceptKeyword('local_unnamed_addr');
  }

  private define(name: string, space: number, binding: Binding, position: number): GlobalNode {
    const node = this.context.globals.define(name, this.context.table.pointer(space, position), position);
    node.linkage = binding.linkage ?? 'external';
    node.isDsoLocal = binding.isDsoLocal;
    node.visibility = binding.visibility;
    return node;
  }

  private attach(node: GlobalNode, attachments: readonly number[]): void {
    const { metadata } = this.context;
    if (attachments.length > 0) node.readMetadata = () => metadata.readAttachments(attachments);
  }

  private alias(name: string, binding: Binding, position: number): void {
    const { scanner } = this;
    const { types, constants } = this.context;
    const valueType = types.type();
    scanner.expect(Char.Comma);
    const aliasee = constants.atExpression() ? constants.expression() : constants.typed();
    if (aliasee.type.kind !== 'pointer') throw typeError('an alias', 'a pointer', aliasee.type, position);
    if (aliasee.kind === 'scalar' || aliasee.kind === 'undefined') {
      throw new IrError('an alias must point to a definition', position);
    }
    const node = this.define(name, aliasee.type.space, binding, position);
    node.kind = 'alias';
    node.valueType = valueType;
    node.aliasee = aliasee;
    while (scanner.accept(Char.Comma)) {
      scanner.expectKeyword('partition');
      scanner.string();
    }
  }

  /** Returns whether the function is variadic. */
  private parameters(parameters: Argument[], offsets: number[]): boolean {
    const { scanner, context } = this;
    let isVariadic = false;
    scanner.expect(Char.OpenParen);
    if (scanner.accept(Char.CloseParen)) return false;
    do {
      isVariadic = acceptEllipsis(scanner);
      if (isVariadic) break;
      const type = context.types.type();
      const attributes = context.attributes.ofValue();
      let name: string | undefined;
      offsets.push(scanner.pos);
      if (scanner.accept(Char.Percent)) {
        if (isDigit(scanner.bytes[scanner.pos])) scanner.unsigned();
        else {
          scanner.nameHere();
          name = scanner.wordText();
        }
      }
      parameters.push(argument(type, parameters.length, name, attributes));
    } while (scanner.accept(Char.Comma));
    scanner.expect(Char.CloseParen);
    return isVariadic;
  }

  /** Parses a property that variables have, if one comes next. Functions have most of them too. */
  private property(node: GlobalNode): boolean {
    const { scanner } = this;
    if (scanner.keyword() === NO_WORD) return false;
    if (scanner.acceptKeyword('section')) node.section = scanner.string() || undefined;
    else if (scanner.acceptKeyword('partition') || scanner.acceptKeyword('code_model')) scanner.string();
    else if (scanner.acceptKeyword('align')) {
      const position = scanner.position();
      node.alignment = checkAlignment(scanner.unsigned(), position);
    } else if (scanner.acceptKeyword('comdat')) {
      if (scanner.peek() === Char.OpenParen) scanner.skipGroup(Char.OpenParen);
    } else if (SANITIZER_WORDS.includes(scanner.keyword().text)) scanner.skipKeyword();
    else return false;
    return true;
  }

  /** A personality or a collector matters only to instructions and intrinsics that are not supported. */
  private functionProperty(): boolean {
    const { scanner } = this;
    const { text } = scanner.keyword();
    if (text === 'prefix' || text === 'prologue') throw unsupported(`${text} data`, scanner.position());
    if (scanner.acceptKeyword('gc')) scanner.string();
    else if (scanner.acceptKeyword('personality')) this.context.constants.typed();
    else return false;
    return true;
  }
}
