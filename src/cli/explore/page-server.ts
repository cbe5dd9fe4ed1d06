/** Serves the built page, and at most one other file, to this machine alone. The page may replace that file. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { type ByteSource, bytesSource, peek } from '../../core/bytes/byte-source.js';
import { FILE_ID_HEADER, LARGEST_SOURCE } from '../../language/source-file.js';
import type { ServedSource } from './served-source.js';

const LOOPBACK = '127.0.0.1';
/** Another site can point a name of its own at loopback. The port is free, so that a tunnel may change it. */
const LOCAL_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;
const CHUNK_SIZE = 1 << 20;

const TEXT = 'text/plain; charset=utf-8';
const TYPES: Partial<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};

/** A worker takes its policy from its own response, and not from the page's <meta>. */
const headersFor = (folder: string) =>
  new Map([
    ['Content-Security-Policy', `${readFileSync(join(folder, 'content-policy.txt'), 'utf8')}; frame-ancestors 'none'`],
    ['Cross-Origin-Resource-Policy', 'same-origin'],
    ['X-Content-Type-Options', 'nosniff'],
    ['Cache-Control', 'no-store'],
  ]);

interface Resource {
  readonly type: string;
  /** Called for each request. */
  open(): ByteSource & { close?(): void };
  /** Only a regular file has it. */
  readonly source?: ServedSource;
}

export interface ServeOptions {
  /** Holds the built page. */
  readonly folder: string;
  /** Zero takes any free port. */
  readonly port: number;
  readonly file?: Omit<Resource, 'type'> & { readonly name: string };
}

function* chunks(source: ByteSource): Generator<Uint8Array> {
  for (let at = 0; at < source.size; at += CHUNK_SIZE) yield peek(source, at, CHUNK_SIZE);
}

function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { 'Content-Type': TEXT, Allow: 'GET, HEAD' }).end(reason);
}

/** A request's path is only ever a key of `resources`. It never reaches the file system. */
async function respond(resources: ReadonlyMap<string, Resource>, request: IncomingMessage, response: ServerResponse) {
  const { method, url = '', headers } = request;
  if (!LOCAL_HOST.test(headers.host ?? '')) return refuse(response, 403, 'this server answers only to localhost');
  const resource = resources.get(url.split('?')[0]);
  if (!resource) return refuse(response, 404, 'no such file');
  if (method === 'GET' || method === 'HEAD') return send(resource, request, response);
  if (method === 'PUT' && resource.source) return receive(resource.source, request, response);
  refuse(response, 405, 'nothing can be sent to this address');
}

async function send({ type, open, source }: Resource, { method, headers }: IncomingMessage, response: ServerResponse) {
  const version = source?.read();
  if (source && version) response.setHeader('ETag', version.tag).setHeader(FILE_ID_HEADER, source.id);
  if (version && headers['if-none-match'] === version.tag) return void response.writeHead(304).end();
  const contents: ReturnType<Resource['open']> = version ? bytesSource(version.bytes) : open();
  try {
    response.writeHead(200, { 'Content-Type': type, 'Content-Length': contents.size });
    await pipeline(Readable.from(method === 'GET' ? chunks(contents) : [], { objectMode: false }), response);
  } finally {
    contents.close?.();
  }
}

/** A browser lets another site send a PUT only if the server allows it beforehand, which this one never does. */
async function receive(source: ServedSource, request: IncomingMessage, response: ServerResponse) {
  const { 'content-length': size, 'if-match': expected } = request.headers;
  if (!(Number(size) <= LARGEST_SOURCE)) return refuse(response, 413, 'a source may have up to 16 MiB');
  const bytes = await buffer(request);
  const version = source.read();
  if (!version) return refuse(response, 405, 'the file is not a source');
  if (version.tag !== expected) return refuse(response, 412, 'the file has changed on disk');
  source.replace(bytes);
  response.writeHead(204).end();
}

function pageResources(folder: string): Map<string, Resource> {
  const resources = new Map<string, Resource>();
  for (const name of readdirSync(folder)) {
    const source = bytesSource(readFileSync(join(folder, name)));
    const resource = { type: TYPES[extname(name)] ?? TEXT, open: () => source };
    resources.set(`/${name}`, resource);
    if (name === 'index.html') resources.set('/', resource);
  }
  return resources;
}

/** Resolves once it listens. The address opens the page, with the file if there is one. */
export async function serve({ folder, port, file }: ServeOptions): Promise<{ server: Server; address: string }> {
  const resources = pageResources(folder);
  const headers = headersFor(folder);
  let query = '';
  if (file) {
    // Every user of the machine can reach loopback, so the file's path is one that they cannot guess.
    const path = `${randomUUID()}/${encodeURIComponent(file.name)}`;
    resources.set(`/${path}`, { type: 'application/octet-stream', ...file });
    query = `?file=${path}`;
  }
  const server = createServer((request, response) => {
    response.setHeaders(headers);
    respond(resources, request, response).catch((error: Error) => {
      if (response.headersSent) response.destroy();
      else refuse(response, 500, error.message);
    });
  });
  await once(server.listen(port, LOOPBACK), 'listening');
  return { server, address: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/${query}` };
}
