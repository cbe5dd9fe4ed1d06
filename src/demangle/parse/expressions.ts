/** `<expression>`. */
import { refuse } from '../limits.js';
import { BINARY_OPERATORS, UNARY_OPERATORS } from '../operators.js';
import type { Node, Requirement } from '../tree.js';
import { exprPrimary } from './literals.js';
import { plainName } from './names.js';
import type { Parser, Rule } from './parser.js';
import { isDigit } from './scanner.js';
import { templateArg, templateParam } from './templates.js';
import { cvQualifiers, type } from './types.js';
import { unresolvedName } from './unresolved-names.js';

/** Parses what follows the two letters that start a form. `scope` is `::` after `gs`, and otherwise empty. */
type Form = (parser: Parser, scope: string) => Node;

const FORMS: ReadonlyMap<string, Form> = new Map(
  Object.entries<Form>({
    pp: increment('++'),
    mm: increment('--'),
    qu: (p) => ({ kind: 'conditional', condition: expression(p), ifTrue: expression(p), ifFalse: expression(p) }),
    ix: (p) => ({ kind: 'subscript', array: expression(p), index: expression(p) }),
    cl: call(false),
    cp: call(true),
    cv: (p) => ({ kind: 'conversion', type: type(p), args: p.accept('_') ? p.repeat(expression) : [expression(p)] }),
    tl: (p) => ({ kind: 'braced-list', type: type(p), elements: p.repeat(bracedExpression) }),
    il: (p) => ({ kind: 'braced-list', type: undefined, elements: p.repeat(bracedExpression) }),
    nw: allocation('new'),
    na: allocation('new[]'),
    dl: deallocation('delete'),
    da: deallocation('delete[]'),
    dc: namedCast('dynamic_cast'),
    sc: namedCast('static_cast'),
    cc: namedCast('const_cast'),
    rc: namedCast('reinterpret_cast'),
    ti: query('typeid', type),
    te: query('typeid', expression),
    st: query('sizeof', type),
    sz: query('sizeof', expression),
    at: query('alignof', type),
    az: query('alignof', expression),
    nx: query('noexcept', expression),
    fp: (p) => (p.accept('T') ? 'this' : functionParam(p)),
    dt: memberAccess('.'),
    pt: memberAccess('->'),
    sZ: sizeofPack,
    sP: (p) => ({ kind: 'sizeof-captured-pack', args: p.repeat(templateArg) }),
    sp: (p) => ({ kind: 'pack-expansion', pattern: expression(p) }),
    fl: (p) => fold(p, 'left', false),
    fr: (p) => fold(p, 'right', false),
    fL: (p) => (isDigit(p.peek()) ? outerFunctionParam(p) : fold(p, 'left', true)),
    fR: (p) => fold(p, 'right', true),
    tw: (p) => ({ kind: 'throw', operand: expression(p) }),
    tr: () => 'throw',
    so: subobject,
    mc: memberPointerConversion,
    rq: (p) => requiresExpression(p, []),
    rQ: (p) => requiresExpression(p, p.repeat(type, '_')),
  }),
);

export function expression(parser: Parser): Node {
  parser.enter();
  const result = anyForm(parser, parser.acceptCode('gs') ? '::' : '');
  parser.leave();
  return result;
}

function anyForm(parser: Parser, scope: string): Node {
  const first = parser.peek();
  if (first === 'L') return exprPrimary(parser);
  if (first === 'T') return templateParam(parser);
  if (parser.accept('u')) return vendorExpression(parser);

  const code = parser.peekPair();
  const form = FORMS.get(code);
  const operator = BINARY_OPERATORS.get(code);
  const symbol = UNARY_OPERATORS.get(code);
  if (form || operator || symbol) parser.skip(2);
  if (form) return form(parser, scope);
  if (operator) return { kind: 'binary', operator, left: expression(parser), right: expression(parser) };
  if (symbol) return { kind: 'prefix', symbol, operand: expression(parser) };
  return isDigit(first) || ['sr', 'on', 'dn'].includes(code) ? unresolvedName(parser, scope !== '') : refuse();
}

function increment(symbol: string): Form {
  return (parser) => ({ kind: parser.accept('_') ? 'prefix' : 'postfix', symbol, operand: expression(parser) });
}

function call(parenthesized: boolean): Form {
  return (parser) => ({ kind: 'call', callee: expression(parser), args: parser.repeat(expression), parenthesized });
}

function namedCast(keyword: string): Form {
  return (parser) => ({ kind: 'named-cast', keyword, type: type(parser), operand: expression(parser) });
}

function query(keyword: string, operand: Rule<Node>): Form {
  return (parser) => ({ kind: 'query', keyword, operand: operand(parser) });
}

function memberAccess(symbol: string): Form {
  return (parser) => ({ kind: 'member-access', symbol, object: expression(parser), member: expression(parser) });
}

function allocation(keyword: string): Form {
  return (parser, scope) => {
    const placement = parser.repeat(expression, '_');
    const allocated = type(parser);
    if (!parser.acceptCode('pi') && parser.peek() !== 'E') refuse();
    return { kind: 'new', keyword: scope + keyword, placement, type: allocated, args: parser.repeat(expression) };
  };
}

function deallocation(keyword: string): Form {
  return (parser, scope) => ({ kind: 'delete', keyword: scope + keyword, operand: expression(parser) });
}

/** The mangling drops the names of a function's parameters, so they are shown as `fp`, `fp0`, `fp1` and so on. */
function functionParam(parser: Parser): string {
  cvQualifiers(parser);
  const number = parser.digits();
  parser.expect('_');
  return `fp${number}`;
}

function outerFunctionParam(parser: Parser): string {
  parser.digits();
  parser.expect('p');
  return functionParam(parser);
}

function sizeofPack(parser: Parser): Node {
  if (parser.peek() === 'T') return { kind: 'sizeof-pack', pack: templateParam(parser) };
  return parser.peek() === 'f' ? { kind: 'sizeof-captured-pack', args: [expression(parser)] } : refuse();
}

function fold(parser: Parser, direction: 'left' | 'right', isBinary: boolean): Node {
  const { symbol } = BINARY_OPERATORS.get(parser.take(2)) ?? refuse();
  const before = isBinary && direction === 'left' ? expression(parser) : undefined;
  const pattern = expression(parser);
  const after = isBinary && direction === 'right' ? expression(parser) : undefined;
  return { kind: 'fold', direction, symbol, pattern, initial: before ?? after };
}

function bracedExpression(parser: Parser): Node {
  const code = parser.peekPair();
  if (code !== 'di' && code !== 'dx' && code !== 'dX') return expression(parser);
  parser.enter();
  parser.skip(2);
  const field = code === 'di' ? parser.sourceName() : undefined;
  const range = code === 'di' ? [] : [expression(parser)];
  if (code === 'dX') range.push(expression(parser));
  const value = bracedExpression(parser);
  parser.leave();
  return { kind: 'designated', field, range, value };
}

function vendorExpression(parser: Parser): Node {
  const callee = parser.sourceName();
  return { kind: 'call', callee, args: parser.repeat(templateArg), parenthesized: false };
}

/** `so <type> <expression> [<offset>] <union-selector>* [p] E`: part of an object, as a template argument. */
function subobject(parser: Parser): Node {
  const part = type(parser);
  const object = expression(parser);
  const offset = optionalOffset(parser);
  while (parser.accept('_')) parser.digits();
  parser.accept('p');
  parser.expect('E');
  return { kind: 'subobject', object, type: part, offset };
}

/** `mc <type> <expression> [<offset>] E`: a pointer to a member, converted to that of a base or derived class. */
function memberPointerConversion(parser: Parser): Node {
  const conversion: Node = { kind: 'conversion', type: type(parser), args: [expression(parser)] };
  optionalOffset(parser);
  parser.expect('E');
  return conversion;
}

function optionalOffset(parser: Parser): string {
  return parser.peek() === 'n' || isDigit(parser.peek()) ? parser.number() : '0';
}

function requiresExpression(parser: Parser, parameters: Node[]): Node {
  return { kind: 'requires', parameters, requirements: [requirement(parser), ...parser.repeat(requirement)] };
}

function requirement(parser: Parser): Requirement {
  if (parser.accept('T')) return { sort: 'typename', operand: type(parser) };
  if (parser.accept('Q')) return { sort: 'requires', operand: expression(parser) };
  parser.expect('X');
  const operand = expression(parser);
  const noexcept = parser.accept('N');
  return { sort: 'expression', operand, noexcept, concept: parser.accept('R') ? plainName(parser) : undefined };
}
