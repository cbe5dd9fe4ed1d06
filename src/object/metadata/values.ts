/** Reads metadata leniently: a value of the wrong type counts as missing. */
import { isInteger, type MsgpackMap, type MsgpackValue } from '../../msgpack/value.js';

type Maybe = MsgpackValue | undefined;

export const asInteger = (value: Maybe): number | undefined => (isInteger(value) ? Number(value) : undefined);
export const asCount = (value: Maybe): number | undefined =>
  typeof value === 'number' && value >= 0 ? value : undefined;
export const asString = (value: Maybe): string | undefined => (typeof value === 'string' ? value : undefined);
export const asMap = (value: Maybe): MsgpackMap => (value instanceof Map ? value : new Map());
export const asMaps = (value: Maybe): MsgpackMap[] => (Array.isArray(value) ? value.map(asMap) : []);

/** A work-group's three dimensions. All zeros stands for none. */
export function asDimensions(value: Maybe): number[] | undefined {
  const sizes = Array.isArray(value) ? value.map((size) => asCount(size) ?? 0) : [];
  return sizes.length === 3 && !sizes.includes(0) ? sizes : undefined;
}
