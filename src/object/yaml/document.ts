import { InputError } from '../../core/errors.js';
import { readable, utf8ByteString, utf8Bytes } from '../../core/text/text.js';
import { MAX_DEPTH, type MsgpackMap, type MsgpackValue, type Scalar } from '../../msgpack/value.js';
import { readCommonForm } from './common-form.js';
import { standardYaml } from './dialect.js';
import { parseYamlEvents, type YamlEvent } from './events.js';
import { type Typing, typeScalar } from './scalars.js';

/** The keys and indices that lead from a document's root to one of its nodes. */
export type Path = readonly MsgpackValue[];

/** A fault at a place in YAML text. The line and the column count from 0, the column in bytes. */
export class YamlError extends InputError {
  constructor(
    message: string,
    readonly line: number,
    readonly column: number,
  ) {
    super(message);
  }
}

/** The first document of a YAML text. Places are not stored: `errorAt` finds one when it is needed. */
export class YamlDocument {
  readonly root: MsgpackValue;
  private readonly text: string;
  private events: readonly YamlEvent[] = [];
  /** The index of the next event. */
  private next = 0;

  constructor(
    private readonly source: string,
    private readonly typing: Typing = typeScalar,
  ) {
    this.text = standardYaml(source);
    this.root = readCommonForm(this.text, typing) ?? (this.rewind() ? this.node() : []);
  }

  /** An error that points at the last key or item of `path`. */
  errorAt(path: Path, message: string): YamlError {
    let place = this.rewind()?.start ?? 0;
    for (const step of path) {
      const isMapping = this.events[this.next++].kind === 'mapping';
      for (let index = 0; ; index++) {
        place = this.events[this.next].start;
        if ((isMapping ? this.key() : index) === step) break;
        this.node();
      }
    }
    return this.error(message, place);
  }

  /** Goes to the root's event, and returns it. An empty text has none. */
  private rewind(): YamlEvent | undefined {
    const parsed = this.events.length > 0 ? this.events : parseYamlEvents(this.text, MAX_DEPTH);
    if ('reason' in parsed) throw this.error(parsed.reason, parsed.offset);
    this.events = parsed;
    // The first event opens the document.
    this.next = 1;
    return parsed[1];
  }

  private node(): MsgpackValue {
    const event = this.events[this.next++];
    if (event.kind === 'scalar') return this.scalar(event);
    if (event.kind === 'mapping') return this.mapping();
    if (event.kind === 'alias') throw this.error('YAML aliases are not supported', event.start);
    const items: MsgpackValue[] = [];
    while (!this.acceptEnd()) items.push(this.node());
    return items;
  }

  private mapping(): MsgpackMap {
    const map: MsgpackMap = new Map();
    while (!this.acceptEnd()) {
      const { start } = this.events[this.next];
      const key = this.key();
      if (map.has(key)) throw this.error(`the key '${readable(String(key))}' is given twice`, start);
      map.set(key, this.node());
    }
    return map;
  }

  private key(): Scalar {
    const { kind, start, text } = this.events[this.next++];
    if (kind !== 'scalar') throw this.error('a mapping key must be a scalar', start);
    return this.typing(utf8ByteString(text), '') ?? null;
  }

  private scalar({ start, text, tag }: YamlEvent): MsgpackValue {
    // LLVM reads a missing value as an empty list.
    if (start < 0) return [];
    const value = this.typing(utf8ByteString(text), tag);
    if (value === undefined) throw this.error(`the value is not a valid ${tag}`, start);
    return value;
  }

  private acceptEnd(): boolean {
    if (this.events[this.next].kind !== 'end') return false;
    this.next++;
    return true;
  }

  private error(message: string, offset: number): YamlError {
    const lines = this.source.slice(0, Math.max(0, offset)).split('\n');
    return new YamlError(message, lines.length - 1, utf8Bytes(lines[lines.length - 1]).length);
  }
}
