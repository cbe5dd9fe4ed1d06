/** Packs the values of an `.amdhsa_kernel` block into the words of a descriptor. */
import { binary, constant, type Expression, unary } from '../../../../expr/expression.js';
import { Operator } from '../../../../expr/operators.js';
import { type BitField, maskOf } from '../../../../object/headers/bit-field.js';
import {
  ACCUM_BLOCKS,
  DESCRIPTOR_SIZE,
  SGPR_BLOCKS,
  VGPR_BLOCKS,
} from '../../../../object/headers/kernel-descriptor.js';
import { ACCUM_GRANULE } from '../../../../object/occupancy.js';
import { apply, PendingRecord } from '../record.js';
import type { DescriptorSettings } from './settings.js';

/** The order in which fields are stored shows in the text of a word that waits for a symbol. */
const STORED_LAST = new Set(['user_sgpr_count', 'named_barrier_count']);

function store(record: PendingRecord, field: BitField, value: Expression): void {
  const { word, shift, width } = field;
  const before = record.get(word);
  if (width === 8 * word.size) {
    record.set(word, value);
    return;
  }
  const mask = maskOf(field);
  if (before.kind === 'constant' && value.kind === 'constant') {
    record.set(word, constant((before.value & ~mask) | (value.value << BigInt(shift))));
    return;
  }
  const cleared =
    before.kind === 'constant'
      ? constant(before.value & ~mask)
      : binary(Operator.And, before, unary('~', constant(mask)));
  record.set(word, apply(cleared, Operator.Or, apply(value, Operator.ShiftLeft, shift)));
}

/** The settings must have been validated. The entry offset is left out, since it needs the kernel's symbols. */
export function encodeDescriptor(settings: DescriptorSettings): PendingRecord {
  const { layout } = settings;
  const record = new PendingRecord(DESCRIPTOR_SIZE);
  for (const { field, initial } of layout.available) if (field && initial) store(record, field, constant(initial));
  for (const { directive, value } of settings.given.values()) {
    const { name, field, initial = 0 } = directive;
    if (!field || STORED_LAST.has(name)) continue;
    // Compilers list every field, and most hold their default. Only a word that waits for a symbol would show it.
    const isDefault = value.kind === 'constant' && Number(value.value) === initial;
    if (!isDefault || record.get(field.word).kind !== 'constant') store(record, field, value);
  }
  store(record, VGPR_BLOCKS, settings.vgprBlocks());
  store(record, SGPR_BLOCKS, settings.sgprBlocks());
  store(record, layout.named('user_sgpr_count').field as BitField, constant(settings.userSgprs()));
  if (layout.resources.unifiedAgprs) {
    const granules = apply(settings.value('accum_offset'), Operator.Divide, ACCUM_GRANULE);
    store(record, ACCUM_BLOCKS, apply(granules, Operator.Subtract, 1));
  }
  const { field: barriers, refusal } = layout.named('named_barrier_count');
  if (barriers && !refusal) store(record, barriers, settings.value('named_barrier_count'));
  return record;
}
