/** The files that the reference pages and `--help` name in their examples without showing them. */
import { build, disassemble } from '../../src/index.js';
import { bundle, codeObject, hostObject, object } from '../inspect/samples.js';
import { archive } from '../link/objects.js';

const GPU = 'gfx942';
const LIBRARY_GPUS = ['gfx1030', 'gfx803', 'gfx908:xnack-', 'gfx90a:xnack-', GPU];
const libraryKernel = (gpu) => ({
  name: '_Z18generate_kernel_64ILj1EdEvv',
  directives: gpu === 'gfx1030' ? '.amdhsa_wavefront_size32 0' : '',
});

const IR = `define amdgpu_kernel void @clear(ptr addrspace(1) %out) {
  store i32 0, ptr addrspace(1) %out
  ret void
}
`;

const NOTES = `--- !ELF
FileHeader: {Class: ELFCLASS64, Data: ELFDATA2LSB, Type: ET_REL, Machine: EM_AMDGPU}
Sections:
  - {Name: .note, Type: SHT_NOTE, Notes: [{Name: AMD, Type: 11, Desc: '00'}]}
`;

export function samples() {
  const [gemm, reduce, helper] = ['gemm', 'reduce', 'helper'].map((name) => object(GPU, [{ name }]));
  const linked = build(gemm).bytes;
  const library = Object.fromEntries(LIBRARY_GPUS.map((gpu) => [gpu, codeObject(gpu, [libraryKernel(gpu)])]));
  return {
    'gemm.s': disassemble(gemm).source,
    'kernel.s': disassemble(gemm).source,
    'reduce.s': disassemble(reduce).source,
    'gemm.o': gemm,
    'reduce.o': reduce,
    'helpers.a': archive('helpers.a', [{ name: 'helper.o', bytes: helper }]).bytes,
    ...Object.fromEntries(['gemm', 'kernel', 'k', 'old', 'new'].map((name) => [`${name}.hsaco`, linked])),
    'kernels.hsaco': build([gemm, reduce]).bytes,
    'librocrand.so': hostObject({ '.hip_fatbin': bundle(library) }),
    'kernel.ll': IR,
    'tuned.hsaco': library.gfx1030,
    'notes.yaml': NOTES,
  };
}
