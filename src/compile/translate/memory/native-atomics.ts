/** Which read-modify-write operations one instruction can do. The rest need a compare-and-swap loop. */
import { bitsOf } from '../../../llvm-ir/layout.js';
import type { Atomicity } from '../../../llvm-ir/module.js';
import { AddressSpace, type Type } from '../../../llvm-ir/types.js';
import { parseScope } from '../../memory-model/scopes.js';
import type { Translation } from '../translation.js';
import { countScalars, elementOf, type Values } from '../values.js';

/** An `atomicrmw` or a `cmpxchg`, apart from its address. */
export interface Update {
  /** As `atomicrmw` spells it, or `cmpxchg`. */
  readonly operation: string;
  readonly type: Type;
  readonly value: Values;
  /** Of a `cmpxchg`. */
  readonly expected?: Values;
  readonly atomicity: Atomicity;
  /** What the program promises of the memory and of the values. */
  readonly isCoarseGrained: boolean;
  readonly isOnDevice: boolean;
  readonly ignoresDenormals: boolean;
  readonly isNeverPrivate: boolean;
  isResultUsed(): boolean;
}

const ON_INTEGERS: Readonly<Record<string, string>> = {
  xchg: 'swap_b',
  cmpxchg: 'cmpswap_b',
  add: 'add_u',
  sub: 'sub_u',
  and: 'and_b',
  or: 'or_b',
  xor: 'xor_b',
  max: 'max_i',
  min: 'min_i',
  umax: 'max_u',
  umin: 'min_u',
  uinc_wrap: 'inc_u',
  udec_wrap: 'dec_u',
  usub_cond: 'cond_sub_u',
  usub_sat: 'sub_clamp_u',
};

/** PCIe has these, so they work on any memory. */
const ALWAYS_SAFE = ['xchg', 'cmpxchg', 'add'];

/** The names that families have for an operation, as in `global_atomic_add_u32`. */
function namesOf({ operation, type }: Update): string[] {
  const element = elementOf(type);
  const bits = bitsOf(element) * countScalars(type);
  if (ON_INTEGERS[operation]) return [`${ON_INTEGERS[operation]}${bits}`];
  if (type.kind === 'vector' && type.count > 1) {
    const isBfloat = element.kind === 'float' && element.name === 'bfloat';
    return operation === 'fadd' && bits === 32 ? [`pk_add_${isBfloat ? 'bf16' : 'f16'}`] : [];
  }
  const stem = operation.slice(1);
  return stem === 'add'
    ? [`add_f${bits}`]
    : stem === 'min' || stem === 'max'
      ? [`${stem}_f${bits}`, `${stem}_num_f${bits}`]
      : [];
}

/** Most GPUs drop an update of fine-grained memory in silence, if that is the host's or another device's. */
function suitsMemory({ isa, settings }: Translation, update: Update): boolean {
  const { operation, atomicity, isCoarseGrained, isOnDevice, ignoresDenormals, type } = update;
  if (ALWAYS_SAFE.includes(operation) || isa.has('gfx1250')) return true;
  if (operation === 'fadd' && type.kind === 'float' && type.bits === 32 && isa.has('cdna1') && !isa.has('cdna3')) {
    // These flush denormals, whatever the mode.
    const { flushesInputs, flushesOutputs } = settings.singleDenormals;
    if (!ignoresDenormals && !(flushesInputs && flushesOutputs)) return false;
  }
  if (isCoarseGrained) return true;
  if (isa.has('cdna3') || isa.processor.major >= 12) return isOnDevice || parseScope(atomicity.scope)?.name !== '';
  return isOnDevice && operation in ON_INTEGERS;
}

/** The operation's name in `Access`, if an instruction for this address space does it safely. */
export function nativeName(t: Translation, update: Update, space: AddressSpace): string | undefined {
  const { b, isa } = t;
  const names = namesOf(update);
  if (space === AddressSpace.Local)
    return ALWAYS_SAFE.includes(update.operation) ? names[0] : names.find((name) => b.has(`ds_${name}`));
  const isGlobal = space !== AddressSpace.Flat && b.has('global_load_b32');
  const unit = space === AddressSpace.BufferPointer ? 'buffer' : isGlobal ? 'global' : 'flat';
  return names.find((name) => {
    const definition = isa.findOp(`${unit}_atomic_${name}`);
    return definition && suitsMemory(t, update) && (definition.results.length > 0 || !update.isResultUsed());
  });
}
