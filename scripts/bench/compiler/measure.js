// Measures the compiler beside `llc -O2`: how long it takes, and what its code executes and stalls for.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build, inspect, link } from '../../../dist/index.js';
import { byItem, fractions, GROUP_SIZE, LAUNCHES, words } from '../emulator/launches.js';
import { now, once, options, path, printTable, run } from '../harness.js';
import { estimateCycles } from './latency.js';

const KERNELS = fileURLToPath(new URL('kernels.cl', import.meta.url));
const GPUS = ['gfx942', 'gfx1100'];
const TRIPLE = 'amdgcn-amd-amdhsa';
const GROUPS = 4;
/** A JIT compiles many kernels in one process, so the first compiles are not timed. */
const WARM_UPS = 20;

const floats = (count) => fractions(Float32Array, count);

/** Each has its kernel, and the arguments for a number of work-groups. The first argument is the result. */
const ROWS = {
  ...Object.fromEntries(Object.entries(LAUNCHES).map(([name, [kernel, , make]]) => [name, [kernel, make]])),
  'Matrix product in registers': ['tiles', byItem((n) => [new Float32Array(16 * n), floats(4096), floats(4096), 64])],
  'Sum of inverse distances': ['potential', byItem((n) => [new Float32Array(n), floats(4 * n), 256])],
  'Activation function': ['logistic', byItem((n) => [new Float32Array(4 * n), floats(4 * n)])],
  'Rounds of a hash': ['mix', byItem((n) => [new Uint32Array(4 * n), words(4 * n)])],
  'Maxima of 128 rows': ['columns', byItem((n) => [new Float32Array(n), floats(128 * GROUP_SIZE)])],
};

/** Gives the path of one kernel's optimised IR. */
function irFor(mcpu) {
  const all = once(() => {
    const flags = ['-O2', '-target', TRIPLE, `-mcpu=${mcpu}`, '-nogpulib', '-S', '-emit-llvm'];
    run(['clang-22', ...flags, KERNELS, '-o', path(`${mcpu}.ll`)]);
    return path(`${mcpu}.ll`);
  });
  return (kernel) => {
    const keep = ['-passes=internalize,globaldce', `-internalize-public-api-list=${kernel}`];
    run(['opt-22', ...keep, '-S', all(), '-o', path(`${kernel}.ll`)]);
    return path(`${kernel}.ll`);
  };
}

const bestOf = (seconds) => Math.min(...Array.from({ length: Number(options.runs) }, seconds));

function timeCall(work) {
  const start = now();
  work();
  return now() - start;
}

/** Leaves the object in llc.o. */
function timeLlc(mcpu, ir) {
  const llc = ['llc-22', '-O2', `-mtriple=${TRIPLE}`, `-mcpu=${mcpu}`, '-filetype=obj', ir, '-o', path('llc.o')];
  const printed = run(['bash', '-c', 'TIMEFORMAT="%3R %3U %3S"; { time "$@" 2>&3; } 3>&2 2>&1', 'bash', ...llc]);
  const [elapsed, user, system] = printed.replaceAll(',', '.').split(' ').map(Number);
  return options['cpu-time'] ? user + system : elapsed;
}

function startUpOfLlc(mcpu) {
  writeFileSync(path('empty.ll'), '');
  return bestOf(() => timeLlc(mcpu, path('empty.ll')));
}

function checked({ bytes, diagnostics }) {
  if (!bytes) throw new Error(diagnostics[0].message);
  return bytes;
}

async function execute(code, mcpu, kernel, argumentsFor) {
  const launch = { kernel, groups: GROUPS, groupSize: GROUP_SIZE, args: argumentsFor(GROUPS) };
  const counts = await estimateCycles(code, launch, { mcpu });
  return { ...counts, waves: inspect(code).kernels[0].occupancy, result: launch.args[0] };
}

/** Gives the cells of a row, and its ratios. */
async function compare(mcpu, ir, startUp, [kernel, argumentsFor]) {
  const input = { name: 'k.ll', contents: readFileSync(ir, 'utf8') };
  const compile = () => checked(build(input, { mcpu }));
  for (let i = 0; i < WARM_UPS; i++) compile();
  const [seconds, llcSeconds] = [bestOf(() => timeCall(compile)), bestOf(() => timeLlc(mcpu, ir)) - startUp];
  const linked = checked(link([{ name: 'llc.o', contents: readFileSync(path('llc.o')) }]));
  const ours = await execute(compile(), mcpu, kernel, argumentsFor);
  const theirs = await execute(linked, mcpu, kernel, argumentsFor);
  // Either compiler may fuse a multiply-add that the other does not.
  const tolerance = ours.result instanceof Uint32Array ? 0 : 1e-5;
  if (!ours.result.every((value, i) => Math.abs(value - theirs.result[i]) <= tolerance * Math.abs(value)))
    throw new Error(`the results of ${kernel} differ`);
  const ratios = [llcSeconds / seconds, ours.instructions / theirs.instructions, ours.cycles / theirs.cycles];
  return { ratios, milliseconds: (1e3 * seconds).toPrecision(2), waves: `${ours.waves} / ${theirs.waves}` };
}

const cellsOf = ({ ratios: [speed, instructions, cycles], milliseconds, waves }) => [
  milliseconds ? `${milliseconds} ms` : '',
  speed.toFixed(1),
  instructions.toFixed(2),
  cycles.toFixed(2),
  waves ?? '',
];

const meanOf = (rows) => ({
  ratios: rows[0].ratios.map(
    (_, i) => rows.reduce((product, { ratios }) => product * ratios[i], 1) ** (1 / rows.length),
  ),
});

export async function measureCompiler() {
  for (const mcpu of GPUS) {
    const [ir, startUp, measured] = [irFor(mcpu), once(() => startUpOfLlc(mcpu)), []];
    const headings = [`Compiled for ${mcpu}`, 'Time', 'Times as fast', 'Instructions', 'Cycles', 'Waves'];
    const measure = async (row) => {
      if (!row) return measured.length > 0 ? cellsOf(meanOf(measured)) : [];
      measured.push(await compare(mcpu, ir(row[0]), startUp(), row));
      return cellsOf(measured.at(-1));
    };
    await printTable(headings, { ...ROWS, 'Geometric mean': undefined }, measure, `compiler ${mcpu}`);
  }
}
