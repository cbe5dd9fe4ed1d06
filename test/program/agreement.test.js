/** Every tool takes a kernel's wave size from one reader. These tests ask each of them about the same headers. */
import { expect, test } from 'vitest';
import { check } from '../../src/check/check.js';
import { ElfFile } from '../../src/elf/file.js';
import { KernelInspector } from '../../src/inspect/kernels/inspector.js';
import { Image } from '../../src/program/image.js';
import { findKernels } from '../../src/program/kernels.js';
import { CallGraph } from '../../src/web/worker/open/call-graph.js';
import { listCode } from '../../src/web/worker/open/listing.js';
import { disasm, image, linked } from '../disasm/harness.js';
import { listing } from '../readers/harness.js';

/** `v_cmp_eq_u32 vcc, v0, v100` on gfx10, which names `vcc_lo` in wave32, then `s_endpgm`. */
const CODE = '.long 0x7d84c900, 0xbf810000';
const WAVE32_BYTE = 57;
const WAVE32_BIT = 4;
const WAVEFRONT_SIZE_BYTE = 103;

const DESCRIPTOR = `
.globl k
.p2align 8
.type k,@function
k: ${CODE}
.size k, .-k
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel`;

const KERNEL_CODE = `
.globl k
.p2align 8
.amdgpu_hsa_kernel k
k:
.amd_kernel_code_t
.end_amd_kernel_code_t
${CODE}
.size k, .-k`;

const kernelOf = (bytes) => findKernels(new Image(new ElfFile('k.co', bytes)))[0];

/** The assembler refuses fields that contradict the target, so they are set in the built file. */
function withFields(bytes, wave32, exponent) {
  const { section, address } = kernelOf(bytes).symbol;
  const header = bytes.subarray(section.offset + address - section.address);
  header[WAVE32_BYTE] = (header[WAVE32_BYTE] & ~WAVE32_BIT) | (wave32 * WAVE32_BIT);
  if (exponent !== undefined) header[WAVEFRONT_SIZE_BYTE] = exponent;
  return bytes;
}

const lanesIn = (text) => ({ vcc: 64, vcc_lo: 32 })[text.match(/v_cmp_eq_u32\w* (\w+)/)[1]];

function expectAgreement(bytes, lanes) {
  const file = new ElfFile('k.co', bytes);
  const object = new KernelInspector().inspect(file);
  const [kernel] = object.kernels;
  const { header } = kernelOf(bytes);
  const graph = new CallGraph(file);
  const { text } = disasm(bytes);
  const finding = check('k.co', bytes).find(({ rule }) => rule === 'register-count');
  expect({
    image: header.wavefrontSize,
    info: kernel.wavefrontSize,
    check: lanesIn(finding.instruction),
    disasm: lanesIn(text),
    page: lanesIn(listCode(graph, graph.entryOf({ ...kernel, occurrence: 0 })).text),
  }).toEqual({ image: lanes, info: lanes, check: lanes, disasm: lanes, page: lanes });

  // The size of a block of VGPRs follows from the wave size.
  const vgprs = 256 / lanes;
  expect([header.vgprs, kernel.vgprs]).toEqual([vgprs, vgprs]);
  expect(finding.message).toContain(`has only ${vgprs} VGPRs`);
  expect(image(linked(text))).toEqual(image(bytes));
}

test.each([
  [1, 32],
  [0, 64],
])('a descriptor with ENABLE_WAVEFRONT_SIZE32 = %i has %i lanes', (wave32, lanes) => {
  const bytes = withFields(linked(DESCRIPTOR, { mcpu: 'gfx1030' }), wave32);
  expectAgreement(bytes, lanes);
  expect(lanesIn(listing(bytes).join('\n'))).toBe(lanes);
});

// Compilers write the first two. llvm-mc 14 writes the next two if a source sets only one of the fields for wave64.
test.each([
  [1, 5, 32],
  [0, 6, 64],
  [0, 5, 64],
  [1, 6, 32],
  [1, 0, 32],
  [0, 0, 64],
])(
  'amd_kernel_code_t with enable_wavefront_size32 = %i and wavefront_size = %i has %i lanes',
  (wave32, exponent, lanes) => {
    const bytes = linked(KERNEL_CODE, { mcpu: 'gfx1030', triple: 'amdgcn--mesa3d' });
    expectAgreement(withFields(bytes, wave32, exponent), lanes);
  },
);

test.each([
  ['gfx900', 1, 64],
  ['gfx1250', 0, 32],
])('%s has one wave size, even with ENABLE_WAVEFRONT_SIZE32 = %i', (mcpu, wave32, lanes) => {
  const bytes = withFields(linked(DESCRIPTOR.replace(CODE, 's_endpgm'), { mcpu }), wave32);
  expect(kernelOf(bytes).header.wavefrontSize).toBe(lanes);
  expect(new KernelInspector().inspect(new ElfFile('k.co', bytes)).kernels[0].wavefrontSize).toBe(lanes);
});
