// Measures whole commands beside LLVM 22, how they grow, the emulator and the compiler.
// docs/performance.md has the method and results.
//
//     npm run bench -- [--only REGEX] [--runs N] [--cpu-time]
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { measureCompiler } from './bench/compiler/measure.js';
import { measureEmulator } from './bench/emulator/measure.js';
import { once, options, path, printTable, run } from './bench/harness.js';
import {
  branches,
  distinctInstruction,
  kernel,
  lines,
  MILLION,
  macroSource,
  ROCSPARSE,
  shippedInstructions,
  writeAll,
} from './bench/inputs.js';

const ours = (...args) => [process.execPath, 'dist/cli/main.cjs', ...args];
const llvm = (tool, ...args) => [`${tool}-22`, ...args];
const both = (...args) => [ours(...args), llvm(...args)];
const mc = (gpu, source) => [
  'llvm-mc',
  '-triple=amdgcn-amd-amdhsa',
  `-mcpu=${gpu}`,
  '-filetype=obj',
  source,
  '-o',
  `${source}.o`,
];

// Node would load these certificates at each start, which takes longer than the start itself.
delete process.env.NODE_EXTRA_CA_CERTS;

function file(name, text) {
  writeFileSync(path(name), text);
  return path(name);
}

function measure(command) {
  const start = performance.now();
  run(['/usr/bin/time', '-f', '%M', '-o', path('memory'), ...command], 'ignore');
  return {
    seconds: (performance.now() - start) / 1000,
    megabytes: Number(readFileSync(path('memory'), 'utf8')) / 1024,
  };
}

/** The median run of each command. They take turns, so that a change in load falls on all alike. */
function medians(commands) {
  const rounds = Array.from({ length: Number(options.runs) }, () => commands.map(measure));
  return commands.map(
    (_, i) => rounds.map((round) => round[i]).sort((a, b) => a.seconds - b.seconds)[rounds.length >> 1],
  );
}

const codeObjects = once(() => {
  run(ours('extract', ROCSPARSE, '--out-dir', path('rocsparse')));
  return path('rocsparse');
});
const shipped = (gpu) =>
  once(() =>
    file(
      `${gpu}.s`,
      shippedInstructions(codeObjects(), gpu, (object) => run(llvm('llvm-objdump', '-d', object))),
    ),
  );
const [cdna, rdna] = [shipped('gfx90a'), shipped('gfx1030')];
const plainKernel = once(() => {
  run(ours('build', '--mcpu', 'gfx942', '--expand', file('short.s', kernel('k')), '-o', path('plain.s')));
  return readFileSync(path('plain.s'), 'utf8');
});

function buildingKernels(count) {
  const sources = writeAll(
    path(`batch${count}`),
    Array.from({ length: count }, (_, i) => `${plainKernel()}\n.set variant, ${i}\n`),
  );
  const one = `${llvm(...mc('gfx942', '@')).join(' ')} && ld.lld-22 -shared @.o -o @.hsaco`;
  return [
    ours('build', '--mcpu', 'gfx942', ...sources, '--out-dir', path('built')),
    ['sh', '-c', `printf '%s\\n' ${sources.join(' ')} | xargs -P $(nproc) -I@ sh -c '${one}'`],
  ];
}

const BESIDE_LLVM = {
  'Assemble a million shipped instructions, gfx90a': () => both(...mc('gfx90a', cdna())),
  'Assemble a million shipped instructions, gfx1030': () => both(...mc('gfx1030', rdna())),
  'Assemble a million distinct instructions': () =>
    both(...mc('gfx90a', file('distinct.s', lines(MILLION, distinctInstruction)))),
  'Assemble half a million instructions from macros': () => both(...mc('gfx942', file('macros.s', macroSource(31250)))),
  'Assemble half a million branches, each to its own `.L` label': () =>
    both(...mc('gfx942', file('local-labels.s', branches(500000, '.L')))),
  'The same, with labels that go in the symbol table': () => both(...mc('gfx942', file('labels.s', branches(500000)))),
  'Disassemble a million shipped instructions, gfx90a': () => {
    run(ours(...mc('gfx90a', cdna())));
    return both('llvm-objdump', '-d', `${cdna()}.o`);
  },
  "`disasm` of rocSPARSE's largest code object, beside `llvm-objdump -d`": () => {
    const objects = readdirSync(codeObjects()).map((name) => join(codeObjects(), name));
    const largest = objects.reduce((a, b) => (statSync(b).size > statSync(a).size ? b : a));
    return [ours('disasm', largest), llvm('llvm-objdump', '-d', largest)];
  },
  "List rocSPARSE's kernels": () => [
    ours('info', '--json', ROCSPARSE),
    llvm('llvm-readelf', '--notes', ...readdirSync(codeObjects()).map((name) => join(codeObjects(), name))),
  ],
  'Build 200 kernels': () => buildingKernels(200),
  'Build one kernel': () => buildingKernels(1),
  'Assemble one instruction': () => both(...mc('gfx942', file('tiny.s', 's_endpgm\n'))),
};

const building = (text) =>
  ours('build', '--mcpu', 'gfx942', file(`grown${text.length}.s`, text), '-o', path('grown.hsaco'));

/** Each is the usual size, and the command for a size. */
const GROWTH = {
  Lines: [MILLION, (count) => building(lines(count, distinctInstruction))],
  Labels: [50000, (count) => building(branches(count))],
  Sections: [5000, (count) => building(lines(count, (i) => `.section .text.f${i},"ax",@progbits\nf${i}: s_endpgm`))],
  'Macro calls': [50000, (count) => building(macroSource(count / 5))],
  'Kernels in a file': [500, (count) => building(lines(count, (i) => kernel(`k${i}`)))],
  'Objects in a link': [
    500,
    (count) => {
      const sources = writeAll(
        path(`link${count}`),
        Array.from({ length: count }, (_, i) => kernel(`k${i}`)),
      );
      run(ours('build', '--mcpu', 'gfx942', '-c', ...sources, '--out-dir', path(`link${count}`)));
      return ours('link', ...sources.map((source) => source.replace(/s$/, 'o')), '-o', path('grown.hsaco'));
    },
  ],
};

const cell = ({ seconds, megabytes }) => `${seconds.toPrecision(seconds < 1 ? 2 : 3)} s, ${megabytes.toFixed(0)} MB`;

await printTable(['Job', 'Wavesmith', 'LLVM 22', 'Times as fast'], BESIDE_LLVM, (commands) => {
  const [a, b] = medians(commands());
  return [cell(a), cell(b), (b.seconds / a.seconds).toFixed(1)];
});
await printTable(['What grows', 'Size', 'At that size', 'At ten times'], GROWTH, ([size, command]) => [
  size.toLocaleString('en'),
  ...medians([command(size), command(10 * size)]).map(cell),
]);
await measureEmulator();
await measureCompiler();
