import { EVENT_ID, type Event, getScalarValue, parseEvents, type ScalarEvent, YAMLException } from 'js-yaml';
import { InputError } from '../../core/errors.js';
import { byteString, readable, utf8Bytes } from '../../core/text.js';
import { MAX_DEPTH, type MsgpackMap, type MsgpackValue, type Scalar } from '../../msgpack/value.js';
import { standardYaml } from './dialect.js';
import { typeScalar } from './scalars.js';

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

/** Gives a scalar its type, or undefined where its tag does not suit it. */
type Typing = (text: string, tag: string) => Scalar | undefined;

const NOT_ASCII = /[^\0-\x7f]/;

function startOf(event: Event): number {
  if (event.type === EVENT_ID.SCALAR) return event.valueStart;
  return event.type === EVENT_ID.SEQUENCE || event.type === EVENT_ID.MAPPING ? event.start : 0;
}

/** The first document of a YAML text. Places are not stored: `errorAt` finds one when it is needed. */
export class YamlDocument {
  readonly root: MsgpackValue;
  private readonly events: Event[];
  private readonly text: string;
  /** The index of the next event. The first one opens the document. */
  private next = 1;

  constructor(
    private readonly source: string,
    private readonly typing: Typing = typeScalar,
  ) {
    this.text = standardYaml(source);
    try {
      this.events = parseEvents(this.text, { maxDepth: MAX_DEPTH });
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      throw this.error(error.reason, error.mark?.position ?? 0);
    }
    this.root = this.events.length === 0 ? [] : this.node();
  }

  /** An error that points at the last key or item of `path`. */
  errorAt(path: Path, message: string): YamlError {
    const { events } = this;
    this.next = 1;
    let place = events.length === 0 ? 0 : startOf(events[1]);
    for (const step of path) {
      const isMapping = events[this.next++].type === EVENT_ID.MAPPING;
      for (let index = 0; ; index++) {
        place = startOf(events[this.next]);
        if ((isMapping ? this.key() : index) === step) break;
        this.node();
      }
    }
    return this.error(message, place);
  }

  private node(): MsgpackValue {
    const event = this.events[this.next++];
    if (event.type === EVENT_ID.SCALAR) return this.scalar(event);
    if (event.type === EVENT_ID.MAPPING) return this.mapping();
    if (event.type === EVENT_ID.ALIAS) throw this.error('YAML aliases are not supported', event.anchorStart - 1);
    const items: MsgpackValue[] = [];
    while (!this.acceptEnd()) items.push(this.node());
    return items;
  }

  private mapping(): MsgpackMap {
    const map: MsgpackMap = new Map();
    while (!this.acceptEnd()) {
      const start = startOf(this.events[this.next]);
      const key = this.key();
      if (map.has(key)) throw this.error(`the key '${readable(String(key))}' is given twice`, start);
      map.set(key, this.node());
    }
    return map;
  }

  private key(): Scalar {
    const event = this.events[this.next++];
    if (event.type !== EVENT_ID.SCALAR) throw this.error('a mapping key must be a scalar', startOf(event));
    return this.typing(this.scalarText(event), '') ?? null;
  }

  private scalar(event: ScalarEvent): MsgpackValue {
    // LLVM reads a missing value as an empty list.
    if (event.valueStart < 0) return [];
    const tag = event.tagStart < 0 ? '' : this.text.slice(event.tagStart, event.tagEnd);
    const value = this.typing(this.scalarText(event), tag);
    if (value === undefined) throw this.error(`the value is not a valid ${tag}`, event.valueStart);
    return value;
  }

  private scalarText(event: ScalarEvent): string {
    const text = getScalarValue(this.text, event);
    return NOT_ASCII.test(text) ? byteString(utf8Bytes(text)) : text;
  }

  private acceptEnd(): boolean {
    if (this.events[this.next].type !== EVENT_ID.POP) return false;
    this.next++;
    return true;
  }

  private error(message: string, offset: number): YamlError {
    const lines = this.source.slice(0, Math.max(0, offset)).split('\n');
    return new YamlError(message, lines.length - 1, utf8Bytes(lines[lines.length - 1]).length);
  }
}
