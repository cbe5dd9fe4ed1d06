/** Fences, and what keeps other accesses from moving across an atomic one. Their instructions are chosen in selection. */
import { readable } from '../../../core/text/text.js';
import type { Atomicity, Instruction, Metadata } from '../../../llvm-ir/module.js';
import { Effect, VOID } from '../../ir/node.js';
import { parseScope } from '../../memory-model/scopes.js';
import { acquires, drain, emitFence, releases, type Spaces } from '../../memory-model/sequences.js';
import type { Custom } from '../../select/selector.js';
import type { Translation } from '../translation.js';

/** The second is the name in LLVM 19 to 21. */
const SPACE_TAGS: readonly Metadata[] = ['amdgpu-synchronize-as', 'amdgpu-as'];

const synchronize = (t: Translation, select: Custom['select']): void =>
  void t.custom(VOID, [], { effect: Effect.Writes, synchronizes: true, select });

function checkScope(t: Translation, { scope }: Atomicity): void {
  if (!parseScope(scope)) throw t.error(`AMD GPUs have no synchronization scope "${readable(scope)}"`);
}

/** The annotation is one tag, or a list of them. A fence that names no address space is for all. */
function fencedSpaces(annotation: Metadata): Spaces {
  if (!Array.isArray(annotation)) return { global: true, lds: true };
  const tags: readonly Metadata[] = Array.isArray(annotation[0]) ? annotation : [annotation];
  const names = (space: string) =>
    tags.some((tag) => Array.isArray(tag) && SPACE_TAGS.includes(tag[0]) && tag[1] === space);
  const global = names('global');
  const lds = names('local');
  return { global: global || !lds, lds: lds || !global };
}

export function fence(t: Translation, instruction: Instruction): void {
  const atomicity = instruction.atomicity as Atomicity;
  const spaces = fencedSpaces(instruction.metadata?.get('mmra'));
  checkScope(t, atomicity);
  synchronize(t, (s) => emitFence(s, atomicity, spaces));
}

/** Gives what `access` does. */
export function keptInOrder<T>(t: Translation, atomicity: Atomicity, access: () => T): T {
  checkScope(t, atomicity);
  if (releases(atomicity)) synchronize(t, () => {});
  const result = access();
  if (acquires(atomicity)) synchronize(t, () => {});
  return result;
}

/** Before gfx90a, a wave that takes a page fault while it waits at a barrier cannot leave it. */
export function prepareForBarrier(t: Translation): void {
  if (t.target.processor.major < 10 && !t.isa.has('cdna2'))
    synchronize(t, (s) => drain(s, ['vector', 'lds', 'scalar', 'export']));
}
