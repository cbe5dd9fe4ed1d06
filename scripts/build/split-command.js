// V8 takes time to load each function of a bundle, called or not. So what `build` seldom needs goes in a second bundle,
// which is loaded at the first call of one of its functions. The two share one copy of every other module.
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { transformSync } from 'esbuild';

const COMMAND = 'cli/commands/build';
const RARE = 'cli/build-rare';

/** Others may import only functions from these. What nothing else imports goes with them. */
const RARE_MODULES = [
  'asm/amdgpu/headers/descriptor/print',
  'asm/amdgpu/notes/legacy-notes',
  'asm/guards/auto-waits',
  'check/code-rules',
  'link/resolve/collect-garbage',
  'link/write/combine-objects',
  'object/metadata/hsa-v2',
  'object/metadata/pal-registers',
  'object/yaml/events',
  'object/yaml/printer',
].map((name) => resolve(`src/${name}.ts`));

const EXPORTED_FUNCTION = /(?<=^export function )\w+|(?<=^export const )\w+(?= = \()/gm;

/** Has a function for each of the module's, which calls that in the second bundle. */
function standIn(path) {
  const names = readFileSync(path, 'utf8').match(EXPORTED_FUNCTION);
  const functions = names.map((name) => `export const ${name} = (...args) => rareFunctions().${name}(...args);`);
  return `import { rareFunctions } from './cli/startup/load-rare.js'; ${functions.join('\n')}`;
}

/** It imports the command too, so that esbuild puts all of the command's code in the chunk that the two share. */
const rareEntry = () =>
  [`import './${COMMAND}.js';`, ...RARE_MODULES.map((path) => `export * from ${JSON.stringify(path)};`)].join('\n');

const separateRare = {
  name: 'separate-rare',
  setup(bundler) {
    bundler.onResolve({ filter: /^rare$/ }, ({ path }) => ({ path, namespace: 'rare' }));
    bundler.onLoad({ filter: /./, namespace: 'rare' }, () => ({ contents: rareEntry(), resolveDir: 'src' }));
    bundler.onResolve({ filter: /^\.\.?\/.*\.js$/, namespace: 'file' }, ({ path, importer, kind }) => {
      // esbuild would make chunks for these, such as the decompressors, even though the command reaches none.
      if (kind === 'dynamic-import') return { external: true };
      const file = resolve(dirname(importer), path.replace(/js$/, 'ts'));
      return RARE_MODULES.includes(file) ? { path: file, namespace: 'stand-in' } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: 'stand-in' }, ({ path }) => ({
      contents: standIn(path),
      resolveDir: 'src',
    }));
  },
};

/** The options with which esbuild writes three ES modules: the two entries, and the chunk that they share. */
export const splitOptions = (plugins) => ({
  entryPoints: { [COMMAND]: `src/${COMMAND}.ts`, [RARE]: 'rare' },
  format: 'esm',
  splitting: true,
  plugins: [separateRare, ...plugins],
});

const IMPORT = /import\s*\{([^}]*)\}\s*from\s*"\.[^"]*";/;
const EXPORT = /export\s*\{([^}]*)\};\s*$/;
const ALIAS = /([\w$]+)\s+as\s+([\w$]+)/g;

/** Names pass between the parts in plain objects, which are quicker to make and to read than esbuild's getters. */
const withPlainObjects = (text, exportsTo) =>
  text
    .replace(IMPORT, (_, names) => `var {${names.replace(ALIAS, '$1: $2')}} = sharedExports;`)
    .replace(EXPORT, (_, names) => `${exportsTo} = {${names.replace(ALIAS, '$2: $1')}};`);

/** Makes the two bundles from those three modules. The shared chunk and the command's entry become one. */
export function joinChunks(files, options) {
  const named = (name) => files.find(({ path }) => path === resolve(`dist/${name}.cjs`));
  const [entry, rare] = [named(COMMAND), named(RARE)];
  const [shared, ...others] = files.filter((file) => file !== entry && file !== rare);
  if (others.length > 0) throw new Error(`esbuild split ${COMMAND} into more than one shared chunk`);
  if (files.some(({ text }) => /require\(\s*"\./.test(text)))
    throw new Error(`${COMMAND} cannot use import() of a file`);
  const convert = (text) => transformSync(text, { ...options, format: 'cjs' }).code;
  const exporting = `(() => {${withPlainObjects(entry.text, 'module.exports')}})();`;
  return [
    { path: entry.path, text: convert(withPlainObjects(shared.text, 'sharedExports') + exporting) },
    { path: rare.path, text: convert(withPlainObjects(rare.text, 'module.exports')) },
  ];
}
