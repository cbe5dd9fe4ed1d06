// Kernels and calls for `run`. Whatever a kernel does, it must end in a result or a finding.
import { decode } from '../../dist/index.js';

/** Stands for the case's file where that is not the last argument. */
export const INPUT = '{}';

const LIMIT = ['--max-instructions', '100000'];

const EXAMPLE_CALLS = {
  vector_add: '--groups 2 --group-size 256 f32[300]=1 f32[300]=2 f32[300] 300',
  saxpy: '--groups 2 --group-size 48 f32[90]=1 f32[90] 2 90',
  transpose: '--groups 2,1 --group-size 16,16 u32[512]=arange u32[512] 32 16',
  matrix_multiply: '--groups 1,1 --group-size 16,4 f32[128]=1 f32[128]=2 f32[256] 16 8',
};

/** The call that suits an example's source. Undefined for any other source. */
export function exampleCall(text) {
  const call = EXAMPLE_CALLS[/^\.kernel (\w+)/m.exec(text)?.[1]];
  return call && ['run', INPUT, ...LIMIT, ...call.split(' ')];
}

export const RANDOM_CALL = ['run', INPUT, ...LIMIT, '--groups', '2', '--group-size', '70', 'u32[4096]=arange'];

/** Most random words are vector arithmetic, so the first byte is chosen to give each encoding its turn. */
const FIRST_BYTES = [
  [0x00, 0x80],
  [0x7c, 0x80],
  [0x80, 0xc0],
  [0xbe, 0xc0],
  [0xc0, 0x100],
  [0xcc, 0xf0],
];

function randomInstruction(random, mcpu) {
  for (;;) {
    // Few bits are set, since reserved ones must be clear.
    const bytes = Uint8Array.from({ length: 16 }, (_, i) => random.below(256) & (i === 2 ? 255 : random.below(256)));
    const [first, end] = random.pick(FIRST_BYTES);
    bytes[3] = first + random.below(end - first);
    const [instruction] = decode(bytes, { mcpu });
    if (instruction.mnemonic) return `.byte ${instruction.bytes.join(', ')} ; ${instruction.text}`;
  }
}

/** Its scalar registers start as addresses and its vector registers as offsets, so that many accesses are in bounds. */
export const randomKernel = (random, mcpu) => `.kernel k(data: ptr)
.lds 4096
.scratch 256
.amdhsa_next_free_vgpr 256
s_load_dwordx2 s[0:1], kernarg_ptr, 0
v_lshlrev_b32 v0, 3, v0
i = 1
.rept 47
  s_mov_b64 s[2 * i:2 * i + 1], s[0:1]
  v_mov_b32 v[i], v0
  i = i + 1
.endr
${Array.from({ length: 12 }, () => randomInstruction(random, mcpu)).join('\n')}
s_endpgm
.end_kernel
`;
