import { Char } from '../../core/chars.js';
import { call } from '../build/control.js';
import { isDebugIntrinsic, isIntrinsic } from '../build/globals.js';
import { quote, quoteType } from '../build/messages.js';
import { metadataValue } from '../build/metadata.js';
import { FLAT_POINTER, METADATA } from '../build/type-table.js';
import { type Attributes, type InlineAssembly, type Instruction, IrError, type Value } from '../module.js';
import type { Type } from '../types.js';
import type { FunctionAttributes } from './attributes.js';
import type { Context } from './context.js';
import { notDefined } from './global-names.js';
import type { OperandParser } from './operands.js';
import type { IrScanner } from './scanner.js';
import { acceptEllipsis } from './types.js';

function parseAssembly(scanner: IrScanner): InlineAssembly {
  const hasSideEffects = scanner.acceptKeyword('sideeffect');
  for (const word of ['alignstack', 'inteldialect', 'unwind']) scanner.acceptKeyword(word);
  const text = scanner.string();
  scanner.expect(Char.Comma);
  return { kind: 'assembly', type: FLAT_POINTER, text, constraints: scanner.string(), hasSideEffects };
}

/** The callee, or only its name if it is an intrinsic that is not declared, or one that is dropped. */
function parseCallee({ scanner, globals }: Context, parser: OperandParser, type: Type): Value | string {
  if (scanner.peek() !== Char.At) return scanner.acceptKeyword('asm') ? parseAssembly(scanner) : parser.value(type);
  const position = scanner.position();
  const node = globals.find();
  const name = node ? node.name : scanner.wordText();
  if (!node && !isIntrinsic(name)) throw notDefined(name, position);
  if (node && node.type !== type) {
    throw new IrError(
      `${quote(`@${name}`)} has type ${quoteType(node.type)}, but is called as ${quoteType(type)}`,
      position,
    );
  }
  return node && !isDebugIntrinsic(name) ? node.asGlobal() : name;
}

/** Operand bundles tell the optimiser things that the code does not depend on, so they are checked and dropped. */
function skipBundles(scanner: IrScanner, parser: OperandParser): void {
  do {
    scanner.string();
    scanner.expect(Char.OpenParen);
    if (scanner.keyword().type === METADATA) {
      scanner.pos--;
      scanner.skipGroup(Char.OpenParen);
    } else if (!scanner.accept(Char.CloseParen)) {
      do parser.typed();
      while (scanner.accept(Char.Comma));
      scanner.expect(Char.CloseParen);
    }
  } while (scanner.accept(Char.Comma));
  scanner.expect(Char.CloseBracket);
}

/** What follows `call` and its flags. A call of a debug intrinsic gives nothing. */
export function parseCall(context: Context, parser: OperandParser, position: number): Instruction | undefined {
  const { scanner, table, types } = context;
  const convention = context.attributes.convention();
  const resultAttributes = context.attributes.ofValue();
  const pointer = table.pointer(types.addressSpace() ?? 0, position);
  const written = types.type();
  const callee = parseCallee(context, parser, pointer);
  const isDropped = typeof callee === 'string' && isDebugIntrinsic(callee);
  const values: Value[] = [];
  const parameters: Type[] = [];
  const argumentAttributes: Attributes[] = [];
  if (isDropped) scanner.skipGroup(Char.OpenParen);
  else {
    scanner.expect(Char.OpenParen);
    if (scanner.peek() !== Char.CloseParen) {
      do {
        if (acceptEllipsis(scanner)) throw scanner.error("passing on the arguments of '...' is not supported");
        const type = types.type();
        parameters.push(type);
        argumentAttributes.push(context.attributes.ofValue());
        values.push(type === METADATA ? metadataValue(context.metadata.operand()) : parser.value(type));
      } while (scanner.accept(Char.Comma));
    }
    scanner.expect(Char.CloseParen);
  }
  const own: FunctionAttributes = { own: undefined, groups: [] };
  context.attributes.ofFunction(own);
  if (scanner.accept(Char.OpenBracket)) skipBundles(scanner, parser);
  if (isDropped) return undefined;
  const type = written.kind === 'function' ? written : table.function(written, parameters, false, position);
  values.unshift(typeof callee === 'string' ? context.globals.impliedIntrinsic(callee, type, position) : callee);
  const attributes = context.attributes.resolve(own);
  return call(table, values, { type, convention, attributes, resultAttributes, argumentAttributes }, position);
}
