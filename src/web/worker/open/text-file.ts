/** Which files become documents, and their text. */
import { type ByteSource, peek, readAll } from '../../../core/bytes/byte-source.js';
import { InputError } from '../../../core/errors.js';
import { hasPrefix } from '../../../core/text/text.js';
import { isText, LARGEST_SOURCE } from '../../../language/source-file.js';

/** An empty file has only its name to say whether it is a new source or what is left of a failed build. */
const SOURCE_NAME = /\.(?:s|asm|inc|h|ll)$/i;
/** Two characters, the second of which is zero in UTF-32. */
const HEAD_SIZE = 4;

export function requireEditable(name: string, size: number): void {
  if (size > LARGEST_SOURCE) throw new InputError(`${name}: the editor takes sources of up to 16 MiB`);
}

function encodingOf(source: ByteSource): string | undefined {
  const head = peek(source, 0, HEAD_SIZE);
  if (hasPrefix(head, '\xff\xfe') && !hasPrefix(head, '\xff\xfe\0\0')) return 'utf-16le';
  if (hasPrefix(head, '\xfe\xff')) return 'utf-16be';
  return isText(source) ? 'utf-8' : undefined;
}

/** Undefined for a binary. */
export function textOf(name: string, source: ByteSource): string | undefined {
  if (source.size === 0 && !SOURCE_NAME.test(name)) throw new InputError(`${name}: the file is empty`);
  const encoding = encodingOf(source);
  if (!encoding) return undefined;
  requireEditable(name, source.size);
  return new TextDecoder(encoding).decode(readAll(source));
}
