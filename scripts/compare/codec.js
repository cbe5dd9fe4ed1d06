// Compares the codec with llvm-mc-22 on random instructions of every form, and on mutations of their text.
//
//     npm run compare -- [--seed N] [--count N] [--show N] [--stray-bits] [GPU[+FEATURE]...]
//
// Without GPUs it takes every processor that LLVM has. docs/llvm-differences.md explains what may differ.
import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { PROCESSORS } from '../../src/target/processors.js';
import { codecFor, wordsOf } from '../../test/codec/harness.js';
import { allForms, pick, randomSource, randomWords } from '../../test/codec/random-words.js';

const OPERANDS = `v1 v200 v[2:3] v[3:4] v[4:6] v[4:7] v[8:15] a2 a[2:3] a[4:7] s1 s101 s105 s[2:3] s[3:4] s[4:7] ttmp2
  ttmp[4:5] vcc vcc_lo exec exec_lo exec_hi m0 null flat_scratch xnack_mask_lo tba src_shared_base off 0 -1 64 65 -17 0.5
  0x3c00 0x8000 0x10000 0x3f800000 0xffffffff -v1 |v1| -|s1| neg(1.0) sext(v1) v1.l v1.h [v2,v3]`.split(/\s+/);
const MODIFIERS =
  `clamp mul:2 glc slc dlc scc sc0 sc1 nt nv lds tfe gds offen idxen addr64 offset:4 offset:-4 offset:4095
  op_sel:[1,0] op_sel:[0,0,1] op_sel_hi:[0,1] neg_lo:[1,0,0] neg_hi:[0,0,1] row_shl:1 row_share:1 row_newbcast:1
  row_bcast:15 dpp8:[0,1,2,3,4,5,6,7] fi:1 bound_ctrl:0 dst_sel:WORD_1 src0_sel:BYTE_1 d16 a16 r128 da high cbsz:1
  byte_sel:1 index_key:1 scale_offset th:TH_LOAD_NT th:TH_ATOMIC_RETURN scope:SCOPE_SYS`.split(/\s+/);
const UNKNOWN_TO_LLVM = ['gfx940', 'gfx941', 'gfx1154', 'gfx1170', 'gfx1171', 'gfx1172', 'gfx11-7-generic'];
const MARKER = { bytes: '[0x34 0x12 0x80 0xbf]', text: 's_nop 0x1234' };

function mutate(random, text) {
  const words = text.split(/ +/);
  const place = 1 + ((random() >>> 8) % words.length);
  const kind = (random() >>> 8) % 4;
  if (kind === 0) words.splice(place, 0, pick(random, MODIFIERS));
  else if (kind === 1) words[0] = words[0].replace(/_(e32|e64|sdwa|dpp|e64_dpp)$/, '');
  else words[place] = pick(random, OPERANDS) + (words[place]?.endsWith(',') ? ',' : '');
  return words.join(' ');
}

/** LLVM crashes on some input, so a batch that kills it is halved until the culprit stands alone. */
function runLlvm(gpu, flags, items, format, parse) {
  const [mcpu, ...features] = gpu.split('+');
  const args = ['-triple=amdgcn-amd-amdhsa', `-mcpu=${mcpu}`, ...features.map((name) => `-mattr=+${name}`), ...flags];
  const run = spawnSync('llvm-mc-22', args, {
    input: items.map(format).join(''),
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  if (run.error && run.error.code !== 'EPIPE') throw run.error;
  if (run.signal === null) return parse(run);
  if (items.length === 1) return ['crash'];
  const half = items.length >> 1;
  return [items.slice(0, half), items.slice(half)].flatMap((part) => runLlvm(gpu, flags, part, format, parse));
}

const wordsOfBytes = (list) =>
  list
    .replace(/0x|,/g, '')
    .replace(/(..)(..)(..)(..)/g, '$4$3$2$1 ')
    .trim();

function llvmEncode(gpu, texts) {
  return runLlvm(
    gpu,
    ['-show-encoding'],
    texts,
    (text, i) => `${text}\nL${i}:\n`,
    ({ stdout }) =>
      stdout
        .split(/^L\d+:/m)
        .slice(0, -1)
        .map((part) => wordsOfBytes(/encoding: \[(.*)\]/.exec(part)?.[1] ?? '') || 'error'),
  );
}

function llvmDecode(gpu, hexes) {
  const format = (hex) => `[${Array.from(new Uint8Array(wordsOf(hex).buffer)).join(' ')}]\n${MARKER.bytes}\n`;
  return runLlvm(gpu, ['--disassemble'], hexes, format, ({ stdout }) =>
    stdout
      .split(`\t${MARKER.text}\n`)
      .slice(0, -1)
      .map((part) => part.split('\n')[0].trim() || 'invalid'),
  );
}

function compare(gpu, { seed, count, show, 'stray-bits': strayBits }) {
  const codec = codecFor(gpu);
  const random = randomSource(Number(seed));
  const forms = allForms(codec.decoder.machine);
  const decoded = Array.from({ length: Number(count) }, () =>
    codec.decode(randomWords(random, pick(random, forms), { strayBits })),
  ).filter((instruction) => instruction !== undefined && instruction.text !== MARKER.text);
  const texts = decoded.flatMap(({ text }) => [text, mutate(random, text)]);
  const differences = [];
  for (const [i, expected] of llvmEncode(gpu, texts).entries()) {
    const ours = codec.encode(texts[i]);
    // An unknown word may be a symbol, which leaves the bytes open.
    const agree =
      ours === expected ||
      (ours.startsWith('error') ? expected === 'error' : codec.encoder.fixup && expected !== 'error');
    if (!agree && expected !== 'crash') differences.push(`${texts[i]}: LLVM ${expected}, ours ${ours}`);
  }
  // LLVM cannot decode the first two generations.
  const printed =
    codec.decoder.machine.processor.major < 8
      ? []
      : llvmDecode(
          gpu,
          decoded.map(({ hex }) => hex),
        );
  for (const [i, expected] of printed.entries()) {
    if (expected !== decoded[i].text.trim() && expected !== 'crash')
      differences.push(`${decoded[i].hex}: LLVM ${expected}, ours ${decoded[i].text}`);
  }
  console.log(`${gpu}: ${differences.length} of ${texts.length + printed.length} differ`);
  for (const difference of differences.slice(0, Number(show))) console.log(`  ${difference}`);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '1' },
    count: { type: 'string', default: '10000' },
    show: { type: 'string', default: '10' },
    'stray-bits': { type: 'boolean', default: false },
  },
});
const everyGpu = PROCESSORS.map(({ name }) => name).filter(
  (name) => name.startsWith('gfx') && !UNKNOWN_TO_LLVM.includes(name),
);
for (const gpu of positionals.length > 0 ? positionals : everyGpu) compare(gpu, values);
