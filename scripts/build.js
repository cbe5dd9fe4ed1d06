// Bundles the library, and each command on its own, so that a run parses only the code it needs.
// The commands are CommonJS because Node starts those faster than ES modules.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { build } from 'esbuild';
import { notices } from './build/notices.js';
import { buildPage } from './build/page.js';
import { joinChunks, splitOptions } from './build/split-command.js';

const commands = readdirSync('src/cli/commands').map((file) => file.replace(/\.ts$/, ''));

/** Makes the commands load the compiler of LLVM IR only when they need it. */
const separateCompiler = {
  name: 'separate-compiler',
  setup(bundler) {
    bundler.onResolve({ filter: /\/compile-ir\.js$/ }, () => ({ path: resolve('src/cli/startup/load-compiler.ts') }));
  },
};

const COMMON = { outbase: 'src', outdir: 'dist', bundle: true, target: 'node20', logLevel: 'warning' };

/**
 * In Node 20 each result of `{ ...a, b }` has a hidden class of its own, so all code that reads such objects stays
 * slow. `Object.assign` shares them, and is quicker than the helpers that esbuild would write in its place.
 */
async function bundle({ finish = (files) => files, ...options }) {
  const supported = { ...options.supported, 'object-rest-spread': false };
  const { outputFiles, metafile } = await build({ ...COMMON, ...options, supported, write: false, metafile: true });
  for (const { path, text } of finish(outputFiles)) {
    mkdirSync(dirname(path), { recursive: true });
    const mode = text.startsWith('#!') ? 0o755 : 0o644;
    writeFileSync(path, text.replace(/\b__spread(Values|Props)\(/g, 'Object.assign('), { mode });
  }
  return metafile;
}

/** Without comments the text is ASCII, which V8 holds in half the space. Names stay, for stack traces. */
const PROGRAM = { platform: 'node', minifyWhitespace: true, lineLimit: 200, supported: { 'dynamic-import': false } };

const buildPrograms = (names, options) =>
  bundle({
    entryPoints: names.map((name) => `src/${name}.ts`),
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    ...PROGRAM,
    ...options,
  });

/** The loader is also built alone, for the fuzzer. */
const buildEntries = () => buildPrograms(['cli/main', 'cli/build-thread', 'cli/startup/load-bundle']);

const buildWorkers = () => buildPrograms(['threads/helper', 'lsp/worker']);

const buildPythonServer = () => buildPrograms(['python/server', 'python/watchdog']);

/** A bundle is one function, which `loadBundle` calls. */
const banner = '(function (require, module, exports, __filename, __dirname, loadBundle, sharedExports) {';
const footer = '})';

const buildCommands = () =>
  buildPrograms(
    [...commands.filter((name) => name !== 'build').map((name) => `cli/commands/${name}`), 'api/compile-ir'],
    {
      banner: { js: banner },
      footer: { js: footer },
      plugins: [separateCompiler],
    },
  );

const buildSplitCommand = () =>
  buildPrograms([], {
    ...splitOptions([separateCompiler]),
    finish: (files) => joinChunks(files, { ...PROGRAM, banner: `${banner}"use strict";`, footer }),
  });

/** Splitting keeps what is imported on demand, such as the decompressors, out of the first load. */
const buildLibrary = () =>
  bundle({
    entryPoints: ['src/index.ts', 'src/threads/node.ts', 'src/threads/none.ts'],
    format: 'esm',
    platform: 'neutral',
    packages: 'external',
    external: ['#threads'],
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
  });

rmSync('dist', { recursive: true, force: true });
const [, ...metafiles] = await Promise.all([
  buildPage(),
  buildEntries(),
  buildWorkers(),
  buildPythonServer(),
  buildCommands(),
  buildSplitCommand(),
  buildLibrary(),
]);
writeFileSync('dist/licences.txt', notices(metafiles));
writeFileSync('dist/python/version.txt', JSON.parse(readFileSync('package.json', 'utf8')).version);
