import { formatNumber, type NumberType, type Numeric } from '../../array/elements.js';
import { grouped } from '../../inspect/report/table.js';

export function byteSize(bytes: number | null): string {
  if (bytes === null) return '-';
  if (bytes < 1024) return `${grouped(bytes)} B`;
  const units = ['KiB', 'MiB', 'GiB'];
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), units.length);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power - 1]}`;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A large float has an exponent in place of a long row of zeros, and a small one too. */
export function compactNumber(type: NumberType, value: Numeric): string {
  const text = formatNumber(type, value);
  const scientific = type.kind === 'float' && Number.isFinite(value) ? Number(text).toExponential() : text;
  return text.length > 10 && scientific.length < text.length ? scientific : text;
}
