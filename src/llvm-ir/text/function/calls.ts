import { Char } from '../../../core/text/chars.js';
import { isDebugIntrinsic, isIntrinsic } from '../../build/globals.js';
import { call } from '../../build/instructions/control.js';
import { quote, quoteType } from '../../build/messages.js';
import { metadataValue } from '../../build/metadata.js';
import { FLAT_POINTER, METADATA } from '../../build/type-table.js';
import {
  type Attributes,
  type CallDetails,
  type Func,
  type InlineAssembly,
  type Instruction,
  IrError,
  type Value,
} from '../../module.js';
import type { FunctionType, Type } from '../../types.js';
import type { Context } from '../context.js';
import { notDefined } from '../global-names.js';
import type { IrScanner } from '../tokens/scanner.js';
import { acceptEllipsis } from '../types.js';
import type { OperandParser } from './operands.js';

export class CallParser {
  private readonly scanner: IrScanner;
  /** The operands of the call in hand, and its arguments' attributes. A copy takes no more room than it needs. */
  private readonly values: Value[] = [];
  private readonly attributes: Attributes[] = [];
  private count = 0;
  /** By callee, the details of its last call, which the next one usually shares. */
  private readonly lastDetails = new Map<Value, CallDetails>();

  constructor(
    private readonly context: Context,
    private readonly operands: OperandParser,
  ) {
    this.scanner = context.scanner;
  }

  /** What follows `call` and its flags. A call of a debug intrinsic gives nothing. */
  parse(position: number): Instruction | undefined {
    const { context, scanner, values } = this;
    const convention = context.attributes.convention();
    const resultAttributes = context.attributes.ofValue();
    const space = context.types.addressSpace();
    const written = context.types.type();
    const named = this.callee(space === undefined ? FLAT_POINTER : context.table.pointer(space, position));
    const isDropped = typeof named === 'string' && isDebugIntrinsic(named);
    if (isDropped) scanner.skipGroup(Char.OpenParen);
    else this.arguments();
    const attributes = context.attributes.ofCall();
    if (scanner.accept(Char.OpenBracket)) this.skipBundles();
    if (isDropped) return undefined;
    const type = written.kind === 'function' ? written : this.typeOf(written, named, position);
    const callee = this.resolve(named, type, position);
    let details = this.lastDetails.get(callee);
    if (
      details?.type !== type ||
      details.convention !== convention ||
      details.attributes !== attributes ||
      details.resultAttributes !== resultAttributes ||
      !this.hasAttributes(details.argumentAttributes)
    ) {
      const argumentAttributes = this.attributes.slice(0, this.count);
      details = { type, convention, attributes, resultAttributes, argumentAttributes };
      this.lastDetails.set(callee, details);
    }
    values[0] = callee;
    return call(context.table, values.slice(0, this.count + 1), details, position);
  }

  /** The callee, or only its name if it is an intrinsic that is new or is dropped. */
  private callee(type: Type): Value | string {
    const { scanner } = this;
    if (scanner.peek() !== Char.At) return scanner.acceptKeyword('asm') ? this.assembly() : this.operands.value(type);
    const position = scanner.position();
    const node = this.context.globals.findCallee();
    const name = node ? node.name : scanner.wordText();
    if (!node && !isIntrinsic(name)) throw notDefined(name, position);
    if (node && node.type !== type) {
      const message = `${quote(`@${name}`)} has type ${quoteType(node.type)}, but is called as ${quoteType(type)}`;
      throw new IrError(message, position);
    }
    return node && !isDebugIntrinsic(name) ? node.asGlobal() : name;
  }

  /** An intrinsic that is not declared has the type of its call. */
  private resolve(named: Value | string, type: FunctionType, position: number): Value {
    const { globals } = this.context;
    if (typeof named === 'string') return globals.impliedIntrinsic(named, type, position);
    const isOverloaded = named.kind === 'function' && named.valueType !== type && globals.isImplied(named.name);
    return isOverloaded ? globals.impliedIntrinsic(named.name, type, position) : named;
  }

  private assembly(): InlineAssembly {
    const { scanner } = this;
    const hasSideEffects = scanner.acceptKeyword('sideeffect');
    for (const word of ['alignstack', 'inteldialect', 'unwind']) scanner.acceptKeyword(word);
    const text = scanner.string();
    scanner.expect(Char.Comma);
    return { kind: 'assembly', type: FLAT_POINTER, text, constraints: scanner.string(), hasSideEffects };
  }

  private argument(type: Type): Value {
    return type === METADATA ? metadataValue(this.context.metadata.operand()) : this.operands.value(type);
  }

  private arguments(): void {
    const { scanner, context } = this;
    this.count = 0;
    scanner.expect(Char.OpenParen);
    if (scanner.accept(Char.CloseParen)) return;
    do {
      if (acceptEllipsis(scanner)) throw scanner.error("passing on the arguments of '...' is not supported");
      const type = context.types.type();
      this.attributes[this.count] = context.attributes.ofValue();
      this.values[++this.count] = this.argument(type);
    } while (scanner.accept(Char.Comma));
    scanner.expect(Char.CloseParen);
  }

  /** Operand bundles tell the optimiser things that the code does not depend on, so they are checked and dropped. */
  private skipBundles(): void {
    const { scanner } = this;
    do {
      scanner.string();
      scanner.expect(Char.OpenParen);
      if (scanner.accept(Char.CloseParen)) continue;
      do this.argument(this.context.types.type());
      while (scanner.accept(Char.Comma));
      scanner.expect(Char.CloseParen);
    } while (scanner.accept(Char.Comma));
    scanner.expect(Char.CloseBracket);
  }

  /** The type of a call that states only its result. */
  private typeOf(result: Type, callee: Value | string, position: number): FunctionType {
    if (typeof callee !== 'string' && callee.kind === 'function' && this.fits(callee, result)) return callee.valueType;
    const parameters = this.values.slice(1, this.count + 1).map(({ type }) => type);
    return this.context.table.function(result, parameters, false, position);
  }

  private fits({ valueType }: Func, result: Type): boolean {
    const { parameters } = valueType;
    if (valueType.result !== result || valueType.isVariadic || parameters.length !== this.count) return false;
    for (let i = 0; i < parameters.length; i++) if (parameters[i] !== this.values[i + 1].type) return false;
    return true;
  }

  private hasAttributes(list: readonly Attributes[]): boolean {
    if (list.length !== this.count) return false;
    for (let i = 0; i < list.length; i++) if (list[i] !== this.attributes[i]) return false;
    return true;
  }
}
