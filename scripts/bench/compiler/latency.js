// Estimates the cycles that one wave takes alone on a SIMD, from the emulator's trace of it. It issues in order, and
// stalls for a source that the ALU has yet to deliver and at each wait. docs/performance.md lists what it leaves out.
import { decode, run } from '../../../dist/index.js';

/** Cycles to issue, and from issue to result. An access also holds its path to memory for `perWord` for each register. */
const MEMORY = {
  scalar: { latency: 50, perWord: 1 },
  lds: { latency: 64, perWord: 2 },
  vector: { latency: 400, perWord: 4 },
};
const GCN = { issue: 4, slow: 16, double: 4, scalar: 4, vector: 4, trans: 16 };
const RDNA = { issue: 1, slow: 4, double: 16, scalar: 2, vector: 5, trans: 10 };
const WMMA_CYCLES = 32;
const MFMA_CYCLES = { 4: 8, 16: 32, 32: 64 };
const TAKEN_BRANCH = 16;

const TRANS = /^v_(s_)?(exp|log|rcp|rsq|sqrt|sin|cos|tanh)_/;
const SLOW = /^v_(mul_(lo|hi)_[iu]32$|mad_(co_)?[iu]64)/;
const FREE = /^s_(delay_alu|clause)$/;

/** The queues that each counter counts. */
const COUNTERS = {
  vmcnt: ['vector'],
  loadcnt: ['vector'],
  vscnt: ['store'],
  storecnt: ['store'],
  lgkmcnt: ['lds', 'scalar'],
  dscnt: ['lds'],
  kmcnt: ['scalar'],
};

/** `v[2:3]` is v2 and v3. The halves of VCC and EXEC count as one. */
function wordsOf(register) {
  const [, file, first, last] = /^(\w+)\[(\d+):(\d+)\]$/.exec(register) ?? [];
  if (!file) return [register.replace(/_(lo|hi)$|\.[lh]$/, '')];
  return Array.from({ length: last - first + 1 }, (_, i) => `${file}${Number(first) + i}`);
}

function waitsOf({ mnemonic, text, value }) {
  if (mnemonic === 's_waitcnt')
    return [...text.matchAll(/(vmcnt|lgkmcnt)\((\d+)\)/g)].map(([, name, count]) => [COUNTERS[name], Number(count)]);
  const names = /^s_wait(cnt)?_/.test(mnemonic) ? mnemonic.split('_').slice(2).reverse() : [];
  return names.flatMap((name, i) =>
    COUNTERS[name] ? [[COUNTERS[name], (value.uses.at(-1).value >> (8 * i)) & 63]] : [],
  );
}

function pathOf({ mnemonic, format }) {
  if (format === 'SMEM') return 'scalar';
  if (mnemonic.startsWith('ds_')) return 'lds';
  return /^(global|flat|scratch|t?buffer)_(load|store|atomic)/.test(mnemonic) ? 'vector' : undefined;
}

function aluCosts({ mnemonic, value }, alu) {
  if (FREE.test(mnemonic)) return { issue: 0 };
  if (mnemonic === 's_nop') return { issue: alu.issue * (value.uses[0].value + 1) };
  if (!mnemonic.startsWith('v_')) return { issue: alu.issue, latency: alu.scalar };
  const [, side] = /^v_s?mfma\w*?_(\d+)x/.exec(mnemonic) ?? [];
  // The matrix unit works beside the ALU, and the code itself waits for its results.
  if (side) return { issue: alu.issue, latency: alu.vector, matrix: MFMA_CYCLES[side] };
  if (/^v_sw?mma|^v_wmma/.test(mnemonic)) return { issue: WMMA_CYCLES, latency: WMMA_CYCLES };
  if (TRANS.test(mnemonic)) return { issue: alu === GCN ? alu.slow : alu.issue, latency: alu.trans };
  const issue = SLOW.test(mnemonic) ? alu.slow : mnemonic.includes('_f64') ? alu.double : alu.issue;
  return { issue, latency: alu.vector + issue - alu.issue };
}

function describe(instruction, alu) {
  const { mnemonic, text, bytes } = instruction;
  const [reads, writes] = [instruction.reads, instruction.writes].map((list) => list.flatMap(wordsOf));
  const path = pathOf(instruction);
  // From gfx10 on, stores have a counter of their own.
  const queue = path === 'vector' && writes.length === 0 && alu === RDNA ? 'store' : path;
  return {
    ...aluCosts(instruction, alu),
    size: bytes.length,
    reads,
    writes,
    path,
    queue,
    words: writes.length || Math.max(reads.filter((name) => /^[va]\d/.test(name)).length - 1, 1),
    waits: waitsOf(instruction),
    isVector: mnemonic.startsWith('v_'),
    drainsAlu: text.includes('va_vdst(0)'),
  };
}

class Wave {
  clock = 0;
  /** When each register has its value, when each unit is free, and when the accesses of each queue finish. */
  ready = new Map();
  free = { scalar: 0, lds: 0, vector: 0, matrix: 0, alu: 0 };
  queues = { scalar: [], lds: [], vector: [], store: [] };

  wait(names, count) {
    const finishes = names.flatMap((name) => this.queues[name]).sort((a, b) => b - a);
    this.clock = Math.max(this.clock, finishes[count] ?? 0);
    for (const name of names) this.queues[name] = this.queues[name].filter((time) => time > this.clock);
  }

  issue({ issue, latency, matrix, reads, writes, path, queue, words, waits, isVector, drainsAlu }) {
    const { ready, free } = this;
    for (const [names, count] of waits) this.wait(names, count);
    for (const register of reads) this.clock = Math.max(this.clock, ready.get(register) ?? 0);
    if (drainsAlu) this.clock = Math.max(this.clock, free.alu);
    if (matrix) {
      this.clock = Math.max(this.clock, free.matrix);
      free.matrix = this.clock + matrix;
    }
    if (path) {
      free[path] = Math.max(free[path], this.clock) + words * MEMORY[path].perWord;
      this.queues[queue].push(free[path] + MEMORY[path].latency);
    } else for (const register of writes) ready.set(register, this.clock + latency);
    if (isVector) free.alu = Math.max(free.alu, this.clock + latency);
    this.clock += issue;
  }
}

/** The bytes of a linked code object from an address on, by its program headers. */
function bytesAt(code, address) {
  const view = new DataView(code.buffer, code.byteOffset);
  for (let header = view.getUint32(32, true); ; header += view.getUint16(54, true)) {
    const [offset, start, size] = [8, 16, 32].map((field) => view.getUint32(header + field, true));
    if (address >= start && address < start + size) return code.subarray(offset + address - start);
  }
}

/** Runs the launch, and gives the cycles of its first wave and the instructions of all. `target` is as for `decode`. */
export async function estimateCycles(code, launch, target) {
  const alu = /^gfx1\d{3}/.test(target.mcpu) ? RDNA : GCN;
  const known = new Map();
  const wave = new Wave();
  let expected;
  const onInstruction = ({ address }) => {
    if (!known.has(address)) {
      const [instruction] = decode(bytesAt(code, address).subarray(0, 32), target);
      known.set(address, describe(instruction, alu));
    }
    const step = known.get(address);
    if (address !== (expected ?? address)) wave.clock += TAKEN_BRANCH;
    wave.issue(step);
    expected = address + step.size;
  };
  const { findings, statistics } = await run(code, { ...launch, watch: { onInstruction } });
  if (findings.length > 0) throw new Error(findings[0].message);
  return { cycles: wave.clock, instructions: statistics.instructions };
}
