/** `<mangled-name>`, `<encoding>` and `<special-name>`. */
import { refuse } from '../limits.js';
import { is, type MemberName, type Node } from '../tree.js';
import { entityName, moduleName, plainName } from './names.js';
import { Parser } from './parser.js';
import { requiresClause, templateArg } from './templates.js';
import { type } from './types.js';

/**
 * An encoding has no end marker of its own, so the production that contains it says what follows it: `E` within
 * another name, and otherwise the end of the symbol or the `.` that starts a vendor's suffix.
 */
type Follower = 'E' | '.';

export function mangledName(text: string): Node {
  const parser = new Parser(text);
  parser.skip('_Z'.length);
  const root = encoding(parser, '.');
  if (!isAt(parser, '.')) refuse();
  return parser.peek() === '' ? root : { kind: 'suffixed-name', encoding: root, suffix: parser.takeRest() };
}

/** An encoding within another name, and the `E` after it. Its template parameters are its own. */
export function innerEncoding(parser: Parser): Node {
  const inner = parser.inScope(parser.emptyScope(), () => encoding(parser, 'E'));
  parser.expect('E');
  return inner;
}

function isAt(parser: Parser, follower: Follower): boolean {
  const next = parser.peek();
  return next === follower || next === '';
}

function encoding(parser: Parser, follower: Follower): Node {
  const first = parser.peek();
  if (first === 'T' || first === 'G') return specialName(parser, follower);
  const name = entityName(parser);
  if (isAt(parser, follower)) return name;

  const enableIf = parser.peek() === 'U' && parser.acceptCode('Ua9enable_ifI') ? parser.repeat(templateArg) : undefined;
  const result = encodesResult(name) ? type(parser) : undefined;
  const parameters: Node[] = [];
  if (!parser.accept('v')) {
    do parameters.push(type(parser));
    while (!isAt(parser, follower) && parser.peek() !== 'Q');
  }
  const constraint = requiresClause(parser);
  return { kind: 'function', name, result, parameters, member: memberName(name), enableIf, constraint };
}

/** The result type is mangled for function templates, other than constructors, destructors and conversions. */
function encodesResult(name: Node): boolean {
  if (typeof name === 'string') return false;
  if (name.kind === 'template-id') return hasResult(name.template);
  if (name.kind === 'member-name') return encodesResult(name.name);
  return name.kind === 'local-name' && encodesResult(name.entity);
}

function hasResult(name: Node): boolean {
  let last = name;
  while (typeof last !== 'string' && 'name' in last) last = last.name;
  return !is(last, 'ctor-dtor-name') && !is(last, 'conversion-name');
}

function memberName(name: Node): MemberName | undefined {
  if (is(name, 'local-name')) return memberName(name.entity);
  return is(name, 'member-name') ? name : undefined;
}

function specialName(parser: Parser, follower: Follower): Node {
  const special = (description: string, subject: Node): Node => ({ kind: 'special-name', description, subject });
  const thunk = (sort: string): Node => {
    parser.enter();
    const target = encoding(parser, follower);
    parser.leave();
    return special(`${sort} thunk to`, target);
  };
  switch (parser.take(2)) {
    case 'TV':
      return special('vtable for', type(parser));
    case 'TT':
      return special('VTT for', type(parser));
    case 'TI':
      return special('typeinfo for', type(parser));
    case 'TS':
      return special('typeinfo name for', type(parser));
    case 'Th':
      callOffset(parser, 'h');
      return thunk('non-virtual');
    case 'Tv':
      callOffset(parser, 'v');
      return thunk('virtual');
    case 'Tc':
      callOffset(parser, parser.take(1));
      callOffset(parser, parser.take(1));
      return thunk('covariant return');
    case 'GV':
      return special('guard variable for', plainName(parser));
    case 'GR': {
      const object = plainName(parser);
      // Older compilers did not number the temporaries.
      if (!isAt(parser, follower)) parser.index(36);
      return special('reference temporary for', object);
    }
    case 'GI':
      return special('initializer for module', moduleName(parser, undefined) ?? refuse());
    case 'TH':
      return special('thread-local initialization routine for', plainName(parser));
    case 'TW':
      return special('thread-local wrapper routine for', plainName(parser));
    case 'TA':
      return special('template parameter object for', templateArg(parser));
    case 'TC': {
      const derived = type(parser);
      offset(parser);
      return { kind: 'construction-vtable', derived, base: type(parser) };
    }
    default:
      return refuse();
  }
}

/** The rest of a `<call-offset>` that starts with `letter`. Offsets are not shown. */
function callOffset(parser: Parser, letter: string): void {
  if (letter !== 'h' && letter !== 'v') refuse();
  offset(parser);
  if (letter === 'v') offset(parser);
}

function offset(parser: Parser): void {
  parser.number();
  parser.expect('_');
}
