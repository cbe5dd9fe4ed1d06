/** The first pass over a module's text. It skips the bodies of functions and the nodes of metadata. */
import { Char } from '../../core/text/chars.js';
import { hasPrefix } from '../../core/text/text.js';
import { checkGlobals } from '../build/globals.js';
import type { Module, ModuleAssembly } from '../module.js';
import { Context } from './context.js';
import { skipUseListOrder } from './function/body.js';
import { GlobalParser } from './globals.js';
import { placeInText } from './place.js';
import { END, IrScanner } from './tokens/scanner.js';

const BYTE_ORDER_MARK = '\xef\xbb\xbf';

/** `$name = comdat any`. The linkage of a comdat's members says all that linking needs. */
function skipComdat(scanner: IrScanner): void {
  scanner.pos++;
  scanner.nameHere();
  scanner.expect(Char.Equals);
  scanner.expectKeyword('comdat');
  scanner.keyword();
  if (!/^(any|exactmatch|largest|nodeduplicate|samesize)$/.test(scanner.keywordText())) {
    throw scanner.expected("a comdat's kind, such as 'any'");
  }
  scanner.skipKeyword();
}

/** `^0 = module: (…)`, which is an entry of a ThinLTO summary. */
function skipSummary(scanner: IrScanner): void {
  scanner.pos++;
  scanner.unsigned();
  scanner.expect(Char.Equals);
  scanner.keyword();
  scanner.skipKeyword();
  scanner.expect(Char.Colon);
  if (scanner.peek() === Char.OpenParen) scanner.skipGroup(Char.OpenParen);
  else scanner.unsigned();
}

function assignedString(scanner: IrScanner): string {
  scanner.expect(Char.Equals);
  return scanner.string();
}

export function readText(name: string, bytes: Uint8Array, base: number): Module {
  const scanner = new IrScanner(bytes, base);
  const context = new Context(scanner);
  const globals = new GlobalParser(context);
  let triple: string | undefined;
  const assembly: ModuleAssembly[] = [];
  if (hasPrefix(bytes, BYTE_ORDER_MARK)) scanner.pos = BYTE_ORDER_MARK.length;
  for (let char = scanner.peek(); char !== END || scanner.pos < scanner.end; char = scanner.peek()) {
    if (char === Char.Bang) context.metadata.definition();
    else if (char === Char.At) globals.variableOrAlias();
    else if (char === Char.Percent) context.types.definition();
    else if (char === Char.Dollar) skipComdat(scanner);
    else if (char === Char.Caret) skipSummary(scanner);
    else if (scanner.acceptKeyword('define')) globals.function(true);
    else if (scanner.acceptKeyword('declare')) globals.function(false);
    else if (scanner.acceptKeyword('attributes')) context.attributes.group();
    else if (scanner.acceptKeyword('source_filename')) assignedString(scanner);
    else if (scanner.acceptKeyword('target')) {
      if (scanner.acceptKeyword('triple')) triple = assignedString(scanner) || undefined;
      else if (scanner.acceptKeyword('datalayout')) assignedString(scanner);
      else throw scanner.expected("'triple' or 'datalayout'");
    } else if (scanner.acceptKeyword('module')) {
      scanner.expectKeyword('asm');
      assembly.push({ position: scanner.position(), text: `${scanner.string()}\n` });
    } else if (scanner.acceptKeyword('uselistorder') || scanner.acceptKeyword('uselistorder_bb')) {
      skipUseListOrder(scanner);
    } else throw scanner.expected("a global, a type, metadata, 'define' or 'declare'");
  }
  context.types.finish();
  context.globals.finish();
  globals.finish();
  checkGlobals(context.globals.nodes, context.table);
  let namedMetadata: Module['namedMetadata'] | undefined;
  return {
    name,
    triple,
    assembly,
    globals: context.globals.globals,
    get namedMetadata() {
      namedMetadata ??= context.metadata.readNamed();
      return namedMetadata;
    },
    placeOf: (position) =>
      position >= base && position <= base + scanner.end
        ? placeInText(name, scanner.bytes.subarray(0, scanner.end), position - base)
        : undefined,
  };
}
