/** The report of `run`, as text and as JSON. */

import type { BufferArgument } from '../../api/launch/call.js';
import type { RunResult } from '../../api/launch/emulator.js';
import type { ProfileEntry } from '../../api/launch/profile.js';
import { formatShape, indicesOf, type NdArray, numberCount, numberReader, numberShape } from '../../array/array.js';
import type { Changes } from '../../array/changes.js';
import { formatNumber, type Numeric } from '../../array/elements.js';
import { shortName } from '../../emulate/launch/signature.js';
import { asciiJson } from '../../inspect/report/json.js';
import { counted, grouped, safe } from '../../inspect/report/table.js';
import type { LoadedKernel } from '../../program/kernels.js';
import { formatFinding } from '../options/check.js';
import type { Verdict } from './expect.js';

export interface BufferOutcome extends BufferArgument {
  readonly changes: Changes | undefined;
  readonly isSaved: boolean;
}

export interface Report extends RunResult {
  readonly kernel: LoadedKernel;
  readonly gpu: string;
  readonly isChecked: boolean;
  /** A finding ended the launch, so nothing was saved or compared. */
  readonly endedEarly: boolean;
  readonly buffers: readonly BufferOutcome[];
  readonly verdicts: readonly Verdict[];
}

/** A long run of numbers is shown by this many at each end. */
const SHOWN_AT_ENDS = 4;

const labelOf = ({ name, index }: BufferArgument): string => name ?? `argument ${index + 1}`;
const placeOf = (array: NdArray, position: number): string => `[${indicesOf(array, position).join(',')}]`;

function sample(array: NdArray, { first, last }: Changes): string {
  const read = numberReader(array);
  const from = (start: number, length: number) =>
    Array.from({ length }, (_, i) => formatNumber(array.type, read(start + i))).join(' ');
  const length = last + 1 - first;
  const numbers =
    length <= 2 * SHOWN_AT_ENDS
      ? from(first, length)
      : `${from(first, SHOWN_AT_ENDS)} ... ${from(last + 1 - SHOWN_AT_ENDS, SHOWN_AT_ENDS)}`;
  return `${placeOf(array, first)}${length > 1 ? ` to ${placeOf(array, last)}` : ''}: ${numbers}`;
}

function bufferLines(buffer: BufferOutcome): string[] {
  const { array, changes, isSaved, output } = buffer;
  if (!changes && !isSaved) return [];
  const { count = 0, min, max, nans = 0 } = changes ?? {};
  const facts = [count === 0 ? 'unchanged' : `${grouped(count)} changed`];
  if (count > 1 && min !== undefined && max !== undefined)
    facts.push(`min ${formatNumber(array.type, min)}`, `max ${formatNumber(array.type, max)}`);
  if (nans > 0) facts.push(`${grouped(nans)} NaN`);
  if (isSaved) facts.push(`saved as ${output}`);
  const heading = `${labelOf(buffer)}: ${formatShape(array)}, ${facts.join(', ')}`;
  return changes ? [heading, `  ${sample(array, changes)}`] : [heading];
}

const formatError = (error: number): string => (Number.isFinite(error) ? String(Number(error.toPrecision(3))) : 'inf');

function verdictLines(verdict: Verdict): string[] {
  const { buffer, path, expected, mismatches, firstMismatches, absoluteError, relativeError } = verdict;
  const { array } = buffer;
  const errors = `; the greatest error is ${formatError(absoluteError)} absolute, ${formatError(relativeError)} relative`;
  if (mismatches === 0) return [`${labelOf(buffer)} matches ${path}${absoluteError === 0 ? ' exactly' : errors}`];
  const share = `${grouped(mismatches)} of ${counted(numberCount(array), 'number')}`;
  return [
    `${path}: error: ${labelOf(buffer)} differs in ${share}${errors}`,
    ...firstMismatches.map(({ position, actual, expected: wanted }) => {
      const values = `${formatNumber(array.type, actual)}, not ${formatNumber(expected.type, wanted)}`;
      return `  ${placeOf(array, position)} is ${values}`;
    }),
  ];
}

function tally(findings: Report['findings']): string {
  const counts = ['error', 'warning'].flatMap((kind) => {
    const { length } = findings.filter(({ severity }) => severity === kind);
    return length > 0 ? counted(length, kind) : [];
  });
  return `the checks found ${counts.join(' and ') || 'nothing'}`;
}

export function reportText(report: Report): string {
  const { kernel, gpu, findings, statistics, isChecked, endedEarly, buffers, verdicts } = report;
  const work = counted(statistics.instructions, 'instruction');
  const isUnsaved = endedEarly && buffers.some(({ output }) => output !== undefined);
  const lines = [
    endedEarly
      ? `${shortName(kernel)} stopped on ${gpu} after ${work}${isUnsaved ? ', so no buffer was saved' : ''}`
      : `${shortName(kernel)} ran on ${gpu}: ${work} in ${counted(statistics.waves, 'wave')}`,
    ...(endedEarly || buffers.some(({ changes }) => changes) ? [] : ['no buffer changed']),
    ...buffers.flatMap(bufferLines),
    ...verdicts.flatMap(verdictLines),
    ...(isChecked ? [tally(findings)] : []),
  ];
  return findings.map(formatFinding).join('') + lines.map((line) => `${safe(line)}\n`).join('');
}

/** JSON has no infinity or NaN, and many of its readers would round a large integer, so those are strings. */
function jsonNumber(value: Numeric | undefined): number | string | null {
  if (value === undefined) return null;
  const isPlain = typeof value === 'bigint' ? Number.isSafeInteger(Number(value)) : Number.isFinite(value);
  return isPlain ? Number(value) : String(value);
}

const identify = ({ index, name }: BufferArgument) => ({ argument: index + 1, name: name ?? null });

export function reportJson(
  { kernel, gpu, findings, statistics, buffers, verdicts }: Report,
  profile?: readonly ProfileEntry[],
): string {
  const data = {
    kernel: kernel.name,
    gpu,
    findings,
    statistics,
    buffers: buffers.map((buffer) => ({
      ...identify(buffer),
      type: buffer.array.type.name,
      shape: numberShape(buffer.array),
      changed: buffer.changes?.count ?? 0,
      min: jsonNumber(buffer.changes?.min),
      max: jsonNumber(buffer.changes?.max),
      nans: buffer.changes?.nans ?? 0,
      savedAs: buffer.isSaved ? buffer.output : null,
    })),
    expectations: verdicts.map(({ buffer, path, mismatches, firstMismatches, absoluteError, relativeError }) => ({
      ...identify(buffer),
      file: path,
      mismatches,
      absoluteError: jsonNumber(absoluteError),
      relativeError: jsonNumber(relativeError),
      firstMismatches: firstMismatches.map(({ position, actual, expected }) => ({
        index: indicesOf(buffer.array, position),
        actual: jsonNumber(actual),
        expected: jsonNumber(expected),
      })),
    })),
    profile,
  };
  return `${asciiJson(data)}\n`;
}
