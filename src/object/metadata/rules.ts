/** The vocabulary in which the metadata of each ABI is described. */
import { readable } from '../../core/text/text.js';
import type { MsgpackMap, MsgpackValue } from '../../msgpack/value.js';
import type { Path, YamlDocument } from '../yaml/document.js';

/** Told of each fault, with the place to show. */
export type Report = (path: Path, message: string) => void;

/** Checks the value at `path`, and returns it in its canonical form. It leaves `path` as it found it. */
export type Rule = (value: MsgpackValue, path: MsgpackValue[], report: Report) => MsgpackValue;

export interface Entry {
  readonly rule: Rule;
  readonly required?: boolean;
}

export const required = (rule: Rule): Entry => ({ rule, required: true });
export const optional = (rule: Rule): Entry => ({ rule });

/** How a message names the value at `path`. */
export function subject(path: Path): string {
  if (path.length === 0) return 'the metadata';
  const last = path[path.length - 1];
  return typeof last === 'string' ? `'${readable(last)}'` : `item ${Number(last) + 1} of ${subject(path.slice(0, -1))}`;
}

/** `convert` gives undefined for a value that is not what `expected` describes. */
export function scalar(expected: string, convert: (value: MsgpackValue) => MsgpackValue | undefined): Rule {
  return (value, path, report) => {
    const converted = convert(value);
    if (converted === undefined) report(path, `${subject(path)} must be ${expected}`);
    return converted ?? value;
  };
}

export const oneOf = (...names: string[]): Rule =>
  scalar(`one of ${names.join(', ')}`, (value) =>
    typeof value === 'string' && names.includes(value) ? value : undefined,
  );

export function descend(
  rule: Rule,
  value: MsgpackValue,
  path: MsgpackValue[],
  step: MsgpackValue,
  report: Report,
): MsgpackValue {
  path.push(step);
  const result = rule(value, path, report);
  path.pop();
  return result;
}

export function list(item: Rule, length?: number): Rule {
  return (value, path, report) => {
    if (Array.isArray(value) && value.length === (length ?? value.length)) {
      return value.map((each, index) => descend(item, each, path, index, report));
    }
    report(path, `${subject(path)} must be a list${length === undefined ? '' : ` of ${length} items`}`);
    return value;
  };
}

/** A mapping that may also hold keys of which `entries` knows nothing. */
export function record(entries: Readonly<Record<string, Entry>>): Rule {
  const known = Object.entries(entries);
  return (value, path, report) => {
    if (!(value instanceof Map)) {
      report(path, `${subject(path)} must be a mapping`);
      return value;
    }
    for (const [key, entry] of known) {
      const member = value.get(key);
      if (member !== undefined) value.set(key, descend(entry.rule, member, path, key, report));
      else if (entry.required) report(path, `${subject(path)} lacks the required key '${key}'`);
    }
    return value;
  };
}

/** Applies the rule of a whole document, which must yield a mapping. Throws a `YamlError` at the first fault. */
export function conform(document: YamlDocument, rule: Rule): MsgpackMap {
  const root = rule(document.root, [], (path, message) => {
    throw document.errorAt(path, message);
  });
  if (!(root instanceof Map)) throw document.errorAt([], 'the metadata must be a mapping');
  return root;
}
