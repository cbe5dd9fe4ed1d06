/** `<substitution>`: a component that came earlier in the name, or an abbreviation for one of `std`. */
import { refuse } from '../limits.js';
import type { Node, StandardName } from '../tree.js';
import { abiTags } from './names.js';
import type { Parser } from './parser.js';

function standardName(alias: string, template = alias, args = ''): StandardName {
  return { kind: 'standard-name', text: `std::${alias}`, template, args };
}

const STREAM_ARGS = '<char, std::char_traits<char>>';

const ABBREVIATIONS: ReadonlyMap<string, StandardName> = new Map([
  ['a', standardName('allocator')],
  ['b', standardName('basic_string')],
  ['s', standardName('string', 'basic_string', '<char, std::char_traits<char>, std::allocator<char>>')],
  ['i', standardName('istream', 'basic_istream', STREAM_ARGS)],
  ['o', standardName('ostream', 'basic_ostream', STREAM_ARGS)],
  ['d', standardName('iostream', 'basic_iostream', STREAM_ARGS)],
]);

export function substitution(parser: Parser): Node {
  parser.skip(1);
  if (parser.peek() < 'a') return parser.substitutions[parser.index(36)] ?? refuse();
  const abbreviation = ABBREVIATIONS.get(parser.take(1)) ?? refuse();
  return parser.peek() === 'B' ? parser.substitutable(abiTags(parser, abbreviation)) : abbreviation;
}
