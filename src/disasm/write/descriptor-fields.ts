/** What the assembler takes in an `.amdhsa_kernel` block and makes of it, so that the rest can be told apart. */
import { byteString } from '../../core/text/text.js';
import { writeNarrowField } from '../../object/headers/bit-field.js';
import {
  ACCUM_BLOCKS,
  DESCRIPTOR_SIZE,
  type DescriptorDirective,
  DIRECTIVE_PREFIX,
  decodeDescriptor,
  descriptorDirectives,
  ENTRY_OFFSET,
  SGPR_BLOCKS,
  VGPR_BLOCKS,
} from '../../object/headers/kernel-descriptor.js';
import { ACCUM_GRANULE, blockCount, extraSgprs, SGPR_BLOCK, vgprBlock } from '../../object/occupancy.js';
import { type Resources, resourcesOf } from '../../target/resources.js';
import { mayBeOn, type Target } from '../../target/target.js';

type Values = ReadonlyMap<string, number>;

const PRELOAD_LENGTH = 'user_sgpr_kernarg_preload_length';
const PRELOAD_OFFSET = 'user_sgpr_kernarg_preload_offset';
/** Shared and private VGPRs are counted in one field's range. */
const MOST_VGPR_BLOCKS = 63;
/** Left out at 0, since the assemblers of older code object versions do not know them. */
const RECENT = [PRELOAD_LENGTH, PRELOAD_OFFSET, 'uses_dynamic_stack'];

/** The bits in which two records differ, by the offset of their word. */
export function differingWords(given: Uint8Array, wanted: Uint8Array): Map<number, number> {
  const flips = new Map<number, number>();
  for (let at = 0; at < wanted.length; at += 4) {
    let bits = 0;
    for (let i = 0; i < 4; i++) bits |= (given[at + i] ^ wanted[at + i]) << (8 * i);
    if (bits !== 0) flips.set(at, bits >>> 0);
  }
  return flips;
}

export interface DescriptorText {
  /** The inside of the block. */
  readonly lines: string;
  /** What the block does not give. */
  readonly flips: ReadonlyMap<number, number>;
}

export class DescriptorFields {
  /** The kernels of one template mostly differ in their entry offsets alone. */
  private readonly known = new Map<string, DescriptorText>();
  private readonly directives: readonly DescriptorDirective[];
  /** Those that get a line. */
  private readonly shown: readonly { name: string; opening: string; isRecent: boolean }[];
  private readonly userSgprDirectives: readonly DescriptorDirective[];
  private readonly resources: Resources;

  constructor(private readonly target: Target) {
    this.directives = descriptorDirectives(target).filter(({ refusal }) => refusal === undefined);
    this.shown = this.directives
      .filter(({ name }) => !name.startsWith('reserve_'))
      .map(({ name }) => ({ name, opening: `\t\t${DIRECTIVE_PREFIX}${name} `, isRecent: RECENT.includes(name) }));
    this.userSgprDirectives = this.directives.filter(({ userSgprs }) => userSgprs);
    this.resources = resourcesOf(target.processor);
  }

  describe(descriptor: Uint8Array): DescriptorText {
    const record = new Uint8Array(descriptor).fill(0, ENTRY_OFFSET.offset, ENTRY_OFFSET.offset + ENTRY_OFFSET.size);
    const key = byteString(record);
    const known = this.known.get(key);
    if (known) return known;
    const values = this.acceptable(decodeDescriptor(record, this.target).values);
    const lines = this.shown.map(({ name, opening, isRecent }) => {
      const value = values.get(name);
      return value === 0 && isRecent ? '' : `${opening}${value}\n`;
    });
    const text = {
      lines: lines.join(''),
      flips: differingWords(this.encode(values), record),
    };
    this.known.set(key, text);
    return text;
  }

  /** The values, with those changed that the assembler would refuse for contradicting others. */
  private acceptable(decoded: Values): Values {
    const values = new Map(decoded);
    const get = (name: string) => values.get(name) ?? 0;
    const limit = (name: string, most: number) => {
      if (get(name) > most) values.set(name, most);
    };
    const preloadEnd = 4 * (get(PRELOAD_LENGTH) + get(PRELOAD_OFFSET));
    const overruns = get('kernarg_size') > 0 && preloadEnd > get('kernarg_size');
    if (
      overruns ||
      get(PRELOAD_LENGTH) > this.resources.userSgprs ||
      this.impliedUserSgprs(values) > get('user_sgpr_count')
    ) {
      limit(PRELOAD_LENGTH, 0);
    }
    values.set('user_sgpr_count', Math.max(get('user_sgpr_count'), this.impliedUserSgprs(values)));
    limit('accum_offset', get('next_free_vgpr'));
    limit('shared_vgpr_count', get('wavefront_size32') ? 0 : (MOST_VGPR_BLOCKS - this.vgprBlocks(values)) >> 1);
    return values;
  }

  /** Without the entry offset. */
  private encode(values: Values): Uint8Array {
    const record = new Uint8Array(DESCRIPTOR_SIZE);
    for (const { name, field } of this.directives) if (field) writeNarrowField(record, field, values.get(name) ?? 0);
    writeNarrowField(record, VGPR_BLOCKS, this.vgprBlocks(values));
    if (this.target.processor.major < 10) writeNarrowField(record, SGPR_BLOCKS, this.sgprBlocks(values));
    const firstAgpr = values.get('accum_offset');
    if (firstAgpr) writeNarrowField(record, ACCUM_BLOCKS, blockCount(firstAgpr, ACCUM_GRANULE));
    return record;
  }

  private impliedUserSgprs(values: Values): number {
    return this.userSgprDirectives.reduce(
      (sum, { name, userSgprs = 0 }) => sum + userSgprs * (values.get(name) ?? 0),
      0,
    );
  }

  private vgprBlocks(values: Values): number {
    const wavefrontSize = values.get('wavefront_size32') ? 32 : 64;
    return blockCount(
      values.get('next_free_vgpr') ?? 0,
      vgprBlock({ processor: this.target.processor, wavefrontSize }),
    );
  }

  private sgprBlocks(values: Values): number {
    const { processor, xnack } = this.target;
    const { sgprInitBug, addressableSgprs } = this.resources;
    const preloaded = values.get(PRELOAD_LENGTH) ? (values.get('user_sgpr_count') ?? 0) : 0;
    const extra = extraSgprs(processor, { vcc: true, flatScratch: true, xnackMask: mayBeOn(xnack) });
    const total = Math.max(values.get('next_free_sgpr') ?? 0, preloaded) + extra;
    return blockCount(sgprInitBug ? addressableSgprs : total, SGPR_BLOCK);
  }
}
