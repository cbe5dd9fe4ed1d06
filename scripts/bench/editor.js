// Measures the CPU time that the language server takes over an edit, in all its threads. It needs Linux's /proc.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createProtocolConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { printTable, run } from './harness.js';
import { macroSource } from './inputs.js';

const MAIN = 'dist/cli/main.cjs';
const ROCRAND = '/usr/lib/x86_64-linux-gnu/librocrand.so.1';
const EDITS = 5;
const TICK_MS = 10;

/** Compiler output of at least `count` instructions. The kernels after those are emptied. */
function rocrand(count) {
  const source = run([process.execPath, MAIN, 'disasm', ROCRAND, '--gpu', 'gfx90a:xnack-']);
  let kept = 0;
  let isFull = false;
  return source.replace(/^[ \t]+[a-z]+_\w+\b(?!:).*\n/gm, (line) => {
    const ends = line.includes('s_endpgm');
    if (isFull) return ends ? line : '';
    isFull = ++kept >= count && ends;
    return line;
  });
}

async function measure(makeText) {
  const text = makeText();
  const server = spawn(process.execPath, [MAIN, 'lsp'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createProtocolConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  connection.listen();
  function cpuTime() {
    const [user, system] = readFileSync(`/proc/${server.pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11);
    return (Number(user) + Number(system)) * TICK_MS;
  }
  await connection.sendRequest('initialize', { capabilities: {}, initializationOptions: { gpu: 'gfx90a' } });
  await connection.sendNotification('initialized', {});

  const uri = 'untitled:bench';
  const start = { line: 0, character: 0 };
  async function time(method, params) {
    const before = cpuTime();
    const published = new Promise((resolve) => connection.onNotification('textDocument/publishDiagnostics', resolve));
    await connection.sendNotification(`textDocument/${method}`, params);
    await published;
    const checked = cpuTime();
    const range = { start, end: { line: 2000, character: 0 } };
    const hints = await connection.sendRequest('textDocument/inlayHint', { textDocument: { uri }, range });
    if (hints.length === 0) throw new Error('the source has no hints, so it did not assemble');
    return [checked - before, cpuTime() - checked];
  }
  const [first] = await time('didOpen', { textDocument: { uri, languageId: 'asm', version: 0, text } });
  const edits = [];
  for (let version = 1; version <= EDITS; version++) {
    const contentChanges = [{ range: { start, end: start }, text: '\n' }];
    edits.push(await time('didChange', { textDocument: { uri, version }, contentChanges }));
  }
  server.stdin.end();
  const median = (at) => edits.map((edit) => edit[at]).sort((a, b) => a - b)[EDITS >> 1];
  return [text.split('\n').length.toLocaleString('en'), ...[first, median(0), median(1)].map((ms) => `${ms} ms`)];
}

await printTable(
  ['Source', 'Lines', 'First check', 'Check after an edit', 'Then values and hints'],
  {
    'rocRAND for gfx90a, 20,000 instructions': () => rocrand(20_000),
    'Macros that make 20,000 instructions': () => `${macroSource(1250)}\ns_endpgm\n`,
  },
  measure,
);
