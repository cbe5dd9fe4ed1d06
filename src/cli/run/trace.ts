/** `run --trace`: the instructions of one wave, which are printed as it runs them. */

import { formatNumber, TYPES } from '../../array/elements.js';
import { hex, hexDigits } from '../../core/text/text.js';
import type { TraceStep } from '../../emulate/observe/watch.js';
import { asciiJson } from '../../inspect/report/json.js';
import { safe } from '../../inspect/report/table.js';
import { print } from '../io/terminal.js';

export interface TraceFormat {
  readonly opening: string;
  readonly separator: string;
  readonly closing: string;
  step(step: TraceStep): string;
}

const CHUNK_LENGTH = 1 << 16;

/** Nothing is printed before the first instruction, so a launch that is refused leaves no partial trace. */
export class Tracer {
  private chunk: string;
  private separator = '';

  constructor(private readonly format: TraceFormat) {
    this.chunk = format.opening;
  }

  /** Returns a promise while it prints, which pauses the wave for a slow reader. */
  add(step: TraceStep): Promise<void> | undefined {
    this.chunk += this.separator + this.format.step(step);
    this.separator = this.format.separator;
    return this.chunk.length < CHUNK_LENGTH && !process.stdout.isTTY ? undefined : print(this.take());
  }

  /** The text that is yet to be printed. */
  finish(): string {
    return this.take() + this.format.closing;
  }

  private take(): string {
    const { chunk } = this;
    this.chunk = '';
    return chunk;
  }
}

/** Its last piece leaves the JSON object open, for the rest of the report. */
export const jsonTrace = (wavefrontSize: number, lane: number | undefined): TraceFormat => ({
  opening: '{"trace":[',
  separator: ',',
  closing: '],',
  step: ({ exec, writes, ...site }) =>
    asciiJson({
      ...site,
      exec: hex(exec, wavefrontSize / 4),
      writes: writes.map(({ register, values }) => ({
        register,
        values: lane === undefined || values.length === 1 ? [...values] : [values[lane]],
      })),
    }),
});

/** The floats that a word is taken for. Any other is more likely to be bits. */
const LIKELY_FLOATS = { least: 1e-12, most: 1e12 };
const LIKELY_INTEGERS = 2 ** 24;

/** A register has no type, so the number that its bits most likely mean is only an aid. */
function formatWord(word: number): string {
  const [float] = new Float32Array(Uint32Array.of(word).buffer);
  if (Math.abs(word | 0) < LIKELY_INTEGERS) return `${hexDigits(word, 8)} (${word | 0})`;
  if (!(Math.abs(float) >= LIKELY_FLOATS.least && Math.abs(float) <= LIKELY_FLOATS.most)) return hexDigits(word, 8);
  return `${hexDigits(word, 8)} (${formatNumber(TYPES.f32, float).replace(/^-?\d+$/, '$&.0')})`;
}

const LANES_IN_ROW = 8;
const INACTIVE = '-'.padStart(8);

function vectorLines(register: string, values: Uint32Array, isActive: (lane: number) => boolean): string[] {
  const [first, ...others] = values.filter((_, lane) => isActive(lane));
  if (first === undefined) return [];
  if (others.every((value) => value === first)) return [`${register} = ${formatWord(first)}`];
  const lines: string[] = [];
  for (let start = 0; start < values.length; start += LANES_IN_ROW) {
    const row = Array.from({ length: LANES_IN_ROW }, (_, i) =>
      isActive(start + i) ? hexDigits(values[start + i], 8) : INACTIVE,
    );
    if (row.some((cell) => cell !== INACTIVE))
      lines.push(`${register}[${String(start).padStart(2)}] = ${row.join(' ')}`);
  }
  return lines;
}

export const textTrace = (wavefrontSize: number, lane: number | undefined): TraceFormat => ({
  opening: '',
  separator: '',
  closing: '\n',
  step({ address, instruction, source: [place] = [], exec, writes }) {
    const isActive = (each: number) => (lane ?? each) === each && ((exec >> BigInt(each)) & 1n) === 1n;
    const isPartial = exec !== (1n << BigInt(wavefrontSize)) - 1n;
    const heading = [
      hex(address),
      place && `${place.file}:${place.line}`,
      instruction,
      isPartial && `; exec = ${hexDigits(exec, wavefrontSize / 4)}`,
    ];
    const scalars = writes.filter(({ values }) => values.length === 1);
    const lines = [
      scalars.map(({ register, values }) => `${register} = ${formatWord(values[0])}`).join(', ') || [],
      ...writes.map(({ register, values }) => (values.length > 1 ? vectorLines(register, values, isActive) : [])),
    ].flat();
    return `${safe(heading.filter(Boolean).join('  '))}\n${lines.map((line) => `    ${line}\n`).join('')}`;
  },
});
