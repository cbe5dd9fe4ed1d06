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
    const implied = this.settings.impliedUserSgprs();
    if (count < implied) this.fail(`.amdhsa_user_sgpr_count is ${count}, but the enabled user SGPRs take ${implied}`);
    const field = this.settings.layout.named('user_sgpr_count').field as BitField;
    if (count > maximumOf(field))
      this.fail(`the kernel has ${count} user SGPRs, and a descriptor counts at most ${maximumOf(field)}`);
  }

  private checkKernargPreload(): void {
    const { settings } = this;
    const size =
      this.checks.known(settings.value('kernarg_size')) ??
      this.fail(
        'the size of the arguments must be known by the end of this block: define the symbols of .amdhsa_kernarg_size before it',
      );
    const length = settings.number('user_sgpr_kernarg_preload_length');
    const end = 4 * (length + settings.number('user_sgpr_kernarg_preload_offset'));
    if (length > 0 && size > 0n && end > size) {
      this.fail(`the preloaded arguments end at byte ${end}, but .amdhsa_kernarg_size is ${size}`);
    }
  }

  private checkAccumOffset(): void {
    if (!this.settings.layout.resources.unifiedAgprs) return;
    const offset = this.settings.value('accum_offset');
    const at = this.blame('accum_offset');
    const granule = BigInt(ACCUM_GRANULE);
    this.checks.check([offset], at, (first) => {
      const valid = first >= granule && first <= LARGEST_ACCUM_OFFSET && first % granule === 0n;
      return valid ? undefined : `.amdhsa_accum_offset must be a multiple of 4 from 4 to 256, not ${first}`;
    });
    this.checks.check([offset, this.settings.value('next_free_vgpr')], at, (first, vgprs) => {
      const allocated = (blockCount(Number(vgprs), ACCUM_GRANULE) + 1) * ACCUM_GRANULE;
      return first > allocated
        ? `.amdhsa_accum_offset is ${first}, past the ${allocated} registers that .amdhsa_next_free_vgpr allocates`
        : undefined;
    });
  }

  private checkSharedVgprs(): void {
    const shared = this.settings.number('shared_vgpr_count');
    if (shared === 0) return;
    const at = this.blame('shared_vgpr_count');
    if (this.settings.given.has('wavefront_size32') && this.settings.number('wavefront_size32')) {
      this.fail('only wave64 has shared VGPRs, so .amdhsa_shared_vgpr_count must be 0 in wave32', at);
    }
    this.checks.check([this.settings.vgprBlocks()], at, (blocks) => {
      const most = Math.max(0, Number((maximumOf(VGPR_BLOCKS) - blocks) / 2n));
      return shared > most
        ? `.amdhsa_shared_vgpr_count is ${shared}, but the kernel's own VGPRs leave room for ${most}`
        : undefined;
    });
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
