/** What a launch tells a wave: IDs, pointers, and where its memories lie. */
import { register } from '../../../../isa/instruction.js';
import { AddressSpace, type PointerType } from '../../../../llvm-ir/types.js';
import { MissingOperation } from '../../../ir/builder.js';
import type { Node } from '../../../ir/node.js';
import { AXES, implicitPointer, kernargPointer, packetPointer, workgroupId, workitemId } from '../../inputs.js';
import { castSpace, isInSegment } from '../../memory/pointers.js';
import { undefinedOf } from '../../values.js';
import type { Call, Intrinsic, Intrinsics } from '../intrinsic.js';

/** The place of a work-group in its cluster: four bits of IB_STS2. */
const FLAT_ID_FIELD = 28 | (21 << 6) | (3 << 11);

const inCluster = (compute: (call: Call) => Node): Intrinsic => [
  'i32 <-',
  (call) => {
    if (!call.b.isa.has('gfx1250')) throw new MissingOperation(call.name);
    return [compute(call)];
  },
];

const clusterField = (index: number): Intrinsic =>
  inCluster(({ t, b }) => b.and(b.lshr(t.input('cluster_ids'), 4 * index), 15));

function waveId({ t, b, name }: Call): Node[] {
  if (!b.isa.has('ids-in-ttmps')) throw new MissingOperation(name);
  const word = t.custom(1, [], {
    uniformity: 'uniform',
    select: (s, node) => s.become(node, 's_mov_b32', register('ttmp', 8)),
  });
  return [b.and(b.lshr(word, 25), 31)];
}

const isIn = (space: AddressSpace): Intrinsic => ['i1 <- p0', ({ t, args }) => [isInSegment(t, args[0][0], space)]];

function staticLdsBytes({ t, b }: Call): Node[] {
  if (!t.settings.isKernel) t.refuseIfReached('@llvm.amdgcn.groupstaticsize is supported only in a kernel');
  return [b.word(t.program.lds.bytesOf(t.func))];
}

export const launchIntrinsics = (): Intrinsics => ({
  ...Object.fromEntries(
    AXES.flatMap((axis, i): [string, Intrinsic][] => [
      [`workitem.id.${axis}`, ['i32 <-', ({ t }) => [workitemId(t, axis)]]],
      [`workgroup.id.${axis}`, ['i32 <-', ({ t }) => [workgroupId(t, axis)]]],
      [`cluster.id.${axis}`, inCluster(({ t }) => t.input(`workgroup_id_${axis}`))],
      [`cluster.workgroup.id.${axis}`, clusterField(i)],
      [`cluster.workgroup.max.id.${axis}`, clusterField(3 + i)],
    ]),
  ),
  'cluster.workgroup.max.flat.id': clusterField(6),
  'cluster.workgroup.flat.id': inCluster(({ b }) => b.compute('s_getreg_b32', FLAT_ID_FIELD)),
  'wave.id': ['i32 <-', waveId],
  'dispatch.ptr': ['p4 <-', ({ t }) => [packetPointer(t, 'dispatch_ptr')]],
  'queue.ptr': ['p4 <-', ({ t }) => [packetPointer(t, 'queue_ptr')]],
  'implicitarg.ptr': ['p4 <-', ({ t }) => [implicitPointer(t)]],
  'kernarg.segment.ptr': ['p4 <-', ({ t, b }) => [t.settings.isKernel ? kernargPointer(t) : b.integer(0, 2)]],
  'dispatch.id': ['i64 <-', ({ t }) => [t.input('dispatch_id', 2)]],
  groupstaticsize: ['i32 <-', staticLdsBytes],
  'is.shared': isIn(AddressSpace.Local),
  'is.private': isIn(AddressSpace.Private),
  'addrspacecast.nonnull': [
    'P <- Q',
    ({ t, type, types, args }) => [
      castSpace(t, args[0][0], (types[0] as PointerType).space, (type as PointerType).space, true),
    ],
  ],
  dead: ['T <-', ({ b, type }) => undefinedOf(b, type)],
});
