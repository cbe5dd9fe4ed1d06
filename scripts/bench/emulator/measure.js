// Measures the emulator beside PoCL and Oclgrind, and how soon a launch starts.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build, run as emulate } from '../../../dist/index.js';
import { now, once, options, path, printTable, run } from '../harness.js';
import { GROUP_SIZE, LAUNCHES, MATRIX_LOOPS, MATRIX_TURNS, mixedKernel } from './launches.js';

const [KERNELS, HOST] = ['kernels.cl', 'host.c'].map((name) => fileURLToPath(new URL(name, import.meta.url)));
const RUNS = Number(options.runs);

async function timeLaunch(code, launch) {
  const start = now();
  const { findings } = await emulate(code, launch);
  if (findings.length > 0) throw new Error(findings[0].message);
  return now() - start;
}

/** The seconds of `count` launches. `next` gives the code object and the options of each. */
async function timeLaunches(count, next) {
  const times = [];
  for (let i = 0; i < count; i++) times.push(await timeLaunch(...next(i)));
  return times.sort((a, b) => a - b);
}

const codeObject = once(() => {
  const target = ['-target', 'amdgcn-amd-amdhsa', '-mcpu=gfx942', '-nogpulib'];
  run(['clang-22', '-O2', ...target, '-c', KERNELS, '-o', path('kernels.o')]);
  return readFileSync(path('kernels.o'));
});

const host = once(() => {
  run(['clang-22', '-O1', HOST, '-lOpenCL', '-o', path('host')]);
  copyFileSync(KERNELS, path('kernels.cl'));
  return [path('host'), path('kernels.cl')];
});

/** `simulator` is the command that runs the host, if any. */
function runPeer(simulator, runs, { kernel, groups, args }) {
  const words = args.map((arg, i) => (typeof arg === 'number' ? arg : path(`argument${i}`)));
  for (const [i, arg] of args.entries()) if (typeof arg !== 'number') writeFileSync(words[i], arg);
  const clock = options['cpu-time'] ? 'cpu' : 'wall';
  const printed = run([...simulator, ...host(), kernel, groups, runs, clock, ...words].map(String));
  const result = new args[0].constructor(new Uint8Array(readFileSync(words[0])).buffer);
  return { seconds: Math.min(...printed.trim().split('\n').map(Number)), result };
}

/** The seconds of the emulator and of a peer, whose results must agree. A peer may not fuse a multiply-add. */
async function race(simulator, { kernel, groups, args }, check = false) {
  const { seconds, result } = runPeer(simulator, simulator.length > 0 ? 1 : RUNS, { kernel, groups, args });
  const launch = { kernel, groups, groupSize: GROUP_SIZE, args, check };
  const [best] = await timeLaunches(RUNS, () => {
    args[0].fill(0);
    return [codeObject(), launch];
  });
  const tolerance = result instanceof Uint32Array ? 0 : 1e-5;
  if (!args[0].every((value, i) => Math.abs(value - result[i]) <= tolerance * Math.abs(result[i])))
    throw new Error(`the results of ${kernel} differ`);
  return [best, seconds];
}

const milliseconds = (seconds) => `${Number((1e3 * seconds).toPrecision(seconds < 0.1 ? 2 : 3))} ms`;
const ratio = ([ours, theirs]) => Number((theirs / ours).toPrecision(2));

async function besidePeers([kernel, sizes, argumentsFor]) {
  const [long, short] = sizes.map((groups) => () => ({ kernel, groups, args: argumentsFor(groups) }));
  const native = await race([], long());
  const simulated = [await race(['oclgrind'], short()), await race(['oclgrind', '--data-races'], short(), true)];
  return [...native.map(milliseconds), ...[native, ...simulated].map(ratio)];
}

const nativeMultiplications = once(() => {
  const [kernel, [groups], argumentsFor] = LAUNCHES['Matrix product through LDS'];
  const args = argumentsFor(groups);
  return args.at(-1) ** 3 / runPeer([], RUNS, { kernel, groups, args }).seconds;
});

async function matrixRate({ source, mcpu, groupSize }) {
  const [groups, { bytes }] = [64, build(source, { mcpu })];
  const [best] = await timeLaunches(RUNS, () => [bytes, { groups, groupSize }]);
  const rate = (groups * MATRIX_TURNS * 16 ** 3) / best;
  return [`${(rate / 1e9).toFixed(1)} billion`, (rate / nativeMultiplications()).toFixed(1)];
}

/** Each is a count of launches, the length of their kernels, and how many different kernels there are. */
const STARTS = {
  'The first run of 100 instructions': [21, 100, 21],
  'A later run of the same': [2001, 100, 1],
  'The first run of 100,000 instructions': [3, 100_000, 3],
};

async function startTime([count, length, kernels]) {
  const codes = Array.from({ length: kernels }, (_, i) => build(mixedKernel(length, i), { mcpu: 'gfx942' }).bytes);
  const launch = { groups: 1, groupSize: 64, args: [new Uint32Array(64)] };
  const times = await timeLaunches(count, (i) => [codes[i % kernels], launch]);
  return [milliseconds(times[count >> 1])];
}

export async function measureEmulator() {
  const peers = ['Wavesmith', 'PoCL', 'Beside PoCL', 'Beside Oclgrind', 'Beside Oclgrind, checked'];
  await printTable(['Kernel', ...peers], LAUNCHES, besidePeers, 'emulator');
  await printTable(['Instruction', 'Multiplications a second', 'Beside PoCL'], MATRIX_LOOPS, matrixRate, 'emulator');
  await printTable(['Launch of one wave', 'Time'], STARTS, startTime, 'emulator');
}
