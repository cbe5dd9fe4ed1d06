/** `<unresolved-name>`: a name in an expression, as it was written, since its meaning depends on a template. */
import type { Node } from '../tree.js';
import { operatorName } from './names.js';
import type { Parser } from './parser.js';
import { isDigit } from './scanner.js';
import { substitution } from './substitutions.js';
import { optionalTemplateId, templateParam } from './templates.js';
import { decltype } from './types.js';

/** `isGlobal` says that the caller has read `gs`, which stands for a leading `::`. */
export function unresolvedName(parser: Parser, isGlobal: boolean): Node {
  const rooted = (name: Node): Node => (isGlobal ? { kind: 'nested-name', prefix: '', name } : name);
  if (!parser.acceptCode('sr')) return rooted(baseUnresolvedName(parser));

  const startsWithName = isDigit(parser.peek());
  const hasLevels = startsWithName || parser.accept('N');
  let prefix = startsWithName ? rooted(simpleId(parser)) : optionalTemplateId(parser, unresolvedType(parser));
  if (hasLevels) {
    for (const name of parser.repeat(simpleId)) prefix = { kind: 'nested-name', prefix, name };
  }
  return { kind: 'nested-name', prefix, name: baseUnresolvedName(parser) };
}

function unresolvedType(parser: Parser): Node {
  const first = parser.peek();
  if (first === 'S') return substitution(parser);
  return parser.substitutable(first === 'T' ? templateParam(parser) : decltype(parser));
}

function simpleId(parser: Parser): Node {
  return optionalTemplateId(parser, parser.sourceName());
}

function baseUnresolvedName(parser: Parser): Node {
  if (isDigit(parser.peek())) return simpleId(parser);
  if (parser.acceptCode('dn')) {
    return { kind: 'destructor-name', type: isDigit(parser.peek()) ? simpleId(parser) : unresolvedType(parser) };
  }
  // Older compilers left out the `on`.
  parser.acceptCode('on');
  return optionalTemplateId(parser, operatorName(parser, false));
}
