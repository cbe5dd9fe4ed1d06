/** How long an instruction must wait for the result of another. These are estimates: no figure here affects a result. */
import type { InstructionSet } from '../../../isa/instruction-set.js';
import type { Kind } from '../../../isa/summary/summary.js';
import type { Tag } from '../../../isa/summary/tags.js';

/** On the other processors, an instruction can nearly always follow the one whose result it reads. */
export const stallsOnResults = (isa: InstructionSet): boolean => isa.processor.major >= 10 || isa.has('cdna3');

/** The instructions of one class have the same latencies. */
export enum Class {
  Salu,
  Valu,
  /** A transcendental of 16 or 32 bits, which has a pipeline of its own. */
  Trans,
  Packed,
  /** It needs its sources sooner than others do, as DPP and `v_readlane` do. */
  EarlyReader,
  Matrix,
  Smem,
  Lds,
  Vmem,
  /** It reads or changes state that is in no register, so nothing may pass it. */
  Fence,
}

export const isVectorAlu = (of: Class): boolean => of >= Class.Valu && of <= Class.Matrix;

const STATEFUL: readonly Tag[] = ['getreg', 'pc', 'relative', 'reply', 'allocates', 'no-memory'];
const EARLY_READERS: readonly Tag[] = ['dpp', 'lane', 'fmas', 'swaps-lanes'];

export function classOf({ unit, tags, flow, definition: { results, sources, implicitWrites } }: Kind): Class {
  // The row of a buffer load leaves its address out. What else has no source reads a clock or controls a cache.
  const hasSources = sources.length > 0 || (unit === 'vmem' && results.length > 0);
  if (flow !== 'next' || !hasSources || STATEFUL.some((tag) => tags.has(tag))) return Class.Fence;
  if (unit === 'smem') return Class.Smem;
  if (unit === 'ds') return Class.Lds;
  if (unit === 'vmem') return Class.Vmem;
  if (unit === 'mfma' || unit === 'wmma') return Class.Matrix;
  if (results.length === 0 && !implicitWrites.includes('scc')) return Class.Fence;
  if (unit !== 'valu') return unit === 'salu' ? Class.Salu : Class.Fence;
  if (tags.has('trans') && results[0].size === 1) return Class.Trans;
  if (EARLY_READERS.some((tag) => tags.has(tag))) return Class.EarlyReader;
  return tags.has('packed') || tags.has('shifted') ? Class.Packed : Class.Valu;
}

/** From the issue of an instruction to that of one which reads its result, in instructions that could issue. */
type Latency = (writer: Class, reader: Class, isScalar: boolean) => number;

/** In cycles, from gfx10 on. */
export const RDNA_LATENCY = { salu: 2, valu: 5, trans: 10, matrix: 16 } as const;

const rdnaLatency: Latency = (writer) => {
  if (writer >= Class.Smem) return writer === Class.Vmem ? 400 : 64;
  if (writer === Class.Salu) return RDNA_LATENCY.salu;
  return writer === Class.Trans
    ? RDNA_LATENCY.trans
    : writer === Class.Matrix
      ? RDNA_LATENCY.matrix
      : RDNA_LATENCY.valu;
};

/** An instruction takes four cycles to issue, which hides the ALU's latency. What is left are the common hazards. */
const cdnaLatency: Latency = (writer, reader, isScalar) => {
  if (writer >= Class.Smem) return writer === Class.Vmem ? 120 : 24;
  if (writer === Class.Salu || reader === Class.Salu) return 1;
  if (isScalar) return reader === Class.Vmem ? 6 : reader === Class.EarlyReader ? 5 : 3;
  if (writer === Class.Matrix) return reader === Class.Matrix ? 4 : 12;
  if (reader === Class.Matrix || reader === Class.EarlyReader) return 3;
  const isLate = writer === Class.Packed || (writer === Class.Trans && reader !== Class.Trans);
  return isLate && isVectorAlu(reader) ? 2 : 1;
};

export const CLASS_COUNT = Class.Fence + 1;

/** At `2 * (CLASS_COUNT * writer + reader)` for a vector register, and one further for a scalar one. */
export function latencyTable(isa: InstructionSet): Int32Array {
  const latency = isa.processor.major >= 10 ? rdnaLatency : cdnaLatency;
  return Int32Array.from({ length: 2 * CLASS_COUNT ** 2 }, (_, at) => {
    const writer = Math.floor(at / 2 / CLASS_COUNT);
    return writer === Class.Fence ? 1 : latency(writer, (at >> 1) % CLASS_COUNT, at % 2 === 1);
  });
}
