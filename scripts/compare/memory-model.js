// Compares our atomics and fences with llc-22's, since the emulator cannot show a missing cache operation. After a build:
//   node scripts/compare/memory-model.js [REGEX of GPUs]
import { compareOperations } from './memory-model/operations.js';
import { compareOrderings } from './memory-model/orderings.js';

// biome-ignore format: A line for each group reads better than a line for each name.
const GPUS = [
  'gfx700', 'gfx803', 'gfx900', 'gfx908', 'gfx90a', 'gfx90a+tgsplit', 'gfx942', 'gfx942+tgsplit', 'gfx950',
  'gfx1010', 'gfx1030', 'gfx1030+cumode', 'gfx1100', 'gfx1100+cumode', 'gfx1201', 'gfx1201+cumode', 'gfx1250',
];
const MOST_SHOWN = 5;

const only = new RegExp(process.argv[2] ?? '');
for (const gpu of GPUS.filter((name) => only.test(name))) {
  // A mode changes no choice of an instruction.
  for (const compare of gpu.includes('+') ? [compareOrderings] : [compareOrderings, compareOperations]) {
    const { count, differences } = compare(gpu);
    console.log(
      `${gpu}: ${differences.length} of ${count} ${compare.name.slice('compare'.length).toLowerCase()} differ`,
    );
    for (const difference of differences.slice(0, MOST_SHOWN)) console.log(difference);
    if (differences.length > 0) process.exitCode = 1;
  }
}
