/** YAML in the style of LLVM's tools, whose output scripts compare line by line. */
import { byteString, readable, utf8Bytes } from '../../core/text/text.js';
import { orderedKeys } from '../../msgpack/key-order.js';
import { Float, isInteger, type MsgpackMap, type MsgpackValue } from '../../msgpack/value.js';
import { inferScalar } from './scalars.js';

export interface YamlStyle {
  /** Integers that are not negative print in hexadecimal, as in PAL metadata. */
  readonly hex?: boolean;
  /** A schema gives the types, as in V2 metadata: keys keep their order, lists of integers take one line, no tags. */
  readonly schema?: boolean;
}

/** Values start in one column after keys shorter than this. */
const KEY_WIDTH = 16;

const NEEDS_ESCAPES = /[^\t\x20-\x7e]/;
const NEEDS_QUOTES = /^$|^[\s,-]|\s$|[^\w\t ^.,-]/;
const LOOKS_TYPED =
  /^(?:null|Null|NULL|true|True|TRUE|false|False|FALSE|\.(?:nan|NaN|NAN|inf|Inf|INF)|0o[0-7]+|0x[\da-fA-F]+|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE]-?\d+)?)$/;
/** Made on demand, since its Unicode classes cost every start half a millisecond. */
const needingEscapes = (): RegExp => /["\\\xa0]|[^\p{L}\p{M}\p{N}\p{P}\p{S}\p{Zs}\xad\x7f]/gu;
const [SHORT_ESCAPES, ESCAPE_LETTERS] = ['\0\x07\b\t\n\v\f\r\x1b"\\\x85\xa0\u2028\u2029', '0abtnvfre"\\N_LP'];

function escapeCharacter(character: string): string {
  if (SHORT_ESCAPES.includes(character)) return `\\${ESCAPE_LETTERS[SHORT_ESCAPES.indexOf(character)]}`;
  const digits = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  const [letter, width] = digits.length <= 2 ? ['x', 2] : digits.length <= 4 ? ['u', 4] : ['U', 8];
  return `\\${letter}${digits.padStart(width, '0')}`;
}

function quoted(text: string, always: boolean): string {
  if (NEEDS_ESCAPES.test(text))
    return `"${byteString(utf8Bytes(readable(text).replace(needingEscapes(), escapeCharacter)))}"`;
  return always || NEEDS_QUOTES.test(text) ? `'${text.replaceAll("'", "''")}'` : text;
}

/** C's `%e`. */
function floatText(value: number): string {
  if (Number.isNaN(value)) return 'nan';
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  if (!Number.isFinite(value)) return `${sign}INF`;
  const digits = Math.abs(value).toExponential(6);
  return sign + digits.replace(/(?<=[+-])(?=\d$)/, '0');
}

/** A key with its colon, and the same with the spaces before a value on its line. */
interface KeyText {
  readonly alone: string;
  readonly padded: string;
}

class Printer {
  text = '';
  /** A reader may give one object for a list that occurs many times. */
  private readonly sequences = new Map<MsgpackValue[], { indent: string; text: string }>();
  /** The same few keys occur thousands of times. */
  private readonly keys = new Map<MsgpackValue, KeyText>();

  constructor(private readonly style: YamlStyle) {}

  /** The caller has written what precedes the block's first entry; `indent` precedes the others. */
  node(value: MsgpackValue, indent: string): void {
    const inline = this.inline(value);
    if (inline !== undefined) this.text += `${inline}\n`;
    else if (value instanceof Map) this.mapping(value, indent);
    else if (Array.isArray(value)) this.sequence(value, indent);
  }

  private sequence(items: MsgpackValue[], indent: string): void {
    const known = this.sequences.get(items);
    if (known?.indent === indent) {
      this.text += known.text;
      return;
    }
    const before = this.text;
    const inner = `${indent}  `;
    this.text = '';
    for (let i = 0; i < items.length; i++) {
      this.text += i === 0 ? '- ' : `${indent}- `;
      this.node(items[i], inner);
    }
    this.sequences.set(items, { indent, text: this.text });
    this.text = before + this.text;
  }

  private mapping(map: MsgpackMap, indent: string): void {
    const inner = `${indent}  `;
    let lead = '';
    for (const key of this.style.schema ? map.keys() : orderedKeys(map)) {
      const { alone, padded } = this.keys.get(key) ?? this.keyText(key);
      const value = map.get(key) ?? null;
      const inline = this.inline(value);
      if (inline === undefined) {
        this.text += `${lead}${alone}\n${inner}`;
        this.node(value, inner);
      } else {
        this.text += `${lead}${padded}${inline}\n`;
      }
      lead = indent;
    }
  }

  private keyText(key: MsgpackValue): KeyText {
    const name = this.bare(key);
    const alone = `${quoted(name, false)}:`;
    const text = { alone, padded: alone + ' '.repeat(Math.max(1, KEY_WIDTH - name.length)) };
    this.keys.set(key, text);
    return text;
  }

  /** The text of a value that stays on the current line. */
  private inline(value: MsgpackValue): string | undefined {
    if (typeof value === 'number' && !this.style.hex) return String(value);
    if (value instanceof Map) return value.size === 0 ? '{}' : undefined;
    if (Array.isArray(value)) {
      if (this.style.schema && value.every(isInteger)) return `[ ${value.join(', ')} ]`;
      return value.length === 0 ? '[]' : undefined;
    }
    if (value === null) return "!nil ''";
    const text = this.bare(value);
    if (typeof value !== 'string' && !(value instanceof Uint8Array)) return text;
    const tag = this.style.schema || typeof inferScalar(text) === 'string' ? '' : '!str ';
    return tag + quoted(text, LOOKS_TYPED.test(text));
  }

  private bare(value: MsgpackValue): string {
    if (typeof value === 'string') return value;
    if (isInteger(value)) return this.style.hex && value > 0 ? `0x${value.toString(16)}` : String(value);
    if (value instanceof Float) return floatText(value.value);
    if (value instanceof Uint8Array) return byteString(value);
    return typeof value === 'boolean' ? String(value) : '';
  }
}

/** One document, from `---` to `...`, as a byte string. */
export function printYaml(value: MsgpackValue, style: YamlStyle = {}): string {
  const printer = new Printer(style);
  printer.node(value, '');
  return `---\n${printer.text}...\n`;
}
