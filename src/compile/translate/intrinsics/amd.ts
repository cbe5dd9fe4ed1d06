/** AMD's intrinsics for compute. */
import { Effect, VOID } from '../../ir/node.js';
import { AXES, implicitPointer, kernargPointer, packetPointer, workgroupId, workitemId } from '../inputs.js';
import type { Call, Intrinsic, Intrinsics } from './intrinsic.js';

function barrier({ t, b }: Call): [] {
  const behaviour = { effect: Effect.Writes, synchronizes: true };
  // The lanes of one wave are in step as it is.
  if (t.settings.maxGroupSize <= t.target.wavefrontSize) t.custom(VOID, [], { ...behaviour, select() {} });
  else if (b.has('s_barrier')) b.machine({ op: 's_barrier', ...behaviour });
  else for (const op of ['s_barrier_signal', 's_barrier_wait']) b.machine({ op, ...behaviour }, -1);
  return [];
}

export const AMD_INTRINSICS: Intrinsics = {
  ...Object.fromEntries(
    AXES.flatMap((axis): [string, Intrinsic][] => [
      [`amdgcn.workitem.id.${axis}`, ['i32 <-', ({ t }) => [workitemId(t, axis)]]],
      [`amdgcn.workgroup.id.${axis}`, ['i32 <-', ({ t }) => [workgroupId(t, axis)]]],
    ]),
  ),
  'amdgcn.dispatch.ptr': ['p4 <-', ({ t }) => [packetPointer(t, 'dispatch_ptr')]],
  'amdgcn.queue.ptr': ['p4 <-', ({ t }) => [packetPointer(t, 'queue_ptr')]],
  'amdgcn.implicitarg.ptr': ['p4 <-', ({ t }) => [implicitPointer(t)]],
  'amdgcn.kernarg.segment.ptr': ['p4 <-', ({ t, b }) => [t.settings.isKernel ? kernargPointer(t) : b.integer(0, 2)]],
  'amdgcn.dispatch.id': ['i64 <-', ({ t }) => [t.input('dispatch_id', 2)]],
  'amdgcn.s.barrier': ['void <-', barrier],
};
