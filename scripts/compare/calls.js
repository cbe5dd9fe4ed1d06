// Shows on the emulator that a function of llc-22's can call one of ours, and be called by it. Run it after a build:
//   node scripts/compare/calls.js [REGEX of GPUs]
import { assemble, link, run } from '../../dist/index.js';
import { CASES, faultOf, modulesOf } from '../../test/compile/calls/cases.js';
import { llvmCompile, targetOf } from './compilers.js';

// biome-ignore format: A line for each group reads better than a line for each name.
const GPUS = [
  'gfx700', 'gfx803', 'gfx900', 'gfx908', 'gfx90a', 'gfx942',
  'gfx1010', 'gfx1030+wave64', 'gfx1100', 'gfx1151+wave64', 'gfx1201', 'gfx1250',
];

function bytesOf({ bytes, diagnostics }) {
  if (!bytes) throw new Error(diagnostics.map(({ message }) => message).join('\n'));
  return bytes;
}

const COMPILERS = {
  LLVM: (gpu, source) => llvmCompile(gpu, source, '-filetype=obj'),
  Wavesmith: (gpu, contents) => bytesOf(assemble({ name: 'part.ll', contents }, targetOf(gpu))),
};

const { near, far } = modulesOf(CASES);

async function compare(gpu) {
  const [theirs, ours] = Object.values(COMPILERS).map((compile) => [near, far].map((part) => compile(gpu, part)));
  const linked = (...objects) => bytesOf(link(objects.map((contents, i) => ({ name: `${i}.o`, contents }))));
  const mixed = { 'their kernel': linked(theirs[0], ours[1]), 'our kernel': linked(ours[0], theirs[1]) };
  const [faults, beyondLlvm] = [[], new Set()];
  for (const each of CASES) {
    for (const [which, codeObject] of Object.entries(mixed)) {
      const fault = await faultOf(run, codeObject, each);
      if (!fault) continue;
      // LLVM 22 miscompiles a few of these for older GPUs. Then our two parts must work together.
      const isTheirs = (await faultOf(run, linked(...theirs), each)) && !(await faultOf(run, linked(...ours), each));
      if (isTheirs) beyondLlvm.add(each.name);
      else faults.push(`with ${which}, ${fault}`);
    }
  }
  const note = beyondLlvm.size > 0 ? ` (LLVM's own two parts fail ${[...beyondLlvm].join(', ')})` : '';
  console.log([`${gpu}: ${faults.length} faults in ${CASES.length} programs${note}`, ...faults].join('\n  '));
  if (faults.length > 0) process.exitCode = 1;
}

const only = new RegExp(process.argv[2] ?? '');
for (const gpu of GPUS) if (only.test(gpu)) await compare(gpu);
