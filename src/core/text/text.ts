const encoder = new TextEncoder();
const decoder = new TextDecoder();
const NOT_ASCII = /[^\0-\x7f]/;
/** Past this length the decoder repays the cost of calling it. */
const LONGEST_NAME = 96;

export const utf8Bytes = (text: string): Uint8Array => encoder.encode(text);
export const utf8Text = (bytes: Uint8Array): string => decoder.decode(bytes);

/**
 * One character per byte. Names in sources and objects are bytes in no particular encoding, so they are held
 * as such byte strings, which lose nothing, and are decoded only to be shown.
 */
export function byteString(bytes: Uint8Array, start = 0, end = bytes.length): string {
  if (end - start > LONGEST_NAME) return longByteString(bytes.subarray(start, end));
  // Concatenation would give a tree of pieces, which every later use has to join.
  const codes = new Array<number>(Math.max(0, end - start));
  for (let i = start; i < end; i++) codes[i - start] = bytes[i];
  return String.fromCharCode.apply(undefined, codes);
}

/** The inverse of `byteString`. */
export function byteStringBytes(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** A byte string as a person should see it in a message. */
export const readable = (name: string): string => (NOT_ASCII.test(name) ? utf8Text(byteStringBytes(name)) : name);

/** The inverse of `readable`. */
export const utf8ByteString = (text: string): string => (NOT_ASCII.test(text) ? byteString(utf8Bytes(text)) : text);

function longByteString(bytes: Uint8Array): string {
  // Nearly all names are ASCII, which the decoder turns into one flat string many times faster.
  const decoded = decoder.decode(bytes);
  if (decoded.length === bytes.length && !decoded.includes('\ufffd')) return decoded;
  const argumentsPerCall = 8192;
  let text = '';
  for (let at = 0; at < bytes.length; at += argumentsPerCall) {
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + argumentsPerCall));
  }
  return text;
}

/** Whether `bytes` start with a byte string, such as a format's magic. */
export function hasPrefix(bytes: Uint8Array, prefix: string): boolean {
  if (bytes.length < prefix.length) return false;
  for (let i = 0; i < prefix.length; i++) if (bytes[i] !== prefix.charCodeAt(i)) return false;
  return true;
}

export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  let i = 0;
  if (a.length > LONGEST_NAME) {
    const x = new DataView(a.buffer, a.byteOffset, a.length);
    const y = new DataView(b.buffer, b.byteOffset, b.length);
    i = equalWords(x, y);
  }
  while (i < a.length && a[i] === b[i]) i++;
  return i === a.length;
}

/** How many bytes two views start with in common, in whole words. */
function equalWords(a: DataView, b: DataView): number {
  let i = 0;
  for (const last = a.byteLength - 4; i <= last && a.getInt32(i, true) === b.getInt32(i, true); ) i += 4;
  return i;
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Lower-case hexadecimal digits, padded with zeros to `width`. */
export const hexDigits = (value: number | bigint, width = 0): string => value.toString(16).padStart(width, '0');

export const hex = (value: number | bigint, width = 0): string => `0x${hexDigits(value, width)}`;

/** An instruction word as listings show it: eight upper-case digits. */
export const hexWord = (word: number): string => hexDigits(word, 8).toUpperCase();
