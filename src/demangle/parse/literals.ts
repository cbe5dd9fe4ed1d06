/** `<expr-primary>`: literals, and the names of entities used as values. */
import { refuse } from '../limits.js';
import type { Node } from '../tree.js';
import { innerEncoding } from './encodings.js';
import { floatLiteral } from './floats.js';
import type { Parser } from './parser.js';
import { closureTypeName } from './templates.js';
import { type } from './types.js';

export function exprPrimary(parser: Parser): Node {
  parser.expect('L');
  const first = parser.peek();
  if (first === '_' || first === 'Z') return externalName(parser);
  const value = literal(parser, first);
  parser.expect('E');
  return value;
}

function externalName(parser: Parser): Node {
  // Old versions of GCC left out the underscore.
  parser.accept('_');
  parser.expect('Z');
  parser.enter();
  const entity = innerEncoding(parser);
  parser.leave();
  return entity;
}

function literal(parser: Parser, first: string): Node {
  switch (first) {
    case 'b':
      return parser.acceptCode('b0') ? 'false' : parser.acceptCode('b1') ? 'true' : refuse();
    case 'f':
    case 'd':
    case 'e':
      return floatLiteral(parser);
    case 'A':
      return { kind: 'string-literal', type: type(parser) };
    case 'U':
      return { kind: 'lambda', closure: closureTypeName(parser) };
    case 'D':
      if (parser.acceptCode('Dn0') || parser.acceptCode('Dn')) return 'nullptr';
      // These are the character types and `_BitInt`. The bits of a 16-bit float must not be shown as an integer.
      return /[isuBU]/.test(parser.peek(1)) ? integerLiteral(parser) : refuse();
    case 'T':
      // A value of a dependent type is mangled as a conversion.
      return refuse();
    default:
      return integerLiteral(parser);
  }
}

function integerLiteral(parser: Parser): Node {
  return { kind: 'integer-literal', type: type(parser), value: parser.number() };
}
