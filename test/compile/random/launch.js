// What a random kernel is launched with. Its arguments are an output, an input, and any values.
import { sizeOf } from '../../../src/llvm-ir/layout.js';
import { Choices, float } from './generate/choices.js';

/** Each work-item has so much of the output to itself. */
export const ITEM_BYTES = 1024;
export const INPUT_BYTES = 2048;

export const launchComment = ({ seed, groups, groupSize }) => `; seed ${seed}: ${groups} x ${groupSize} work-items`;

/** The arguments are bytes, and follow from the seed in the module's first line. */
export function launchOf(text, module) {
  const [seed, groups, groupSize] = /^; seed (\d+): (\d+) x (\d+) work-items/.exec(text).slice(1).map(Number);
  const random = new Choices(~seed);
  const [single, half] = [float('float'), float('half')];
  const makers = [
    () => random.bits(64),
    () => random.bits(32) | (random.bits(32) << 32n),
    () => BigInt(random.below(40)) | (BigInt(random.below(600)) << 32n),
    () => random.floatBits(single) | (random.floatBits(half) << 32n) | (random.floatBits(half) << 48n),
    () => random.floatBits(float('double')),
  ];
  const bytes = (count) =>
    new Uint8Array(BigUint64Array.from({ length: Math.ceil(count / 8) }, () => random.pick(makers)()).buffer, 0, count);
  const input = bytes(INPUT_BYTES);
  const output = Uint8Array.from(
    { length: groups * groupSize * ITEM_BYTES },
    (_, i) => input[(i + 40 * Math.floor(i / ITEM_BYTES)) % INPUT_BYTES],
  );
  const values = module.globals
    .get('k')
    .arguments.slice(2)
    .map(({ type }) => bytes(sizeOf(type)));
  return { groups, groupSize, args: [output, input, ...values] };
}
