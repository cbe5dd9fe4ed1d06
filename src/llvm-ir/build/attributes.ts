/** The attributes and calling conventions that LLVM knows, with their numbers in bitcode. */
import { MOST_ALIGNMENT } from '../limits.js';
import { type Attributes, IrError } from '../module.js';
import type { Type } from '../types.js';
import { typeError } from './messages.js';
import { scalarOf, type TypeTable } from './type-table.js';

/** By number, from 1. */
export const ATTRIBUTE_NAMES = `
  align alwaysinline byval inlinehint inreg minsize naked nest noalias nobuiltin
  nocapture noduplicate noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone
  readonly returned returns_twice signext alignstack ssp sspreq sspstrong sret sanitize_address
  sanitize_thread sanitize_memory uwtable zeroext builtin cold optnone inalloca nonnull jumptable
  dereferenceable dereferenceable_or_null convergent safestack argmemonly swiftself swifterror norecurse
  inaccessiblememonly inaccessiblemem_or_argmemonly
  allocsize writeonly speculatable strictfp sanitize_hwaddress nocf_check optforfuzzing shadowcallstack
  speculative_load_hardening immarg
  willreturn nofree nosync sanitize_memtag preallocated nomerge null_pointer_is_valid noundef byref mustprogress
  nocallback hot noprofile vscale_range swiftasync nosanitize_coverage elementtype disable_sanitizer_instrumentation
  nosanitize_bounds allocalign
  allocptr allockind presplitcoroutine fn_ret_thunk_extern skipprofile memory nofpclass optdebug writable
  coro_only_destroy_when_complete
  dead_on_unwind range sanitize_numerical_stability initializes hybrid_patchable sanitize_realtime
  sanitize_realtime_blocking coro_elide_safe noext nodivergencesource
  sanitize_type captures dead_on_return sanitize_alloc_token nocreateundeforpoison`
  .trim()
  .split(/\s+/);

export const NUMBER_ATTRIBUTES = ['align', 'alignstack', 'dereferenceable', 'dereferenceable_or_null'];
export const TYPE_ATTRIBUTES = ['byval', 'byref', 'sret', 'inalloca', 'preallocated', 'elementtype'];

/** Other targets' conventions have no name here, and are spelt by their numbers. */
export const CONVENTIONS: Readonly<Record<number, string | undefined>> = {
  0: 'ccc',
  8: 'fastcc',
  9: 'coldcc',
  10: 'ghccc',
  13: 'anyregcc',
  14: 'preserve_mostcc',
  15: 'preserve_allcc',
  16: 'swiftcc',
  17: 'cxx_fast_tlscc',
  18: 'tailcc',
  20: 'swifttailcc',
  21: 'preserve_nonecc',
  71: 'ptx_kernel',
  72: 'ptx_device',
  75: 'spir_func',
  76: 'spir_kernel',
  87: 'amdgpu_vs',
  88: 'amdgpu_gs',
  89: 'amdgpu_ps',
  90: 'amdgpu_cs',
  91: 'amdgpu_kernel',
  93: 'amdgpu_hs',
  95: 'amdgpu_ls',
  96: 'amdgpu_es',
  100: 'amdgpu_gfx',
  104: 'amdgpu_cs_chain',
  105: 'amdgpu_cs_chain_preserve',
  124: 'amdgpu_gfx_whole_wave',
};

export const conventionOf = (number: number): string => CONVENTIONS[number] ?? `cc${number}`;

export const NO_ATTRIBUTES: Attributes = new Map();

export function checkAlignment(bytes: number, position: number): number {
  if (bytes !== MOST_ALIGNMENT && (bytes < 1 || bytes > MOST_ALIGNMENT || (bytes & (bytes - 1)) !== 0)) {
    throw new IrError('an alignment is a power of two, up to 2^32', position);
  }
  return bytes;
}

/** Checks those attributes of a parameter or a result that bear on how it is passed. */
export function checkAttributes(attributes: Attributes, type: Type, types: TypeTable, position: number): void {
  if (attributes.size === 0) return;
  if (attributes.has('zeroext') || attributes.has('signext')) {
    if (scalarOf(type).kind !== 'integer') throw typeError('a value that is extended', 'an integer', type, position);
    if (attributes.has('zeroext') && attributes.has('signext')) {
      throw new IrError("a value cannot be both 'zeroext' and 'signext'", position);
    }
  }
  const pointee = attributes.get('byval') ?? attributes.get('byref') ?? attributes.get('sret');
  if (typeof pointee !== 'object') return;
  if (type.kind !== 'pointer') throw typeError("a 'byval', 'byref' or 'sret' value", 'a pointer', type, position);
  if (['byval', 'byref', 'sret'].filter((name) => attributes.has(name)).length > 1) {
    throw new IrError("a value can have only one of 'byval', 'byref' and 'sret'", position);
  }
  types.requireSized(pointee, position);
}
