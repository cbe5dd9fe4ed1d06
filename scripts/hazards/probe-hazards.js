// Compares the table of hazards with what llc-22 inserts between every two of some sample instructions.
// usage: node scripts/hazards/probe-hazards.js [GPU...]
import { execFileSync } from 'node:child_process';
import { findingsIn } from './checking.js';

const GCN = 'gfx600 gfx700 gfx803 gfx900 gfx906';
const CDNA = 'gfx908 gfx90a gfx942 gfx950';
const GPUS =
  process.argv.length > 2 ? process.argv.slice(2) : `${GCN} ${CDNA} gfx1100 gfx1151 gfx1200 gfx1250`.split(' ');

const range = (file, first, size) => `$${Array.from({ length: size }, (_, i) => file + (first + i)).join('_')}`;
const v = (first, size = 1) => range('vgpr', first, size);
const s = (first, size = 1) => range('sgpr', first, size);
const EXEC = 'implicit $exec';
const FLOAT = `implicit $mode, ${EXEC}`;
const MODE = 'implicit-def $mode, implicit $mode';

/** Machine IR, by name, with the GPUs that have it. Nearly all of it reads or writes v0, s0, VCC, EXEC or M0. */
const SAMPLES = [
  [/gfx[6-9]/, 'write-v0', `${v(0)} = V_MOV_B32_e32 0, ${EXEC}`],
  [/gfx/, 'read-v0', `${v(90)} = V_MOV_B32_e32 ${v(0)}, ${EXEC}`],
  [/gfx/, 'trans', `${v(0)} = V_RCP_F32_e32 ${v(0)}, ${FLOAT}`],
  [/gfx[6-9]/, 'write-s0', `${s(0)} = V_READFIRSTLANE_B32 ${v(0)}, ${EXEC}`],
  [/gfx[6-9]/, 'read-s0', `${v(90)} = V_MOV_B32_e32 ${s(0)}, ${EXEC}`],
  [/gfx[6-9]/, 'lane', `${s(20)} = V_READLANE_B32 ${v(91)}, ${s(0)}`],
  [/gfx[6-9]/, 'compare', `V_CMP_EQ_U32_e32 0, ${v(91)}, implicit-def $vcc, ${EXEC}`],
  [/gfx[6-9]/, 'cmpx', `V_CMPX_EQ_U32_e32 0, ${v(91)}, implicit-def $vcc, implicit-def $exec, ${EXEC}`],
  [/gfx[6-9]/, 'select', `${v(90)} = V_CNDMASK_B32_e32 0, ${v(91)}, implicit $vcc, ${EXEC}`],
  [/gfx[6-9]/, 'fmas', `${v(90)} = V_DIV_FMAS_F32_e64 0, 0, 0, 0, 0, 0, 0, 0, implicit $vcc, ${FLOAT}`],
  [/gfx[6-9]/, 'smem', `${s(20)} = S_LOAD_DWORD_IMM ${s(0, 2)}, 0, 0`],
  [/gfx[6-9]/, 'vmem', `BUFFER_STORE_DWORD_OFFSET ${v(0)}, ${s(0, 4)}, 0, 0, 0, 0, ${EXEC}`],
  [/gfx[6-9]/, 'wide-store', `BUFFER_STORE_DWORDX4_OFFSET ${v(0, 4)}, ${s(8, 4)}, 0, 0, 0, 0, ${EXEC}`],
  [/gfx[6-9]/, 'wide-offset', `BUFFER_STORE_DWORDX4_OFFSET ${v(0, 4)}, ${s(8, 4)}, ${s(12)}, 0, 0, 0, ${EXEC}`],
  [/gfx[6-9]/, 'lds', `DS_WRITE_B32 ${v(91)}, ${v(0)}, 0, 0, implicit $m0, ${EXEC}`],
  [/gfx[6-9]/, 'setreg', `S_SETREG_B32 ${s(20)}, 1, ${MODE}`],
  [/gfx[6-9]/, 'set-trapsts', `S_SETREG_B32 ${s(20)}, 3, ${MODE}`],
  [/gfx[6-9]/, 'getreg', `${s(20)} = S_GETREG_B32 1, implicit $mode`],
  [/gfx[6-9]/, 'write-m0', '$m0 = S_MOV_B32 0'],
  [/gfx[6-9]/, 'message', `S_SENDMSG 1, ${EXEC}, implicit $m0`],
  [/gfx[6-9]/, 'movrel', `${s(20)} = S_MOVRELS_B32 ${s(21)}, implicit $m0, implicit ${s(20, 2)}`],
  [/gfx9/, 'addtid', `${v(90)} = DS_READ_ADDTID_B32 0, 0, implicit $m0, ${EXEC}`],
  [/gfx[89]/, 'dpp', `${v(90)} = V_MOV_B32_dpp ${v(90)}, ${v(0)}, 1, 15, 15, 0, ${EXEC}`],
  [/gfx9/, 'sdwa', `${v(0)} = V_MOV_B32_sdwa 0, ${v(91)}, 0, 5, 0, 6, ${EXEC}`],
  [/gfx9/, 'op_sel', `${v(0)} = V_ADD_I16_e64 8, ${v(91)}, 0, ${v(91)}, 0, 0, ${EXEC}`],
  [/gfx9(0a|4|5)/, 'packed', `${v(0, 2)} = V_PK_MUL_F32 8, ${v(0, 2)}, 8, ${v(92, 2)}, 0, 0, 0, 0, 0, ${FLOAT}`],
  [/gfx9(0[68a]|4|5)/, 'dot-sum', `${v(0)} = V_DOT4_I32_I8 8, ${v(91)}, 8, ${v(91)}, 8, ${v(0)}, 0, 0, 0, ${EXEC}`],
  [/gfx9(0[68a]|4|5)/, 'dot-factor', `${v(90)} = V_DOT4_I32_I8 8, ${v(0)}, 8, ${v(91)}, 8, ${v(91)}, 0, 0, 0, ${EXEC}`],
  [/gfx9(0[8a]|4|5)/, 'write-a0', `$agpr0 = V_ACCVGPR_WRITE_B32_e64 ${v(0)}, ${EXEC}`],
  [/gfx9(0[8a]|4|5)/, 'read-a0', `${v(0)} = V_ACCVGPR_READ_B32_e64 $agpr0, ${EXEC}`],
  [/gfx950/, 'swap', `${v(0)}, ${v(1)} = V_PERMLANE16_SWAP_B32_e32 ${v(0)}, ${v(1)}, ${EXEC}`],
  ...[
    [/gfx11/, 'V_WMMA_F32_16X16X16_F16_twoaddr_w32', 8],
    [/gfx120/, 'V_WMMA_F32_16X16X16_F16_w32_twoaddr', 4],
  ].flatMap(([gpus, opcode, size]) =>
    [0, 16].map((a) => [
      gpus,
      `wmma-${a}`,
      `${v(0, 8)} = ${opcode} 8, ${v(a, size)}, 8, ${v(24, size)}, 8, ${v(0, 8)}, 0, 0, ${EXEC}`,
    ]),
  ),
];

/** The opcode, the size of the factors and the size of the result. */
const PRODUCTS = [
  [/gfx9(0[8a]|4|5)/, 'F32_4X4X1F32', 1, 4],
  [/gfx9(0[8a]|4|5)/, 'F32_16X16X4F32', 1, 4],
  [/gfx9(0[8a]|4|5)/, 'F32_32X32X2F32', 1, 16],
  [/gfx9(0[8a]|4|5)/, 'F32_4X4X4F16', 2, 4],
  [/gfx9(0[8a]|4|5)/, 'F32_16X16X16F16', 2, 4],
  [/gfx9(0[8a]|4|5)/, 'F32_32X32X8F16', 2, 16],
  [/gfx9(0[8a]|4|5)/, 'F32_32X32X4F16', 2, 32],
  [/gfx9(0a|4|5)/, 'F64_4X4X4F64', 2, 2],
  [/gfx9(0a|4|5)/, 'F64_16X16X4F64', 2, 8],
  [/gfx950/, 'F32_16X16X128_F8F6F4_f8_f8', 8, 4],
];

/** Each product accumulates in place, takes its addend from there, and takes a factor from there. */
function products(gpu) {
  const [file, suffix] = gpu === 'gfx908' ? ['agpr', '_e64'] : ['vgpr', '_vgprcd_e64'];
  return PRODUCTS.flatMap(([gpus, name, factor, size]) => {
    const modifiers = name.includes('F8F6F4') ? '0, 0' : '0, 0, 0';
    const mir = (d, a, c) =>
      `${range(file, d, size)} = V_MFMA_${name}${suffix} ${range(file, a, factor)}, ${v(96, factor)}, ${range(file, c, size)}, ${modifiers}, ${FLOAT}`;
    return [
      [gpus, name, mir(0, 96, 0)],
      [gpus, `${name}-sum`, mir(32, 96, 0)],
      [gpus, `${name}-factor`, mir(32, 0, 32)],
    ];
  });
}

function compile(gpu, pairs) {
  const input = pairs
    .map(([a, b], i) => `---\nname: f${i}\nbody: |\n  bb.0:\n    ${a[2]}\n    ${b[2]}\n    S_ENDPGM 0\n...\n`)
    .join('');
  const flags = ['-mtriple=amdgcn--', `-mcpu=${gpu}`, '-mattr=-xnack', '-x=mir', '-start-before=post-RA-hazard-rec'];
  const output = execFileSync('llc-22', flags, { input, encoding: 'utf8', maxBuffer: 2 ** 30, stdio: 'pipe' });
  return output
    .split(/^f\d+:/m)
    .slice(1)
    .map((body) => body.match(/^\t(s|v|ds|buffer)_.*/gm));
}

const waitStates = (text) =>
  [...text.matchAll(/s_nop (\d+)|v_nop|depctr_va_vdst/g)].reduce((sum, [, count = 0]) => sum + 1 + Number(count), 0);

for (const gpu of GPUS) {
  const samples = [...SAMPLES, ...products(gpu)].filter(([gpus]) => gpus.test(gpu));
  const pairs = samples.flatMap((a) => samples.map((b) => [a, b]));
  const bodies = compile(gpu, pairs);
  const bare = bodies.map(
    (lines, i) => `.type f${i},@function\nf${i}:\n${lines.filter((line) => !/_nop|depctr/.test(line)).join('\n')}\n`,
  );
  const findings = findingsIn(bare.join(''), [
    '--mcpu',
    gpu,
    '--triple',
    'amdgcn--',
    '--strict',
    '--ignore',
    // The last two come from after LLVM 22.
    'hazard/xnack-clause,hazard/store-offset,hazard/mfma-shared-sum',
  ]);
  const ours = new Map(
    findings.filter(({ rule }) => rule === 'hazard').map(({ symbol, fix }) => [symbol, waitStates(fix)]),
  );
  const rows = pairs.map(([a, b], i) => [a[1], b[1], waitStates(bodies[i].join()), ours.get(`f${i}`) ?? 0]);
  const differing = rows.filter(([, , llc, own]) => llc !== own);
  const stricter = differing.filter(([, , llc, own]) => own > llc);
  const hazards = rows.filter(([, , llc]) => llc > 0).length;
  console.log(
    `${gpu}: ${rows.length} pairs, ${hazards} with a hazard; check asks more in ${stricter.length}, less in ${differing.length - stricter.length}`,
  );
  for (const [first, second, llc, own] of differing) console.log(`  ${first} then ${second}: llc ${llc}, check ${own}`);
  if (stricter.length > 0) process.exitCode = 1;
}
