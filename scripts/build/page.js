// Bundles the explorer into dist/web: a folder of static files that any host can serve.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { notices } from './notices.js';

const PAGE = 'src/web/page';
const OUT = 'dist/web';
/** What a first visit shows. */
const FIRST_EXAMPLE = 'vector-add-gfx942.s';
/** The page loads its own files and reaches no other host. WebAssembly is for zstd. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

const read = (path) => readFileSync(path, 'utf8');

const examples = {
  name: 'examples',
  setup(bundler) {
    bundler.onResolve({ filter: /^wavesmith:examples$/ }, ({ path }) => ({ path, namespace: 'examples' }));
    bundler.onLoad({ filter: /./, namespace: 'examples' }, () => {
      const names = readdirSync('examples').filter((name) => /\.(s|ll)$/.test(name));
      const list = names
        .sort((a, b) => (b === FIRST_EXAMPLE) - (a === FIRST_EXAMPLE))
        .map((name) => ({ name, text: read(`examples/${name}`) }));
      return { contents: `export const EXAMPLES = ${JSON.stringify(list)};` };
    });
  },
};

/** `package.json` leads to the built module, which does not exist yet. */
const noThreads = {
  name: 'no-threads',
  setup: (bundler) => bundler.onResolve({ filter: /^#threads$/ }, () => ({ path: resolve('src/threads/none.ts') })),
};

export async function buildPage() {
  const { metafile } = await build({
    entryPoints: [
      { in: `${PAGE}/main.ts`, out: 'page' },
      { in: `${PAGE}/styles/page.css`, out: 'page' },
      { in: 'src/web/worker/main.ts', out: 'worker' },
    ],
    outdir: OUT,
    bundle: true,
    // The decompressors are fetched when a file needs them.
    splitting: true,
    format: 'esm',
    target: 'es2022',
    minify: true,
    metafile: true,
    plugins: [examples, noThreads],
    logLevel: 'warning',
  });
  writeFileSync(`${OUT}/content-policy.txt`, POLICY);
  writeFileSync(`${OUT}/index.html`, read(`${PAGE}/index.html`).replace('POLICY', POLICY));
  // The folder may be published on its own, so it has its own notices.
  writeFileSync(`${OUT}/licences.txt`, notices([metafile]));
  copyFileSync(`${PAGE}/icon.svg`, `${OUT}/icon.svg`);
}
