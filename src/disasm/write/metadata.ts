/** The metadata of amdhsa as YAML. It can be megabytes, so it is read back only where there is any doubt. */
import { readable, sameBytes } from '../../core/text/text.js';
import { MsgpackReader } from '../../msgpack/reader.js';
import type { MsgpackValue } from '../../msgpack/value.js';
import { encodeMsgpack } from '../../msgpack/writer.js';
import { isHsaMetadata, parseHsaMetadata } from '../../object/metadata/hsa.js';
import { printYaml } from '../../object/yaml/printer.js';

/** Most of the note, and the same for many kernels of a template. */
const ARGUMENTS = '.args';
/** The printer tags a string that looks like a number, and puts one with escapes in double quotes. */
const hasUnusualScalar = (yaml: string): boolean => yaml.includes('!') || yaml.includes('"');

function hasOnlyPlainValues(value: MsgpackValue, keys: Set<MsgpackValue>): boolean {
  if (Array.isArray(value)) return value.every((item) => hasOnlyPlainValues(item, keys));
  if (!(value instanceof Map)) return typeof value !== 'object';
  let isPlain = true;
  value.forEach((member, key) => {
    keys.add(key);
    isPlain &&= typeof member !== 'object' || hasOnlyPlainValues(member, keys);
  });
  return isPlain;
}

/** Whether YAML is sure to carry every key and value. */
function isPlain(metadata: MsgpackValue, yaml: string): boolean {
  const keys = new Set<MsgpackValue>();
  const isWord = (key: MsgpackValue) =>
    typeof key === 'string' && /^(\.(?!inf$|nan$)|amdhsa\.)[a-z][a-z\d_]*$/.test(key);
  return !hasUnusualScalar(yaml) && hasOnlyPlainValues(metadata, keys) && [...keys].every(isWord);
}

/** What has been checked once needs no second look. */
function dropRepeatedArguments(metadata: MsgpackValue): void {
  const kernels = metadata instanceof Map ? metadata.get('amdhsa.kernels') : undefined;
  const seen = new Set<MsgpackValue | undefined>();
  for (const kernel of Array.isArray(kernels) ? kernels : []) {
    if (!(kernel instanceof Map)) continue;
    const list = kernel.get(ARGUMENTS);
    if (seen.has(list)) kernel.delete(ARGUMENTS);
    seen.add(list);
  }
}

/** Undefined, or an `InputError`, unless `.amdgpu_metadata` makes these very bytes of it. */
export function exactYaml(description: Uint8Array): string | undefined {
  const metadata = new MsgpackReader(undefined, ARGUMENTS).decode(description);
  if (!sameBytes(encodeMsgpack(metadata, new Map()), description)) return undefined;
  const yaml = printYaml(metadata);
  dropRepeatedArguments(metadata);
  if (isPlain(metadata, yaml)) return isHsaMetadata(metadata) ? yaml : undefined;
  return sameBytes(encodeMsgpack(parseHsaMetadata(readable(yaml))), description) ? yaml : undefined;
}
