/** Code objects and containers for the tests to look into. */

import { assemble } from '../../src/asm/assemble.js';
import { bytesSource } from '../../src/core/bytes/byte-source.js';
import { Sink } from '../../src/core/bytes/sink.js';
import { utf8Bytes } from '../../src/core/text/text.js';
import { editSections } from '../../src/elf/edit-sections.js';
import { ElfFile } from '../../src/elf/file.js';
import { link } from '../../src/link/link.js';
import { writeBundle } from '../../src/object/containers/bundle.js';
import { compressBundle } from '../../src/object/containers/compressed-bundle.js';
import { findMembers } from '../../src/object/containers/find-members.js';

export const HOST_ID = 'host-x86_64-unknown-linux-gnu-';
export const deviceId = (gpu) => `hipv4-amdgcn-amd-amdhsa--${gpu}`;

export function assembled(source, target) {
  const { output, diagnostics } = assemble(
    { name: 'k.s', bytes: utf8Bytes(source) },
    { target, dialect: 'llvm', output: 'object' },
  );
  if (!output) throw new Error(diagnostics.map(({ message, place }) => `${place?.line}: ${message}`).join('\n'));
  return output;
}

const kernelCode = ({ name, vgprs = 4, lds = 0, scratch = 0, directives = '' }, mcpu) => `
.text
.globl "${name}"
.p2align 8
.type "${name}",@function
"${name}":
  s_nop 0
  s_endpgm
.size "${name}", 8
.rodata
.p2align 6
.amdhsa_kernel "${name}"
  .amdhsa_next_free_vgpr ${vgprs}
  .amdhsa_next_free_sgpr 10
  .amdhsa_group_segment_fixed_size ${lds}
  .amdhsa_private_segment_fixed_size ${scratch}
  ${/gfx9(0a|4)/.test(mcpu) ? '.amdhsa_accum_offset 4' : ''}
  ${directives}
.end_amdhsa_kernel`;

const kernelMetadata = ({ name, vgprs = 4, lds = 0, scratch = 0, keys = '' }) => `
  - { .name: "${name}", .symbol: "${name}.kd", .kernarg_segment_size: 8, .kernarg_segment_align: 8,
      .group_segment_fixed_size: ${lds}, .private_segment_fixed_size: ${scratch}, .wavefront_size: 64,
      .sgpr_count: 12, .vgpr_count: ${vgprs}, .max_flat_workgroup_size: 256, ${keys}
      .args: [{ .name: out, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global, .is_const: true }] }`;

/** A kernel that is `unlisted` has no metadata. */
export function object(mcpu, kernels = [{ name: 'k' }]) {
  const listed = kernels.filter(({ unlisted }) => !unlisted).map(kernelMetadata);
  const metadata = `.amdgpu_metadata\namdhsa.version: [1, 2]\namdhsa.kernels:${listed.join('') || ' []'}\n.end_amdgpu_metadata\n`;
  return assembled(`${kernels.map((kernel) => kernelCode(kernel, mcpu)).join('')}\n${metadata}`, { mcpu });
}

export const codeObject = (mcpu, kernels) => link([{ name: 'k.o', bytes: object(mcpu, kernels) }], { kind: 'shared' });

/** `entries` maps each GPU to its contents. */
export function bundle(entries) {
  const all = [[HOST_ID, new Uint8Array(0)], ...Object.entries(entries).map(([gpu, bytes]) => [deviceId(gpu), bytes])];
  return writeBundle(
    all.map(([id, bytes]) => ({ id, contents: bytesSource(bytes) })),
    8,
  );
}

export const compressed = (bytes, method = 'zstd', version = 3) =>
  compressBundle(bytes, new Uint8Array(16), { method, version });

export function inRow(parts, alignment = 64) {
  const sink = new Sink();
  for (const part of parts) {
    sink.align(alignment);
    sink.append(part);
  }
  return sink.view();
}

const EM_X86_64 = 62;

/** An object for x86-64. `sections` maps names to contents. */
export function hostObject(sections = {}) {
  const bytes = assembled('.data\n.long 1', { mcpu: 'gfx900' }).slice();
  bytes[18] = EM_X86_64;
  const added = Object.entries(sections).map(([name, contents]) => ({ name, flags: 0, contents }));
  return editSections(new ElfFile('host.o', bytes), added);
}

export function offloadBinary(image, triple, arch) {
  const strings = ['triple', triple, 'arch', arch];
  const stringsAt = 32 + 40 + 32;
  const imageAt = stringsAt + strings.join('\0').length + 1;
  const sink = new Sink();
  sink.text('\x10\xff\x10\xad');
  sink.u32(1);
  for (const field of [imageAt + image.length, 32, 40, 0, 72, 2, imageAt, image.length]) sink.u64(field);
  strings.reduce((at, text) => {
    sink.u64(at);
    return at + text.length + 1;
  }, stringsAt);
  sink.text(`${strings.join('\0')}\0`);
  sink.append(image);
  return sink.view();
}

export const BITCODE = Uint8Array.of(0x42, 0x43, 0xc0, 0xde, 1, 2, 3, 4);
export const SPIRV = Uint8Array.of(3, 2, 0x23, 7, 0, 6, 1, 0);

/** An object for Windows on x86-64, as `/bigobj` writes it if `isBig`. `sections` maps names to contents. */
export function coffObject(sections, isBig = false) {
  const entries = Object.entries(sections);
  const tableAt = isBig ? 56 : 20;
  const head = Buffer.alloc(tableAt + 40 * entries.length);
  let [end, strings] = [head.length, '\0\0\0\0'];
  for (const [index, [name, contents]] of entries.entries()) {
    const at = tableAt + 40 * index;
    const offset = isBig ? `/${btoa(`\0\0\0\0\0${String.fromCharCode(strings.length)}`).slice(2)}` : strings.length;
    head.write(name.length <= 8 ? name : `/${offset}`, at);
    head.writeUInt32LE(contents.length, at + 16);
    head.writeUInt32LE(end, at + 20);
    end += contents.length;
    strings += `${name}\0`;
  }
  head.write(isBig ? '\0\0\xff\xff\x02\0\x64\x86' : '\x64\x86', 'latin1');
  head.writeUInt16LE(entries.length, isBig ? 44 : 2);
  head.writeUInt32LE(end, isBig ? 48 : 8);
  return inRow([head, ...Object.values(sections), Buffer.from(strings)], 1);
}

export async function search(contents, options) {
  const found = [];
  for await (const each of findMembers('f', 'read' in contents ? contents : bytesSource(contents), options))
    found.push(each);
  return found;
}

export const list = async (...args) =>
  (await search(...args)).map(({ kind, target, message }) => message ?? `${kind} ${target}`);
