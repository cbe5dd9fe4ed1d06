/** The branches that also choose the lanes that go on: forks and joins, and the loops over the halves of a wave. */
import { Long } from '../../../semantics/lanes/long.js';
import type { Word } from '../../../semantics/lanes/word.js';
import type { ByOp } from '../../../semantics/operation.js';
import { i64 } from '../../../wasm/instructions.js';
import { IMAGE_BASE } from '../../state/address-space.js';
import { Field } from '../../state/layout.js';
import type { Wave } from '../../state/wave.js';
import { immediateOf } from '../modes.js';
import type { Placed, Translation } from '../translation.js';
import type { Terminator } from './control.js';

/** The top of MODE counts the entries of the branch stack. Each is four SGPRs, from s0 on: a mask and an address. */
const DEPTH_BIT = 29;
const ENTRY_BYTES = 16;

interface Path {
  readonly lanes: bigint;
  readonly address: bigint;
}

const getLong = ({ heap, state }: Wave, offset: number): bigint => heap.view.getBigUint64(state + offset, true);
const setLong = ({ heap, state }: Wave, offset: number, value: bigint): void =>
  heap.view.setBigUint64(state + offset, value, true);

const countOnes = (mask: bigint): number => mask.toString(2).replaceAll('0', '').length;

/** It gives the path to take and the new depth of the stack. `next` is the instruction after it, with the lanes as they are. */
type Choice = (wave: Wave, operands: readonly bigint[], next: Path, depth: number) => [path: Path, depth: number];

/** The path with fewer lanes goes first, which bounds the depth of the stack. */
const fork: Choice = (wave, [condition, target], next, depth) => {
  const taken = { lanes: next.lanes & condition, address: target };
  const other = { ...next, lanes: next.lanes & ~condition };
  if (other.lanes === 0n || taken.lanes === 0n) return [other.lanes === 0n ? taken : other, depth];
  const [now, later] = countOnes(other.lanes) < countOnes(taken.lanes) ? [other, taken] : [taken, other];
  setLong(wave, ENTRY_BYTES * depth, later.lanes);
  setLong(wave, ENTRY_BYTES * depth + 8, later.address);
  return [now, depth + 1];
};

const join: Choice = (wave, [saved], next, depth) => {
  if (Number(saved) === depth) return [next, depth];
  const entry = ENTRY_BYTES * ((depth - 1) & 7);
  return [{ lanes: getLong(wave, entry), address: getLong(wave, entry + 8) }, depth - 1];
};

const onStack = (
  choose: Choice,
  operandsOf: (translation: Translation, instruction: Placed) => Long[],
): Terminator => ({
  continues: true,
  translate(ways, translation, instruction) {
    const { mode, end } = instruction;
    const operands = operandsOf(translation, instruction);
    const first = translation.temporary(0);
    translation.store([first, operands.flatMap(({ words }) => words)]);
    const nextMode = translation.serve(instruction, (wave) => {
      const next = { lanes: getLong(wave, Field.Exec), address: BigInt(IMAGE_BASE + end) };
      const values = operands.map((_, i) => getLong(wave, first + 8 * i));
      const [path, depth] = choose(wave, values, next, mode >>> DEPTH_BIT);
      setLong(wave, Field.Exec, path.lanes);
      setLong(wave, Field.Base, path.address);
      return (mode & (2 ** DEPTH_BIT - 1)) | (depth << DEPTH_BIT);
    });
    ways.jumpTo(i64.load(translation.state, Field.Base), nextMode);
  },
});

/** It gives the new halves of EXEC, the half that is put aside, and a mask that says whether to branch. */
type Pass = (low: Word, high: Word, saved: Word) => readonly [low: Word, high: Word, saved: Word, branches: Word];

const beginPasses: Pass = (low, high, saved) => {
  const [hasLow, isEmpty] = [low.ne(0), low.or(high).eq(0)];
  return [low, hasLow.select(0, high), isEmpty.select(saved, hasLow.select(high, 0)), isEmpty.mask];
};

/** The half of EXEC that is zero tells which pass this was. */
const endPass: Pass = (low, high, saved) => {
  const wasHigh = high.ne(0);
  const repeats = saved.ne(0).andNot(wasHigh);
  return [
    wasHigh.select(saved, repeats.select(0, low)),
    repeats.select(saved, high),
    repeats.select(low, saved),
    repeats.mask,
  ];
};

const onHalves = (pass: Pass): Terminator => ({
  continues: true,
  translate(ways, translation, { defs: [register] }) {
    const [own] = translation.scalarWords(register, 1);
    const [low, high, saved, branches] = pass(translation.load(Field.Exec), translation.load(Field.Exec + 4), own);
    const condition = translation.temporary(0);
    translation.store([condition, [branches]], [Field.Exec, [low, high]], [translation.offsetOf(register), [saved]]);
    ways.branch(translation.load(condition).scalar);
  },
});

export const DIVERGENT_BRANCHES: ByOp<Terminator> = {
  s_cbranch_g_fork: onStack(fork, (translation, { uses }) => uses.map((each) => translation.scalarLong(each))),
  s_cbranch_i_fork: onStack(fork, (translation, { uses: [condition, label], end }) => [
    translation.scalarLong(condition),
    Long.of(IMAGE_BASE + end + 4 * ((immediateOf(label) << 16) >> 16)),
  ]),
  s_cbranch_join: onStack(join, (translation, { uses }) => [Long.extend(translation.scalarWords(uses[0], 1)[0])]),
  s_subvector_loop_begin: onHalves(beginPasses),
  s_subvector_loop_end: onHalves(endPass),
};
