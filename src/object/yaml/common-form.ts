/**
 * Reads YAML in the form that compilers print and most people write: one ASCII key or item to a line, and flat
 * collections in brackets. A pattern takes each line apart, which is several times as fast as a full parser, and above
 * all in a short run. Anything else, and every mistake, is left to the full parser.
 */
import type { MsgpackMap, MsgpackValue } from '../../msgpack/value.js';
import type { Typing } from './scalars.js';

const WORD = String.raw`(?!\.\.\.)[\w.][\w.]{0,99}`;
const PLAIN = String.raw`(?!\.\.\.)-?[\w.](?:[\w.@$*+ -]*[\w.@$*+-])?`;
const QUOTED = "'[ -&(-~]*'";
const FLOW = String.raw`[[{].*[\]}]`;
/** All of a run of spaces, so that a line that fails is not tried again with fewer. */
const SPACES = ' +(?! )';
/** The indentation, a dash, a key, a tag and a value. Blank lines before it are passed over. */
const LINE = new RegExp(
  `[ \n]*\n( *(?! ))(-${SPACES})?(?:(${WORD}):(?:${SPACES}|(?=\n)))?(?:(![a-z]+)${SPACES})?(${PLAIN}|${QUOTED}|${FLOW})? *(?=\n)`,
  'y',
);
/** What stands between the commas of a collection in brackets. */
const FLOW_ENTRY = new RegExp(`^ *(?:(${WORD}): +)?(${PLAIN}|${QUOTED}) *$`);
const START = /^(?:[ \n]*\n---(?= *\n))?/;
const END = /[ \n]*(?:\n\.\.\.[ \n]*)?$/y;

/** Deeper than any metadata. */
const MAX_INDENT = 48;

/** In the place of an indentation, where there is no line to read. */
enum Stop {
  End = -1,
  Uncommon = -2,
}

class CommonFormReader {
  private offset: number;
  // The parts of the current line.
  private indent: number = Stop.End;
  private dash: string | undefined = undefined;
  private key: string | undefined = undefined;
  private tag: string | undefined = undefined;
  private value: string | undefined = undefined;

  /** `text` starts and ends with a newline. */
  constructor(
    private readonly text: string,
    private readonly typing: Typing,
  ) {
    this.offset = START.exec(text)?.[0].length ?? 0;
  }

  document(): MsgpackValue | undefined {
    this.nextLine();
    if (this.indent < 0) return undefined;
    const root = this.block();
    // A line whose indentation fits no open collection ends them all, and is left over.
    return this.indent === Stop.End ? root : undefined;
  }

  private nextLine(): void {
    if (this.indent === Stop.Uncommon) return;
    LINE.lastIndex = this.offset;
    const line = LINE.exec(this.text);
    if (line && (line[3] ?? line[5]) !== undefined && line[1].length <= MAX_INDENT) {
      this.offset = LINE.lastIndex;
      this.indent = line[1].length;
      this.dash = line[2];
      this.key = line[3];
      this.tag = line[4];
      this.value = line[5];
    } else {
      END.lastIndex = this.offset;
      this.indent = END.test(this.text) ? Stop.End : Stop.Uncommon;
    }
  }

  private giveUp(): null {
    this.indent = Stop.Uncommon;
    return null;
  }

  private block(): MsgpackValue {
    return this.dash === undefined ? this.mapping() : this.sequence();
  }

  private sequence(): MsgpackValue[] {
    const { indent } = this;
    const items: MsgpackValue[] = [];
    while (this.indent === indent && this.dash !== undefined) {
      // What follows the dash is as if it had a line to itself.
      this.indent += this.dash.length;
      this.dash = undefined;
      items.push(this.key === undefined ? this.restOfLine() : this.mapping());
    }
    return items;
  }

  private mapping(): MsgpackMap {
    const { indent } = this;
    const map: MsgpackMap = new Map();
    while (this.indent === indent && this.dash === undefined) {
      const { key } = this;
      const isNested = this.value === undefined && this.tag === undefined;
      this.add(map, key, isNested ? this.nested() : this.restOfLine());
    }
    return map;
  }

  /** The collection under a key. A sequence need not be indented further than its key. */
  private nested(): MsgpackValue {
    const { indent } = this;
    this.nextLine();
    return this.indent > indent || (this.indent === indent && this.dash !== undefined) ? this.block() : this.giveUp();
  }

  private restOfLine(): MsgpackValue {
    const { value, tag } = this;
    this.nextLine();
    if (value === undefined) return this.giveUp();
    if (value[0] !== '[' && value[0] !== '{') return this.scalar(value, tag ?? '');
    return tag === undefined ? this.flow(value) : this.giveUp();
  }

  private flow(text: string): MsgpackValue {
    const isMapping = text[0] === '{';
    if (text.endsWith('}') !== isMapping) return this.giveUp();
    const items: MsgpackValue[] = [];
    const map: MsgpackMap = new Map();
    for (const entry of text.length > 2 ? text.slice(1, -1).split(',') : []) {
      const parts = FLOW_ENTRY.exec(entry);
      if (!parts || (parts[1] !== undefined) !== isMapping) return this.giveUp();
      const value = this.scalar(parts[2], '');
      if (isMapping) this.add(map, parts[1], value);
      else items.push(value);
    }
    return isMapping ? map : items;
  }

  private add(map: MsgpackMap, key: string | undefined, value: MsgpackValue): void {
    const { size } = map;
    if (key === undefined || map.set(this.scalar(key, ''), value).size === size) this.giveUp();
  }

  private scalar(text: string, tag: string): MsgpackValue {
    return this.typing(text[0] === "'" ? text.slice(1, -1) : text, tag) ?? this.giveUp();
  }
}

/** Undefined unless the whole of the text is in the common form. */
export const readCommonForm = (text: string, typing: Typing): MsgpackValue | undefined =>
  new CommonFormReader(`\n${text}\n`, typing).document();
