import { hex } from '../../../core/text/text.js';
import type { Stop } from '../../../emulate/observe/watch.js';
import { describePlace } from '../../../language/problems.js';
import type { Paused } from '../../protocol/run.js';
import { linesOf } from './outcome.js';

const numbered = (prefix: string, length: number): string[] => Array.from({ length }, (_, i) => prefix + i);

/** A copy of a stopped wave's state, which stays valid after the launch resumes. */
export function snapshot(stop: Stop, main: string, lanes: number): Paused {
  const { wave, source = [], address, instruction = '' } = stop;
  const { sgprs, vgprs, agprs } = wave.counts;
  const read = (names: readonly string[]) =>
    names.flatMap((name) => {
      const words = wave.register(name);
      return words ? { name, words } : [];
    });
  const [low, high] = ['vcc_lo', 'vcc_hi'].map((name) => BigInt(wave.register(name)?.[0] ?? 0));
  const lds = wave.lds();
  const ldsWords = new Uint32Array(Math.ceil(lds.length / 4));
  new Uint8Array(ldsWords.buffer).set(lds);
  const places = new Set(
    source.map(({ file, line }) => describePlace({ file: file === main ? undefined : file, line })),
  );
  return {
    kind: 'paused',
    instruction,
    place: [...places].join(', from ') || `address ${hex(address)}`,
    lines: linesOf(stop, main),
    lanes,
    exec: wave.exec,
    vcc: BigInt.asUintN(lanes, (high << 32n) | low),
    scalars: read(['scc', 'm0', ...numbered('s', sgprs), ...numbered('ttmp', 16)]),
    vectors: read([...numbered('v', vgprs), ...numbered('a', agprs)]),
    lds: ldsWords,
  };
}
