/** What a launch gives each wave: its IDs, and the addresses of its packet and its arguments. */
import { type RegisterFileName, register } from '../../isa/instruction.js';
import { AddressSpace } from '../../llvm-ir/types.js';
import { hiddenArgumentNames, hiddenArgumentsOffset } from '../../object/abi/hidden-arguments.js';
import { isHsaOrMesaKernel } from '../../object/abi/request.js';
import { STACK_ALIGNMENT } from '../abi/calling-convention.js';
import { placeKernelArguments } from '../abi/kernel-arguments.js';
import { learn } from '../ir/known-bits.js';
import { type Node, Op } from '../ir/node.js';
import { textOf } from '../settings.js';
import type { Translation } from './translation.js';

export type Axis = 'x' | 'y' | 'z';
export const AXES: readonly Axis[] = ['x', 'y', 'z'];

/** The runtime prepares these only for a kernel that lists them. Each has an attribute that says it is not needed. */
const OPTIONAL_HIDDEN: Readonly<Record<string, string>> = {
  hidden_hostcall_buffer: 'amdgpu-no-hostcall-ptr',
  hidden_multigrid_sync_arg: 'amdgpu-no-multigrid-sync-arg',
  hidden_heap_v1: 'amdgpu-no-heap-ptr',
  hidden_default_queue: 'amdgpu-no-default-queue',
  hidden_completion_action: 'amdgpu-no-completion-action',
  hidden_queue_ptr: 'amdgpu-no-queue-ptr',
};

function pointer(t: Translation, name: string, alignment: number): Node {
  const input = t.input(name, 2);
  learn(input, alignment - 1, Number.POSITIVE_INFINITY);
  return input;
}

export function loadConstant({ b }: Translation, base: Node, offset: number, bytes = 4): Node {
  const access = { space: AddressSpace.Constant, bytes, alignment: 4, isInvariant: true };
  return b.node(Op.Load, bytes / 4, [b.add(base, offset), b.word(0)], 0, 0, access);
}

export function packetPointer(t: Translation, name: 'dispatch_ptr' | 'queue_ptr'): Node {
  if (isHsaOrMesaKernel(t.target, 'kernel')) return pointer(t, name, 4);
  t.refuseIfReached('only amdhsa and Mesa kernels have a dispatch packet and a queue');
  return t.body.undefined(2);
}

/** The address in scratch at which a function's frame starts. */
export function framePointer(t: Translation): Node {
  if (t.settings.isKernel) return t.b.word(0);
  const frame = t.input('frame');
  learn(frame, STACK_ALIGNMENT - 1, 2 ** 24);
  return frame;
}

export const kernargPointer = (t: Translation): Node => pointer(t, 'kernarg_ptr', 16);

/** Where the hidden arguments start. */
export function implicitPointer(t: Translation): Node {
  const { func, target, hiddenInputs, program } = t;
  if (!t.settings.isKernel) return pointer(t, 'implicit_ptr', 4);
  const prints = (program.module.namedMetadata.get('llvm.printf.fmts')?.length ?? 0) > 0;
  for (const name of hiddenInputs.size === 0 ? hiddenArgumentNames(target) : []) {
    if (name === 'hidden_printf_buffer') {
      if (prints) hiddenInputs.add(name);
    } else if (name === 'hidden_dynamic_lds_size') {
      if (program.lds.isDynamic(func)) hiddenInputs.add(name);
    } else if (!func.attributes.has(OPTIONAL_HIDDEN[name])) hiddenInputs.add(name);
  }
  // Before V5 the two share one place.
  if (prints && target.codeObjectVersion < 5) hiddenInputs.delete('hidden_hostcall_buffer');
  return t.b.add(kernargPointer(t), hiddenArgumentsOffset(target, placeKernelArguments(func, target).end));
}

/** A special pair of registers. */
const specialPair = (t: Translation, file: RegisterFileName): Node =>
  t.custom(2, [], { uniformity: 'uniform', select: (s, node) => s.become(node, 's_mov_b64', register(file, 0, 2)) });

function findAperture(t: Translation, isShared: boolean): Node {
  const { b, target } = t;
  if (!isShared && t.isa.has('gfx1250')) {
    const lane = b.machine({ op: 'v_mbcnt_lo_u32_b32', uniformity: 'divergent' }, -1, 0);
    return b.add(specialPair(t, 'flat_scratch_base'), b.tuple([b.word(0), b.shl(lane, 20)]));
  }
  let high: Node;
  if (target.processor.major >= 9) high = b.high(specialPair(t, isShared ? 'shared_base' : 'private_base'));
  else if (target.triple.os === 'amdhsa' && target.codeObjectVersion >= 5)
    high = loadConstant(t, implicitPointer(t), isShared ? 196 : 192);
  // Without a queue there is no aperture to learn, but most casts are undone before that matters.
  else
    high = isHsaOrMesaKernel(target, 'kernel')
      ? loadConstant(t, packetPointer(t, 'queue_ptr'), isShared ? 0x40 : 0x44)
      : refusal(t);
  return b.tuple([b.word(0), high]);
}

function refusal(t: Translation): Node {
  const error = t.error('before gfx9, a flat address of LDS or scratch needs amdhsa or Mesa');
  return t.custom(1, [], {
    uniformity: 'uniform',
    select() {
      throw error;
    },
  });
}

/** The flat address at which LDS or scratch starts. */
export function apertureOf(t: Translation, space: AddressSpace): Node {
  const aperture = t.apertures.get(space) ?? t.atEntry(() => findAperture(t, space === AddressSpace.Local));
  t.apertures.set(space, aperture);
  return aperture;
}

export function workitemId(t: Translation, axis: Axis): Node {
  const { requiredGroupSize, maxGroupSize } = t.settings;
  const most = (requiredGroupSize?.[AXES.indexOf(axis)] ?? maxGroupSize) - 1;
  return most === 0 ? t.b.word(0) : t.b.bounded(t.input(`workitem_id_${axis}`, 1, true), most);
}

/** The number of the wave's cluster, which is 0 in a launch without clusters: four bits of IB_STS2. */
const CLUSTER_FIELD = 28 | (6 << 6) | (3 << 11);

export function workgroupId(t: Translation, axis: Axis): Node {
  const { b, func } = t;
  const index = AXES.indexOf(axis);
  const id = t.input(`workgroup_id_${axis}`);
  if (t.isa.has('gfx1250') && textOf(func.attributes, 'amdgpu-cluster-dims') !== '0,0,0') {
    // With clusters, the register has the cluster's ID. Another has the group's place in it, and the last such place.
    return t.atEntry(() => {
      const field = (first: number) => b.and(b.lshr(t.input('cluster_ids'), first + 4 * index), 15);
      return b.select(
        b.eq(b.compute('s_getreg_b32', CLUSTER_FIELD), 0),
        id,
        b.add(b.mul(id, b.add(field(12), 1)), field(0)),
      );
    });
  }
  const count = Number(textOf(func.attributes, 'amdgpu-max-num-workgroups')?.split(',')[index]);
  return count > 0 ? b.bounded(id, count - 1) : id;
}

/** What a callee gets for one of `IMPLICIT_INPUTS`. Undefined if it needs nothing passed. */
export function implicitInput(t: Translation, name: string): Node | undefined {
  const { b } = t;
  if (name === 'implicit_ptr') return implicitPointer(t);
  if (name === 'dispatch_ptr' || name === 'queue_ptr')
    return isHsaOrMesaKernel(t.target, 'kernel') ? packetPointer(t, name) : undefined;
  if (name === 'dispatch_id') return t.input(name, 2);
  if (name === 'lds_kernel_id')
    return t.settings.isKernel || t.program.options.wholeProgram ? undefined : t.input(name);
  if (name !== 'workitem_ids') {
    if (!t.isa.has('ids-in-ttmps')) return t.input(name);
    t.neededInputs.add(name);
    return undefined;
  }
  if (!t.settings.isKernel) return t.input(name, 1, true);
  return AXES.map((axis, i) => b.shl(workitemId(t, axis), 10 * i)).reduce((all, id) => b.or(all, id));
}
