import { once } from 'node:events';
import { expect, test } from 'vitest';
import { Client } from './client.js';

const options = { gpu: 'gfx942:xnack-' };
const KERNEL = `.kernel copy(data: ptr)
  s_load_dwordx2 s[4:5], kernarg_ptr, arg.data ; π 😀
  v_lshlrev_b32 v1, 2, workitem_id_x
  global_load_dword v2, v1, s[4:5]
next:\tglobal_store_dword v1, v2, s[4:5]
  s_endpgm
.end_kernel
`;
const titled = (actions, title) => actions.find((action) => action.title.startsWith(title));

test('findings have their cause, and their fixes leave none', async () => {
  const client = await Client.start({ options });
  const name = 'a b/100% é.s';
  const text = `\ufeff${KERNEL.replaceAll('\n', '\r\n')}`;
  const found = await client.write(name, text).diagnostics(name);
  expect(found.map(({ code, range }) => [code, range.start.line])).toEqual([
    ['missing-wait', 3],
    ['missing-wait', 4],
  ]);
  expect(client.textIn(name, found[1].relatedInformation[0].location.range)).toBe('global_load_dword v2, v1, s[4:5]');

  const actions = await client.ask('codeAction', name, '|global_load', { context: { diagnostics: [] } });
  expect(client.applied(name, actions[0])).toBe(text.replace('global_load', 's_waitcnt lgkmcnt(0)\r\n  global_load'));
  const [onSave] = await client.ask('codeAction', name, '|', { context: { diagnostics: [], only: ['source.fixAll'] } });
  expect(onSave.edit).toEqual(titled(actions, 'Insert all').edit);
  const [ignored, fixed] = ['Ignore', 'Insert all'].map((title) => client.applied(name, titled(actions, title)));
  expect((await client.write(name, ignored).diagnostics(name)).map(({ range }) => range.start.line)).not.toContain(3);
  expect(await client.write(name, fixed).diagnostics(name)).toEqual([]);

  await client.hints(name);
  const { contents } = await client.ask('hover', name, 'kernarg_ptr, arg.|data');
  expect(contents.value).toContain('`arg.data` is 0 on this line');
  const offers = await client.ask('completion', name, 'kernarg_ptr, arg.d|ata');
  expect(client.textIn(name, offers.find(({ label }) => label === 'arg.data').textEdit.range)).toBe('arg.d');
});

test('errors are on their words, and misspellings are corrected', async () => {
  const client = await Client.start({ options });
  const name = 'untitled:Untitled-1';
  const text = '\ufeffs_endpgn\r\n/* 😀 é */\tv_mov_b32 v0, v[1:2]\r\n.p2alin 2\r\nv_mov_b3_e64 v0, 0\r\n';
  const found = await client.write(name, text).diagnostics(name);
  expect(found.map(({ range }) => client.textIn(name, range))).toEqual([
    's_endpgn',
    'v[1:2]',
    '.p2alin',
    'v_mov_b3_e64',
  ]);
  for (const [wrong, right] of [
    ['s_endpgn', 's_endpgm'],
    ['.p2alin', '.p2align'],
    ['v_mov_b3_e64', 'v_mov_b32_e64'],
  ]) {
    const [action] = await client.ask('codeAction', name, `|${wrong}`, { context: { diagnostics: [] } });
    expect(client.applied(name, action)).toBe(text.replace(wrong, right));
  }
  const [missing, ...rest] = await client.write(name, 's_nop 0\ns_mov_b32 s0, tpyo\ns_endpgm').diagnostics(name);
  expect([client.textIn(name, missing.range), missing.severity, rest]).toEqual(['tpyo', 2, []]);
  expect(await client.write(name, '.extern far\ns_mov_b32 s0, far@abs32@lo\ns_endpgm').diagnostics(name)).toEqual([]);
});

test('an include is checked through its source, and its buffer wins over the disk', async () => {
  const files = {
    'k.s': 'base = 4\n.include "m.inc"\nclear 1\ns_endpgm\n',
    'inc/m.inc': 'top = base\n.macro clear n\n  v_mov_b32 v[\\n], oops v1\n.endm\n',
  };
  const client = await Client.start({ files, options: { wavesmith: { ...options, includeDirs: ['inc'] } } });
  client.write('k.s');
  const [[call], [body]] = await Promise.all(['k.s', 'inc/m.inc'].map((name) => client.diagnostics(name)));
  expect([client.textIn('k.s', call.range), body.range.start.line]).toEqual(['clear 1', 2]);
  expect(call.relatedInformation[0].location.uri).toBe(client.uri('inc/m.inc'));
  expect(await client.ask('definition', 'k.s', 'cl|ear')).toMatchObject([
    { uri: client.uri('inc/m.inc'), range: { start: { line: 1, character: 7 } } },
  ]);
  expect(await client.ask('definition', 'k.s', '"m|.inc')).toMatchObject([{ uri: client.uri('inc/m.inc') }]);

  client.write('inc/m.inc', files['inc/m.inc'].replace('oops v1', 'top'));
  expect(await Promise.all(['k.s', 'inc/m.inc'].map((name) => client.diagnostics(name)))).toEqual([[], []]);
  const references = await client.ask('references', 'inc/m.inc', 'ba|se', { context: { includeDeclaration: true } });
  expect(references.map(({ uri }) => uri)).toEqual(['inc/m.inc', 'k.s'].map((name) => client.uri(name)));

  client.notify('textDocument/didClose', { textDocument: { uri: client.uri('inc/m.inc') } });
  expect(await client.diagnostics('inc/m.inc')).toHaveLength(1);
  client.notify('textDocument/didClose', { textDocument: { uri: client.uri('k.s') } });
  expect(await client.diagnostics('inc/m.inc')).toEqual([]);
});

test('the GPU comes from the settings, unless the source names one', async () => {
  const client = await Client.start({ configuration: { includeDir: ['x'], strict: 'yes' } });
  const text = '.if .amdgcn.gfx_generation_number\n.endif\ns_delay_alu 0\ns_delay_alu 0\ns_endpgm';
  expect(await client.write('k.s', text).diagnostics('k.s')).toMatchObject([
    { message: expect.stringContaining('set "gpu"') },
  ]);
  expect(client.messages).toEqual([expect.stringContaining('includeDirs'), expect.stringContaining('true or false')]);
  client.configuration = { gpu: 'gfx1100' };
  expect(await client.notify('workspace/didChangeConfiguration', { settings: null }).diagnostics('k.s')).toEqual([]);
  client.notify('workspace/didChangeConfiguration', { settings: { wavesmith: options } });
  expect(await client.diagnostics('k.s')).toHaveLength(2);
  expect(await client.write('k.s', `.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"\n${text}`).diagnostics('k.s')).toEqual(
    [],
  );
  const ir = 'define amdgpu_kernel void @k() {\n  %a = add i32 %b, 1\n  ret void\n}\n';
  expect(await client.write('k.ll', ir).diagnostics('k.ll')).toMatchObject([{ range: { start: { line: 1 } } }]);
});

test('a runaway macro holds nothing up, and its result is never published', async () => {
  const client = await Client.start({ options });
  await client.write('k.s', 's_endpgm').diagnostics('k.s');
  client.write('k.s', '.macro m n\n.if \\n\nm (\\n-1)\nm (\\n-1)\n.endif\n.endm\nm 60\n');
  // The hover gives up on the worker, which is then in the middle of the macro.
  expect((await client.ask('hover', 'k.s', '|m 60')).contents.value).toContain('.macro m n');
  expect(await client.ask('documentSymbol', 'k.s', '|')).toMatchObject([{ name: 'm' }]);
  expect(await client.write('k.s', 's_nop 0\ns_endpgm').diagnostics('k.s')).toEqual([]);
  expect(client.published.map(({ version }) => version)).toEqual([1, 3]);
});

test('the server ends with its client', async () => {
  const [polite, gone] = await Promise.all([Client.start({ options }), Client.start({ options })]);
  await gone.write('k.s', 's_endpgm').diagnostics('k.s');
  await polite.connection.sendRequest('shutdown');
  polite.notify('exit');
  gone.server.stdin.end();
  expect(await Promise.all([polite, gone].map(({ server }) => once(server, 'exit')))).toEqual([
    [0, null],
    [0, null],
  ]);
});
