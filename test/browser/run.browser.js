// The library's `run`, as an application would bundle it, on a page that is not cross-origin isolated.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { build } from 'esbuild';
import { expect, onTestFinished } from 'vitest';
import { test } from './harness.js';

const POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; img-src data:";
const SAXPY = readFileSync('examples/saxpy-gfx1201.s', 'utf8');
const MATRIX_MULTIPLY = readFileSync('examples/matrix-multiply-gfx90a.s', 'utf8');

/** It runs in the browser. */
async function launches(run, saxpy, matrixMultiply) {
  const count = 2 ** 20;
  const [x, y] = [Float32Array.from({ length: count }, (_, i) => i), new Float32Array(count).fill(1)];
  const large = await run(saxpy, { groups: count / 256, groupSize: 256, args: [x, y, 2, count] });

  const [a, b, c] = [new Float32Array(64).fill(2), new Float32Array(64).fill(3), new Float32Array(256)];
  await run(matrixMultiply, { groups: [1, 1], groupSize: [16, 4], args: [a, b, c, 16, 4] });

  const stray = await run(saxpy, { groups: 1, groupSize: 32, args: [a.subarray(60), b, 1, 5] });
  const endless = {
    mcpu: 'gfx900',
    groups: 4,
    groupSize: 1,
    maxInstructions: Infinity,
    signal: AbortSignal.timeout(1),
  };
  return {
    isolated: crossOriginIsolated,
    large: { ...large, isRight: y.every((value, i) => value === 2 * i + 1) },
    products: [...new Set(c)],
    stray: stray.findings.map(({ rule, lane, instruction, source }) => [rule, lane, instruction, source[0].line]),
    stopped: await run('.kernel k\nagain: s_branch again\n.end_kernel', endless).catch(({ name }) => name),
  };
}

async function serve() {
  const contents = `import { run } from 'wavesmith';
    const results = () => (${launches})(run, ...${JSON.stringify([SAXPY, MATRIX_MULTIPLY])});
    if (globalThis.document) globalThis.results = results;
    else results().then(postMessage, (error) => postMessage(error.stack));`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    format: 'esm',
    write: false,
  });
  const server = createServer(({ url }, response) => {
    const isScript = url === '/application.js';
    response.writeHead(200, {
      'content-type': isScript ? 'text/javascript' : 'text/html',
      'content-security-policy': POLICY,
    });
    const page = '<link rel="icon" href="data:,"><script type="module" src="application.js"></script>';
    response.end(isScript ? outputFiles[0].text : page);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

const inWorker = () =>
  new Promise((resolve) => {
    new Worker('application.js', { type: 'module' }).onmessage = ({ data }) => resolve(data);
  });

test.for([
  ["the page's own thread", () => globalThis.results()],
  ['a worker', inWorker],
])('kernels run on %s', async ([, start], { page }) => {
  await page.goto(await serve());
  expect(await page.evaluate(start)).toEqual({
    isolated: false,
    large: { findings: [], statistics: { instructions: 14 * 2 ** 15, waves: 2 ** 15 }, isRight: true },
    products: [24],
    stray: [['out-of-bounds', 4, 'global_load_b32 v2, v1, s[4:5]', 15]],
    stopped: 'TimeoutError',
  });
});
