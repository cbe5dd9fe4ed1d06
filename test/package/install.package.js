/** What a user gets: the package, installed in an empty folder. Both ways install the last commit. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT, Workspace } from '../cli/workspace.js';
import { blocksOf } from '../docs/blocks.js';
import { guidesIn, Reader } from '../docs/run-page.js';

const EXAMPLE = 'node_modules/wavesmith/examples/vector-add-gfx942.s';
const QUIET = ['--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error'];

const CONSUMER = `
import { type BuildResult, build, inspect, members, type RunResult, run } from 'wavesmith';

const result: BuildResult = build('.kernel first()\\ns_endpgm\\n.end_kernel', { mcpu: 'gfx942' });
// @ts-expect-error The types must be real ones, which know that this may be undefined.
result.bytes.length;
export async function kernels(file: Uint8Array): Promise<string[]> {
  const names: string[] = [];
  for await (const member of members(file)) if (member.kind === 'code-object') names.push(inspect(member).kernels[0].name);
  return names.concat(result.bytes ? inspect(result.bytes).kernels[0].name : []);
}
export const launch = (file: Uint8Array, groups: number, threads: number): Promise<RunResult> =>
  run(file, { groups, groupSize: 1, threads, args: [new Uint32Array(1), groups] });
`;

/** Each work-group counts itself in, and waits for all the others. */
const MEETING = `.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.kernel meet(count: ptr, groups: u32)
  s_load_dwordx4 s[8:11], kernarg_ptr, 0
  v_mov_b32 v1, 1
  s_waitcnt 0
  global_atomic_add v0, v1, s[8:9]
again:
  s_sleep 1
  global_load_dword v1, v0, s[8:9] glc
  s_waitcnt 0
  v_cmp_eq_u32 vcc, s10, v1
  s_cbranch_vccz again
  s_endpgm
.end_kernel`;

/** Each of two threads has room for half of these work-groups, so the launch ends only if the second one joins it. */
function expectThreads(space, wavesmith) {
  const flags = '--groups 4096 --group-size 1 --threads 2 u32[1] 4096'.split(' ');
  expect(must(space, wavesmith, ['run', 'meet.s', ...flags])).toContain('[0]: 4096\n');
  const script = "import('./consumer.js').then((m) => m.launch(fs.readFileSync('meet.s'), 4096, 2)).then(console.log)";
  expect(must(space, process.execPath, ['-e', script])).toMatch(/findings: \[\].*waves: 4096/s);
}

/** With neither Node's types nor the DOM's, since the library needs neither. */
const TSCONFIG = { compilerOptions: { strict: true, module: 'NodeNext', lib: ['ES2022'], types: [] } };

function must(space, program, args, options) {
  const { status, stdout, stderr } = space.spawn(program, args, options);
  expect(status, `${program} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** From a fresh clone, whose first command is the README's. */
function packed() {
  const clone = new Workspace();
  must(clone, 'git', ['clone', '--quiet', ROOT, '.']);
  const [command, output] = blocksOf(clone.text('README.md'));
  expect(must(clone, 'sh', ['-ec', command.text])).toContain(output.text);
  return clone.path(must(clone, 'npm', ['pack', '--silent']).trim().split('\n').at(-1));
}

function gitUrl() {
  const commit = must(new Workspace(), 'git', ['-C', ROOT, 'rev-parse', 'HEAD']).trim();
  return `git+${pathToFileURL(ROOT).href.replace(/\/$/, '')}#${commit}`;
}

async function expectPage(space, wavesmith) {
  const server = spawn(wavesmith, ['explore', 'k.hsaco', '--port', '0'], {
    cwd: space.folder,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => server.kill());
  const address = String((await once(server.stdout, 'data'))[0]).trim();
  const page = await (await fetch(address)).text();
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(page);
  const response = await fetch(new URL(script, address));
  expect([response.status, response.headers.get('content-type')]).toEqual([200, expect.stringContaining('javascript')]);
}

test.each([
  ['npm pack', packed],
  ['a git URL', gitUrl],
])('installed from %s, the command, the library, the page and the guides work', async (_, locate) => {
  const space = new Workspace({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify(TSCONFIG),
    'consumer.ts': CONSUMER,
    'meet.s': MEETING,
  });
  must(space, 'npm', ['install', ...QUIET, locate()]);

  const wavesmith = space.path('node_modules/.bin/wavesmith');
  space.write('copy.s', space.text(EXAMPLE));
  must(space, wavesmith, ['build', EXAMPLE, '-o', 'k.hsaco']);
  must(space, wavesmith, ['build', EXAMPLE, 'copy.s', '-j2']);
  expect(space.bytes('copy.hsaco')).toEqual(space.bytes('k.hsaco'));

  // Reading a compressed bundle loads the parts of the library that are loaded on demand.
  const target = '--targets=hipv4-amdgcn-amd-amdhsa--gfx942';
  must(space, wavesmith, [
    'clang-offload-bundler',
    '--type=o',
    '--compress',
    target,
    '--input=k.hsaco',
    '--output=k.fb',
  ]);
  must(space, join(ROOT, 'node_modules/.bin/tsc'), []);
  const script = "import('./consumer.js').then((m) => m.kernels(fs.readFileSync('k.fb'))).then(console.log)";
  expect(must(space, process.execPath, ['-e', script])).toBe("[ 'vector_add', 'first' ]\n");

  expectThreads(space, wavesmith);
  await expectPage(space, wavesmith);

  const installed = space.path('node_modules/wavesmith');
  expect(guidesIn(installed)).toEqual(guidesIn(ROOT));
  for (const guide of guidesIn(installed)) new Reader(installed).follow(guide);
});
