/** Checks the directives of an `.amdhsa_kernel` block against each other and against the target's limits. */
import { type BitField, maximumOf } from '../../../../object/headers/bit-field.js';
import { specialSgprsAreAddressed, VGPR_BLOCKS } from '../../../../object/headers/kernel-descriptor.js';
import { ACCUM_GRANULE, blockCount } from '../../../../object/occupancy.js';
import type { Assembler } from '../../../assembler.js';
import { type FieldChecks, outOfRange } from '../checks.js';
import type { DescriptorSettings } from './settings.js';

const LARGEST_ACCUM_OFFSET = 256n;

export class DescriptorValidator {
  constructor(
    private readonly assembler: Assembler,
    private readonly settings: DescriptorSettings,
    private readonly checks: FieldChecks,
  ) {}

  /** Fails the statement at the first fault. A check of a value that waits for a symbol is postponed. */
  validate(): void {
    this.checkSgprs();
    this.checkVgprs();
    this.checkUserSgprs();
    this.checkKernargPreload();
    this.checkAccumOffset();
    this.checkSharedVgprs();
  }

  private checkSgprs(): void {
    const { settings } = this;
    const { target, resources } = settings.layout;
    if (target.processor.major >= 10) return;
    const [what, limited] = specialSgprsAreAddressed(target)
      ? ['the SGPR count, with the reserved ones,', settings.totalSgprs()]
      : ['the SGPR count', settings.value('next_free_sgpr')];
    const at = this.placeOf('next_free_sgpr');
    this.checks.check([limited], at, (count) => outOfRange(what, count, resources.addressableSgprs));
  }

  private checkVgprs(): void {
    const vgprs = this.settings.value('next_free_vgpr');
    const maximum = (Number(maximumOf(VGPR_BLOCKS)) + 1) * this.settings.vgprsPerBlock();
    this.checks.check([vgprs], this.placeOf('next_free_vgpr'), (count) => outOfRange('the VGPR count', count, maximum));
  }

  private checkUserSgprs(): void {
    const count = this.settings.userSgprs();
    if (count < this.settings.impliedUserSgprs())
      this.fail('amdgpu_user_sgpr_count smaller than than implied by enabled user SGPRs');
    const field = this.settings.layout.named('user_sgpr_count').field as BitField;
    if (count > maximumOf(field)) this.fail('too many user SGPRs enabled');
  }

  private checkKernargPreload(): void {
    const { settings } = this;
    const size = this.checks.known(settings.value('kernarg_size')) ?? this.fail('Kernarg size should be resolvable');
    const length = settings.number('user_sgpr_kernarg_preload_length');
    if (length > 0 && size > 0n && 4 * (length + settings.number('user_sgpr_kernarg_preload_offset')) > size) {
      this.fail('Kernarg preload length + offset is larger than the kernarg segment size');
    }
  }

  private checkAccumOffset(): void {
    if (!this.settings.layout.resources.unifiedAgprs) return;
    const offset = this.settings.value('accum_offset');
    const at = this.blame('accum_offset');
    const granule = BigInt(ACCUM_GRANULE);
    this.checks.check([offset], at, (first) => {
      const valid = first >= granule && first <= LARGEST_ACCUM_OFFSET && first % granule === 0n;
      return valid ? undefined : 'accum_offset should be in range [4..256] in increments of 4';
    });
    this.checks.check([offset, this.settings.value('next_free_vgpr')], at, (first, vgprs) => {
      const allocated = (blockCount(Number(vgprs), ACCUM_GRANULE) + 1) * ACCUM_GRANULE;
      return first > allocated ? 'accum_offset exceeds total VGPR allocation' : undefined;
    });
  }

  private checkSharedVgprs(): void {
    const shared = this.settings.number('shared_vgpr_count');
    if (shared === 0) return;
    const at = this.blame('shared_vgpr_count');
    if (this.settings.given.has('wavefront_size32') && this.settings.number('wavefront_size32')) {
      this.fail('shared_vgpr_count directive not valid on wavefront size 32', at);
    }
    const tooMany = 'shared_vgpr_count*2 + compute_pgm_rsrc1.GRANULATED_WORKITEM_VGPR_COUNT cannot exceed 63';
    const vgprBlocks = this.settings.vgprBlocks();
    this.checks.check([vgprBlocks], at, (count) => (2 * shared + Number(count) > 63 ? tooMany : undefined));
  }

  private placeOf(name: string): number {
    return this.settings.given.get(name)?.at ?? this.assembler.parser.position();
  }

  /** Where to report a directive that clashes with others. LLVM points at the end of the block. */
  private blame(name: string): number {
    return this.assembler.options.dialect === 'native' ? this.placeOf(name) : this.assembler.parser.position();
  }

  private fail(message: string, at?: number): never {
    return this.assembler.parser.fail(message, at);
  }
}
