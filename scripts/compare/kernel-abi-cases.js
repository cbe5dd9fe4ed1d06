// Random kernel declarations for kernel-abi.js, and the LLVM IR that asks for the same things.
import fc from 'fast-check';

const SCALARS = { i8: 'i8', u16: 'i16', u32: 'i32', i64: 'i64', f16: 'half', f32: 'float', f64: 'double' };
const TYPES = [...Object.keys(SCALARS), 'ptr', 'ptr', 'lds_ptr', 'f32x4', 'u32x3', 'f16x2', 'f64x4', 'i8[5]', 'i64[3]'];
const STAGES = ['cs', 'vs', 'ls', 'hs', 'es', 'gs', 'ps'];

const IDS = ['workgroup_id_y', 'workgroup_id_z', 'workitem_id_y', 'workitem_id_z'];
const POINTERS = ['dispatch_ptr', 'queue_ptr'];
/** Each hidden argument that LLVM lists unless an attribute says that it is not used. */
const OPTIONAL = {
  hidden_hostcall_buffer: 'hostcall-ptr',
  hidden_default_queue: 'default-queue',
  hidden_completion_action: 'completion-action',
  hidden_multigrid_sync_arg: 'multigrid-sync-arg',
  hidden_heap_v1: 'heap-ptr',
};

function inputsOf({ os, codeObjectVersion }) {
  const packet = os === 'hsa' || os === 'mesa' ? POINTERS : [];
  const optional = os === 'hsa' && codeObjectVersion > 3 ? Object.keys(OPTIONAL) : [];
  const hidden = optional.filter((name) => codeObjectVersion > 4 || name !== 'hidden_heap_v1');
  return [...IDS, 'dispatch_id', ...packet, ...(os === 'pal' ? [] : ['hidden_global_offset_y']), ...hidden];
}

/** Adds what LLVM cannot be told to leave out. */
function withImpliedInputs({ os, codeObjectVersion, llvm }, { inputs, arguments: args }) {
  if (os !== 'hsa' || !inputs.some((name) => name.startsWith('hidden_'))) return inputs;
  if (llvm === 14) return [...inputs, 'hidden_multigrid_sync_arg'];
  if (codeObjectVersion < 5) return inputs;
  const hasLdsPointer = args.some(({ type }) => type === 'lds_ptr');
  return [
    ...inputs,
    ...(inputs.includes('queue_ptr') ? ['hidden_queue_ptr'] : []),
    ...(hasLdsPointer ? ['hidden_dynamic_lds_size'] : []),
  ];
}

export function randomDeclarations(target, count, seed) {
  const argumentsOf = (types) =>
    fc
      .array(fc.constantFrom(...types), { maxLength: 7 })
      .map((list) => list.map((type, i) => ({ name: `p${i}`, type })));
  const scratchBytes = fc.constantFrom(0, 0, 20, 68, 4100);
  const kernel = fc.record({
    convention: fc.constant('kernel'),
    arguments: argumentsOf(TYPES),
    inputs: fc.subarray(inputsOf(target)),
    scratchBytes,
    // llc-22 counts gfx950's LDS in blocks of 2048 bytes, but its manual and we in blocks of 1280.
    ldsBytes: fc.constantFrom(0, 0, 64, target.mcpu === 'gfx950' && target.os !== 'hsa' ? 2500 : 5000),
    workgroupSize: fc.constantFrom(undefined, undefined, [8, 4, 2]),
  });
  const shader = fc.record({
    convention: fc.constantFrom(...STAGES),
    arguments: argumentsOf(['u32', 'f32', 'ptr']),
    inputs: fc.constant([]),
    scratchBytes,
  });
  const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { numRuns, seed, unbiased: true });
  const all = [...sample(kernel, count), ...(target.os === 'hsa' ? [] : sample(shader, count))];
  return all.map((each, index) => ({ ...each, name: `k${index}`, inputs: withImpliedInputs(target, each) }));
}

class ModuleWriter {
  globals = new Set();

  constructor(target) {
    this.target = target;
  }

  /** LLVM 14 has typed pointers. */
  pointer(pointee, space) {
    return this.target.llvm === 14 ? `${pointee} addrspace(${space})*` : `ptr addrspace(${space})`;
  }

  typeOf(type) {
    if (type.endsWith('ptr')) return this.pointer('i8', type === 'ptr' ? 1 : 3);
    const [, scalar, lanes, length] = /^(\w\d+)(?:x(\d+))?(?:\[(\d+)\])?$/.exec(type);
    return lanes ? `<${lanes} x ${SCALARS[scalar]}>` : length ? `[${length} x ${SCALARS[scalar]}]` : SCALARS[scalar];
  }

  keep(type, value, space = 1) {
    return `store volatile ${type} ${value}, ${this.pointer(type, space)} null`;
  }

  read(intrinsic) {
    const type = intrinsic.endsWith('ptr') ? this.pointer('i8', 4) : intrinsic === 'dispatch.id' ? 'i64' : 'i32';
    this.globals.add(`declare ${type} @llvm.amdgcn.${intrinsic}()`);
    return [`%${intrinsic} = call ${type} @llvm.amdgcn.${intrinsic}()`, this.keep(type, `%${intrinsic}`)];
  }

  /** Where there is no metadata, an argument is passed by reference, so that the IR shows its offset. */
  parameter({ name, type }, convention) {
    const own = this.typeOf(type);
    if (convention !== 'kernel')
      return { text: `${own} inreg %${name}`, use: `call void asm sideeffect "; ${name} $0", "s"(${own} %${name})` };
    if (this.target.os === 'hsa') return { text: `${own} ${type === 'lds_ptr' ? 'align 16 ' : ''}%${name}`, use: '' };
    return { text: `ptr addrspace(4) byref(${own}) %${name}`, use: this.keep('ptr addrspace(4)', `%${name}`) };
  }

  memory({ name, scratchBytes, ldsBytes }) {
    const lines = [];
    if (scratchBytes) {
      // LLVM adds a word of its own.
      const array = `[${scratchBytes - 4} x i8]`;
      lines.push(`%stack = alloca ${array}, align 4, addrspace(5)`);
      lines.push(`%index = load volatile i32, ${this.pointer('i32', 1)} null`);
      lines.push(`%byte = getelementptr ${array}, ${this.pointer(array, 5)} %stack, i32 0, i32 %index`);
      lines.push(`store volatile i8 1, ${this.pointer('i8', 5)} %byte`);
      if (!this.target.mcpu.startsWith('gfx6')) lines.push(this.keep('i32', 0, 0));
    }
    if (ldsBytes) {
      const array = `[${ldsBytes} x i8]`;
      this.globals.add(`@${name}.lds = internal addrspace(3) global ${array} undef, align 4`);
      lines.push(`%shared = getelementptr ${array}, ${this.pointer(array, 3)} @${name}.lds, i32 0, i32 1`);
      lines.push(`store volatile i8 1, ${this.pointer('i8', 3)} %shared`);
    }
    return lines;
  }

  /** llc-22 takes every input as used unless an attribute denies it. llc-14 works that out from the code. */
  attributes({ inputs, scratchBytes, workgroupSize }) {
    const denied = [...IDS, ...POINTERS, 'dispatch_id', ...Object.keys(OPTIONAL)].filter(
      (name) => !inputs.includes(name),
    );
    const names = denied.map((name) => OPTIONAL[name] ?? name.replaceAll('_', '-'));
    for (const name of denied) if (name.startsWith('workgroup')) names.push(`cluster-id-${name.at(-1)}`);
    if (!inputs.some((name) => name.startsWith('hidden_'))) names.push('implicitarg-ptr');
    if (!scratchBytes) names.push('flat-scratch-init');
    const denials = this.target.llvm === 14 ? [] : [...names, 'lds-kernel-id'].map((name) => `"amdgpu-no-${name}"`);
    const sized = workgroupSize
      ? `"amdgpu-flat-work-group-size"="64,64" !reqd_work_group_size !{i32 8, i32 4, i32 2}`
      : '';
    return `${denials.join(' ')} ${sized}`;
  }

  define(declaration) {
    const { name, convention, inputs } = declaration;
    const parameters = declaration.arguments.map((argument) => this.parameter(argument, convention));
    const intrinsics = new Set(
      inputs.map((input) => (input.startsWith('hidden_') ? 'implicitarg.ptr' : input.replaceAll('_', '.'))),
    );
    return [
      `define amdgpu_${convention} void @${name}(${parameters.map(({ text }) => text)}) ${this.attributes(declaration)} {`,
      ...this.memory(declaration),
      ...parameters.map(({ use }) => use),
      ...[...intrinsics].flatMap((intrinsic) => this.read(intrinsic)),
      'ret void\n}',
    ].join('\n');
  }
}

export function llvmModule(target, declarations) {
  const writer = new ModuleWriter(target);
  return [...declarations.map((declaration) => writer.define(declaration)), ...writer.globals].join('\n');
}
