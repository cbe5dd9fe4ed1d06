// Bundles the library, and each command on its own, so that a run parses only the code it needs.
// The commands are CommonJS because Node starts those faster than ES modules.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { build } from 'esbuild';
import { notices } from './build-notices.js';
import { buildPage } from './build-page.js';

const commands = readdirSync('src/cli/commands').map((file) => file.replace(/\.ts$/, ''));

/** Makes an import of `./commands/x.js` load that command's bundle through its code cache. */
const separateCommands = {
  name: 'separate-commands',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/commands\// }, ({ path }) => ({ path, namespace: 'command' }));
    bundler.onLoad({ filter: /./, namespace: 'command' }, ({ path }) => ({
      contents: `
        import { loadBundle } from './startup/load-bundle.js';
        module.exports = loadBundle(require('node:path').join(__dirname, '${path.replace(/\.js$/, '.cjs')}'));`,
      resolveDir: 'src/cli',
    }));
  },
};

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
async function bundle(options) {
  const supported = { ...options.supported, 'object-rest-spread': false };
  const { outputFiles, metafile } = await build({ ...COMMON, ...options, supported, write: false, metafile: true });
  for (const { path, text } of outputFiles) {
    mkdirSync(dirname(path), { recursive: true });
    const mode = text.startsWith('#!') ? 0o755 : 0o644;
    writeFileSync(path, text.replace(/\b__spread(Values|Props)\(/g, 'Object.assign('), { mode });
  }
  return metafile;
}

const buildPrograms = (names, options) =>
  bundle({
    entryPoints: names.map((name) => `src/${name}.ts`),
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    platform: 'node',
    // Without comments the text is ASCII, which V8 holds in half the space. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 200,
    supported: { 'dynamic-import': false },
    ...options,
  });

/** The loader is also built alone, for the fuzzer. */
const buildEntries = () =>
  buildPrograms(['cli/main', 'cli/build-thread', 'cli/startup/load-bundle'], { plugins: [separateCommands] });

const buildWorkers = () => buildPrograms(['threads/helper', 'lsp/worker']);

const buildPythonServer = () => buildPrograms(['python/server', 'python/watchdog']);

const buildCommands = () =>
  buildPrograms([...commands.map((name) => `cli/commands/${name}`), 'api/compile-ir'], {
    banner: { js: '(function (require, module, exports, __filename, __dirname) {' },
    footer: { js: '})' },
    plugins: [separateCompiler],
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
  buildLibrary(),
]);
writeFileSync('dist/licences.txt', notices(metafiles));
writeFileSync('dist/python/version.txt', JSON.parse(readFileSync('package.json', 'utf8')).version);
