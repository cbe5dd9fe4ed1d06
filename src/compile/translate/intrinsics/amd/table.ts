/** AMD's intrinsics for compute, by their names after `amdgcn.`. A table is built when it is first searched. */
import type { Intrinsic, Intrinsics } from '../intrinsic.js';
import { atomicIntrinsics } from './atomics.js';
import { bufferIntrinsic, resourceIntrinsics } from './buffers.js';
import { controlIntrinsics } from './control.js';
import { conversionIntrinsics, smallFloatConversion } from './conversions.js';
import { floatIntrinsics } from './floats.js';
import { integerIntrinsics } from './integers.js';
import { laneIntrinsics } from './lanes.js';
import { launchIntrinsics } from './launch.js';
import { matrixIntrinsic } from './matrix.js';
import { transferIntrinsics } from './transfers.js';

type Finder = (name: string) => Intrinsic | undefined;

function inTable(build: () => Intrinsics): Finder {
  let table: ReadonlyMap<string, Intrinsic> | undefined;
  return (name) => {
    table ??= new Map(Object.entries(build()));
    return table.get(name);
  };
}

const FINDERS: readonly Finder[] = [
  ...[launchIntrinsics, controlIntrinsics, floatIntrinsics, laneIntrinsics].map(inTable),
  bufferIntrinsic,
  matrixIntrinsic,
  ...[integerIntrinsics, conversionIntrinsics, atomicIntrinsics, resourceIntrinsics, transferIntrinsics].map(inTable),
  smallFloatConversion,
];

const PREFIX = 'amdgcn.';

export function findAmdIntrinsic(name: string): Intrinsic | undefined {
  if (!name.startsWith(PREFIX)) return undefined;
  const rest = name.slice(PREFIX.length);
  for (const find of FINDERS) {
    const intrinsic = find(rest);
    if (intrinsic) return intrinsic;
  }
  return undefined;
}

const UNSUPPORTED: readonly (readonly [RegExp, string])[] = [
  [/bvh|intersect\.ray/, 'ray tracing'],
  [/^image\./, 'images'],
  [/^ds\.(gws|ordered)\./, 'GDS'],
  [/^(set\.inactive|(strict\.)?wwm|init\.whole\.wave|call\.whole\.wave)\b/, 'whole-wave mode'],
  [
    /^(exp|interp|kill|(soft|strict\.)?wqm|ps\.live|live\.mask|lds\.(param|direct)|init\.exec|pops|cs\.chain|s\.wait\.event|ds\.(add|sub)\.gs|implicit\.buffer|reloc)\b/,
    'graphics',
  ],
];

/** What an intrinsic that is left out on purpose serves. */
export const purposeOf = (name: string): string | undefined =>
  name.startsWith(PREFIX) ? UNSUPPORTED.find(([pattern]) => pattern.test(name.slice(PREFIX.length)))?.[1] : undefined;
