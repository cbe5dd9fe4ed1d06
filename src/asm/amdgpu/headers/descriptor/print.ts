/** Prints an `.amdhsa_kernel` block in a listing, as llvm-mc does. */
import type { Expression } from '../../../../expr/expression.js';
import { Operator } from '../../../../expr/operators.js';
import { formatName } from '../../../../expr/print.js';
import { type BitField, maskOf } from '../../../../object/headers/bit-field.js';
import {
  ACCUM_BLOCKS,
  type DescriptorDirective,
  DIRECTIVE_PREFIX,
} from '../../../../object/headers/kernel-descriptor.js';
import { ACCUM_GRANULE } from '../../../../object/occupancy.js';
import type { Listing } from '../../../output/listing.js';
import { apply, formatFolded, type PendingRecord } from '../record.js';
import { END_DIRECTIVE } from './layout.js';
import type { DescriptorSettings } from './settings.js';

/** LLVM 14, which is needed for V3, refuses these. */
const NEWER_THAN_V3 = /^user_sgpr_kernarg_preload|^shared_vgpr_count/;

function load(record: PendingRecord, field: BitField): Expression {
  const word = record.get(field.word);
  if (field.width === 8 * field.word.size) return word;
  return apply(apply(word, Operator.And, maskOf(field)), Operator.ShiftRight, field.shift);
}

/** LLVM prints what a field holds, not what its directive said. The two differ in form when a symbol is pending. */
function printed(
  { name, field }: DescriptorDirective,
  settings: DescriptorSettings,
  record: PendingRecord,
): Expression {
  if (name !== 'accum_offset') return field ? load(record, field) : settings.value(name);
  return apply(apply(load(record, ACCUM_BLOCKS), Operator.Add, 1), Operator.Multiply, ACCUM_GRANULE);
}

export function printDescriptor(
  listing: Listing,
  kernel: string,
  settings: DescriptorSettings,
  record: PendingRecord,
): void {
  const { target, available } = settings.layout;
  const { codeObjectVersion, xnack } = target;
  listing.line(`\t.amdhsa_kernel ${formatName(kernel)}`);
  for (const directive of available) {
    const { name } = directive;
    if (name === 'uses_dynamic_stack' && codeObjectVersion < 5) continue;
    if (name === 'reserve_xnack_mask' && (codeObjectVersion > 5 || xnack === 'unsupported')) continue;
    if (codeObjectVersion === 3 && NEWER_THAN_V3.test(name) && !settings.given.has(name)) continue;
    listing.line(`\t\t${DIRECTIVE_PREFIX}${name} ${formatFolded(printed(directive, settings, record))}`);
  }
  listing.line(`\t${END_DIRECTIVE}`);
}
