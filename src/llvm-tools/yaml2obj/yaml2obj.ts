/** `yaml2obj` for ELF. */
import { YamlDocument, YamlError } from '../../object/yaml/document.js';
import { YamlNode } from './node.js';
import { writeDescribedElf } from './write.js';

export const DEFAULT_MAX_SIZE = 10 * 2 ** 20;

export interface Yaml2objOptions {
  /** Which document of the text, from 1. */
  readonly document?: number;
  /** The values of `[[NAME]]` and `[[NAME=default]]`. */
  readonly macros?: ReadonlyMap<string, string>;
  /** In bytes. */
  readonly maxSize?: number;
}

const isBlank = (line: string): boolean => /^\s*(#|$)/.test(line);

/** Test files hold other text between their documents. It becomes empty lines, so that places stay right. */
function chooseDocument(text: string, number: number): string {
  const lines = text.split('\n');
  const first = lines.findIndex((line) => !isBlank(line));
  const starts = [...lines.keys()].filter((index) => index === first || /^---(\s|$)/.test(lines[index]));
  const start = starts[number - 1];
  if (start === undefined) throw new YamlError(`cannot find document ${number}: there are ${starts.length}`, 0, 0);
  const chosen = lines.slice(start, starts[number]);
  const opening = chosen.filter((line) => !isBlank(line)).slice(0, 2);
  if (!/^(---)?\s*!ELF(\s|$)/.test(opening.join('\n')))
    throw new YamlError('expected a document tagged !ELF', start, 0);
  return '\n'.repeat(start) + chosen.join('\n');
}

/** Throws a `YamlError`. */
export function yaml2obj(
  text: string,
  { document = 1, macros, maxSize = DEFAULT_MAX_SIZE }: Yaml2objOptions = {},
): Uint8Array {
  const expanded = text.replace(
    /\[\[([^[\]=\n]+)(?:=([^[\]\n]*))?\]\]/g,
    (whole, name: string, fallback: string | undefined) => macros?.get(name) ?? fallback ?? whole,
  );
  const parsed = new YamlDocument(chooseDocument(expanded, document), (scalar) => scalar);
  return writeDescribedElf(new YamlNode(parsed), maxSize);
}
