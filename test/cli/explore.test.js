import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { run as explore } from '../../src/cli/commands/explore.js';
import { serve } from '../../src/cli/explore/page-server.js';
import { ServedSource } from '../../src/cli/explore/served-source.js';
import { openInput } from '../../src/cli/io/files.js';

const folder = mkdtempSync(join(tmpdir(), 'wavesmith-'));
const given = join(folder, 'a b.hsaco');
/** Longer than one read. */
const contents = Buffer.alloc(3_000_000, 'kernel');
let server;
let filePath;

beforeAll(async () => {
  mkdirSync(join(folder, 'page'));
  writeFileSync(join(folder, 'page/index.html'), 'the page');
  writeFileSync(join(folder, 'page/content-policy.txt'), "default-src 'none'");
  writeFileSync(join(folder, 'other.txt'), 'not for the page');
  writeFileSync(given, contents);
  const file = { name: 'a b.hsaco', open: () => openInput(given) };
  const served = await serve({ folder: join(folder, 'page'), port: 0, file });
  server = served.server;
  filePath = `/${served.address.split('?file=')[1]}`;
});

afterEach(() => vi.restoreAllMocks());

afterAll(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

async function ask(path, { body, to = server, ...options } = {}) {
  const { address: host, port } = to.address();
  const [response] = await once(request({ host, port, path, agent: false, ...options }).end(body), 'response');
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

describe('the server', () => {
  test('listens on loopback, and serves the page under its policy', async () => {
    expect(server.address().address).toBe('127.0.0.1');
    const { headers, body } = await ask('/?file=x');
    expect(String(body)).toBe('the page');
    expect(headers['content-security-policy']).toBe("default-src 'none'; frame-ancestors 'none'");
  });

  test('serves the given file, as bytes that no browser would show', async () => {
    const { headers, body } = await ask(filePath);
    expect(body.equals(contents)).toBe(true);
    expect(headers).toMatchObject({ 'content-type': 'application/octet-stream', 'x-content-type-options': 'nosniff' });
  });

  test('serves nothing else', async () => {
    const sibling = filePath.replace('a%20b.hsaco', 'other.txt');
    for (const path of ['/other.txt', '/../other.txt', '/%2e%2e/other.txt', '/a%20b.hsaco', '/%', sibling]) {
      expect((await ask(path)).status, path).toBe(404);
    }
  });

  test('takes no upload, and answers to no other name', async () => {
    expect((await ask('/', { method: 'POST' })).status).toBe(405);
    expect((await ask(filePath, { headers: { Host: 'localhost.invalid' } })).status).toBe(403);
    expect((await ask('/', { headers: { Host: 'localhost:8000' } })).status).toBe(200);
  });

  test('outlives its file', async () => {
    rmSync(given);
    expect((await ask(filePath)).status).toBe(500);
    expect((await ask('/')).status).toBe(200);
  });
});

describe('saving a source back', () => {
  const [source, link] = [join(folder, 'k.s'), join(folder, 'link.s')];
  let to;
  let path;
  const tag = async () => (await ask(path, { to, method: 'HEAD' })).headers.etag;
  const put = (body, headers, target = path) => ask(target, { to, method: 'PUT', body, headers });

  beforeAll(async () => {
    writeFileSync(source, 'old');
    symlinkSync(source, link);
    const file = { name: 'link.s', open: () => openInput(link), source: new ServedSource(link) };
    const served = await serve({ folder: join(folder, 'page'), port: 0, file });
    to = served.server;
    path = `/${served.address.split('?file=')[1]}`;
  });

  afterAll(() => to.close());

  test('replaces the file behind a link, and keeps its permissions', async () => {
    chmodSync(source, 0o666);
    expect((await put('new', { 'If-Match': await tag() })).status).toBe(204);
    expect(readFileSync(source, 'utf8')).toBe('new');
    expect(statSync(source).mode & 0o777).toBe(0o666);
  });

  test('names the file in the same way in every run', async () => {
    expect((await ask(path, { to })).headers['wavesmith-file-id']).toBe(new ServedSource(source).id);
    expect(new ServedSource(join(folder, 'other.txt')).id).not.toBe(new ServedSource(source).id);
  });

  test('is refused once the file has changed, and without its version', async () => {
    const seen = await tag();
    expect((await ask(path, { to, headers: { 'If-None-Match': seen } })).status).toBe(304);
    writeFileSync(source, 'changed');
    expect((await ask(path, { to, headers: { 'If-None-Match': seen } })).status).toBe(200);
    expect((await put('lost', { 'If-Match': seen })).status).toBe(412);
    expect((await put('lost', {})).status).toBe(412);
    expect(readFileSync(source, 'utf8')).toBe('changed');
  });

  test('writes no other file, nothing too large, and over no binary', async () => {
    const headers = { 'If-Match': await tag() };
    expect((await put('x', headers, '/index.html')).status).toBe(405);
    expect((await put('x', headers, path.replace('link.s', 'other.txt'))).status).toBe(404);
    expect((await put('x', { ...headers, 'Content-Length': 2 ** 24 + 1 })).status).toBe(413);
    writeFileSync(source, '\x7fELF\0');
    expect((await put('x', headers)).status).toBe(405);
    expect(readFileSync(source, 'utf8')).toBe('\x7fELF\0');
  });
});

test.for([
  [['missing.hsaco'], 1, 'cannot read missing.hsaco'],
  [[folder], 1, `cannot read ${folder}`],
  [['a', 'b'], 2, 'at most one file'],
  [['--port', '70000'], 2, '--port takes a number from 0 to 65535'],
])('explore %j is refused', async ([args, status, message]) => {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  expect(await explore(args)).toBe(status);
  expect(write.mock.calls.join()).toContain(message);
});
