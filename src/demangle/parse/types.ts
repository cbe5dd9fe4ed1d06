/** `<type>`. */
import { refuse } from '../limits.js';
import { is, type Node } from '../tree.js';
import { FIXED_POINT_SIZES, oneLetterType, TWO_LETTER_TYPES } from './builtin-types.js';
import { expression } from './expressions.js';
import { nameInModule, plainName } from './names.js';
import type { Parser } from './parser.js';
import { isDigit } from './scanner.js';
import { substitution } from './substitutions.js';
import { optionalTemplateId, templateArg, templateId, templateParam } from './templates.js';

const CLASS_KEYS: Readonly<Record<string, string>> = { s: 'struct', u: 'union', e: 'enum' };

export function type(parser: Parser): Node {
  const builtin = oneLetterType(parser.peekCharacterCode());
  if (builtin !== undefined) {
    parser.skip(1);
    return builtin;
  }
  parser.enter();
  const first = parser.peek();
  let result: Node;
  // These two are the only starts of a type that may not be a new candidate for substitution.
  if (first === 'S' && parser.peek(1) !== 't') result = substitutedType(parser);
  else if (first === 'D') result = builtinD(parser) ?? parser.substitutable(compoundD(parser));
  else result = parser.substitutable(compoundType(parser, first));
  parser.leave();
  return result;
}

function compoundType(parser: Parser, first: string): Node {
  switch (first) {
    case 'P':
      parser.skip(1);
      return { kind: 'pointer-type', type: type(parser) };
    case 'T':
      return parameterOrElaboratedType(parser);
    case 'K':
    case 'V':
    case 'r':
    case 'U':
      return qualifiedType(parser);
    case 'R':
    case 'O':
      parser.skip(1);
      return { kind: 'reference-type', type: type(parser), rvalue: first === 'O' };
    case 'C':
    case 'G':
      parser.skip(1);
      return { kind: 'domain-type', type: type(parser), domain: first === 'C' ? 'complex' : 'imaginary' };
    case 'F':
      return functionType(parser, '');
    case 'A':
      return arrayType(parser);
    case 'M':
      parser.skip(1);
      return { kind: 'pointer-to-member-type', owner: type(parser), type: type(parser) };
    case 'u':
      return vendorType(parser);
    default:
      return plainName(parser);
  }
}

/** In `cv T_ I i E`, the arguments are those of the conversion function and not of `T_`. In a list they can't be. */
function hasOwnArguments(parser: Parser): boolean {
  return parser.peek() === 'I' && parser.scope.within !== 'conversion-type';
}

function substitutedType(parser: Parser): Node {
  const repeated = substitution(parser);
  if (is(repeated, 'module-name')) return parser.substitutable(nameInModule(parser, repeated));
  return hasOwnArguments(parser) ? parser.substitutable(templateId(parser, repeated)) : repeated;
}

function parameterOrElaboratedType(parser: Parser): Node {
  if (parser.peek(1) >= 'a') {
    const key = CLASS_KEYS[parser.take(2)[1]] ?? refuse();
    return { kind: 'elaborated-type', key, name: plainName(parser) };
  }
  const parameter = templateParam(parser);
  return hasOwnArguments(parser) ? templateId(parser, parser.substitutable(parameter)) : parameter;
}

export function cvQualifiers(parser: Parser): string {
  const isRestrict = parser.accept('r');
  const isVolatile = parser.accept('V');
  const isConst = parser.accept('K');
  return (isConst ? ' const' : '') + (isVolatile ? ' volatile' : '') + (isRestrict ? ' restrict' : '');
}

export function refQualifier(parser: Parser): string {
  if (parser.accept('R')) return ' &';
  return parser.accept('O') ? ' &&' : '';
}

/** The type with all its qualifiers is one candidate for substitution, and the type with none is another. */
function qualifiedType(parser: Parser): Node {
  if (parser.accept('U')) return extendedQualifiedType(parser);
  const qualifiers = cvQualifiers(parser);
  if (qualifiers === '') return type(parser);
  if (startsFunctionType(parser)) return functionType(parser, qualifiers);
  return { kind: 'qualified-type', type: type(parser), qualifiers };
}

function extendedQualifiedType(parser: Parser): Node {
  parser.enter();
  const qualifier = optionalTemplateId(parser, parser.sourceName());
  const qualified = qualifiedType(parser);
  parser.leave();
  return { kind: 'extended-qualified-type', type: qualified, qualifier };
}

function startsFunctionType(parser: Parser): boolean {
  const first = parser.peek();
  return first === 'F' || (first === 'D' && /[oOwx]/.test(parser.peek(1)));
}

function functionType(parser: Parser, cv: string): Node {
  const exceptions = exceptionSpec(parser);
  // Neither `transaction_safe` nor `extern "C"` is shown.
  parser.acceptCode('Dx');
  parser.expect('F');
  parser.accept('Y');
  const outer = parser.startList();
  const result = type(parser);
  const parameters: Node[] = [];
  // `R` and `O` also start reference types, but no type starts with `E`.
  while (!/^[RO]?E/.test(parser.peekPair())) {
    if (!parser.accept('v')) parameters.push(type(parser));
  }
  const qualifiers = cv + refQualifier(parser);
  parser.expect('E');
  parser.scope = outer;
  return { kind: 'function-type', result, parameters, qualifiers, exceptions };
}

function exceptionSpec(parser: Parser): Node | undefined {
  if (parser.acceptCode('Do')) return 'noexcept';
  if (parser.acceptCode('Dw'))
    return { kind: 'call', callee: 'throw', args: parser.repeat(type), parenthesized: false };
  if (!parser.acceptCode('DO')) return undefined;
  const condition = expression(parser);
  parser.expect('E');
  return { kind: 'call', callee: 'noexcept', args: [condition], parenthesized: false };
}

/** The size of an array, a vector or a `_BitInt`, which may be empty, and the `_` after it. */
function extent(parser: Parser): Node {
  const first = parser.peek();
  const size = first === '_' || isDigit(first) ? parser.digits() : expression(parser);
  parser.expect('_');
  return size;
}

function arrayType(parser: Parser): Node {
  parser.expect('A');
  return { kind: 'array-type', bound: extent(parser), type: type(parser) };
}

/** Clang mangles a type trait such as `__decay(T)` as a vendor's type with arguments. */
function vendorType(parser: Parser): Node {
  parser.expect('u');
  const keyword = parser.sourceName();
  if (!parser.accept('I')) return keyword;
  return { kind: 'computed-type', keyword, operand: { kind: 'argument-pack', args: parser.repeat(templateArg) } };
}

export function decltype(parser: Parser): Node {
  if (!parser.acceptCode('DT') && !parser.acceptCode('Dt')) refuse();
  const operand = expression(parser);
  parser.expect('E');
  return { kind: 'computed-type', keyword: 'decltype', operand };
}

/** A type that starts with `D` and is no candidate for substitution, if one follows. */
function builtinD(parser: Parser): Node | undefined {
  const code = parser.peekPair();
  switch (code) {
    case 'DF': {
      if (parser.acceptCode('DF16b')) return 'std::bfloat16_t';
      parser.skip(2);
      const bits = parser.digits() || refuse();
      parser.expect('_');
      return `_Float${bits}`;
    }
    case 'DS':
    case 'DA':
    case 'DR':
      return fixedPointType(parser);
    case 'Dk':
    case 'DK': {
      parser.skip(2);
      const placeholder = code === 'Dk' ? 'auto' : 'decltype(auto)';
      return { kind: 'constrained-placeholder', constraint: plainName(parser), placeholder };
    }
    default: {
      const builtin = TWO_LETTER_TYPES.get(code);
      if (builtin !== undefined) parser.skip(2);
      return builtin;
    }
  }
}

function fixedPointType(parser: Parser): string {
  const saturation = parser.acceptCode('DS') ? '_Sat ' : '';
  const family = parser.acceptCode('DA') ? '_Accum' : parser.acceptCode('DR') ? '_Fract' : refuse();
  return saturation + (FIXED_POINT_SIZES.get(parser.take(1)) ?? refuse()) + family;
}

/** The other types that start with `D`. */
function compoundD(parser: Parser): Node {
  if (startsFunctionType(parser)) return functionType(parser, '');
  if (parser.acceptCode('Dp')) return { kind: 'pack-expansion', pattern: type(parser) };
  if (parser.acceptCode('Dv')) {
    const size = extent(parser);
    return { kind: 'vector-type', type: parser.accept('p') ? 'pixel' : type(parser), size };
  }
  const keyword = parser.acceptCode('DB') ? '_BitInt' : parser.acceptCode('DU') ? 'unsigned _BitInt' : undefined;
  return keyword ? { kind: 'computed-type', keyword, operand: extent(parser) || refuse() } : decltype(parser);
}
