/** One `.kernel`, from its declaration to the values of its header's fields. */
import { alignUp } from '../../../core/numbers.js';
import { nearestNames } from '../../../core/text/suggestions.js';
import { readable } from '../../../core/text/text.js';
import { type KernelAbi, kernelAbi } from '../../../object/abi/kernel-abi.js';
import { enablingFields } from '../../../object/abi/preloads.js';
import { AbiError } from '../../../object/abi/request.js';
import { maximumOf } from '../../../object/headers/bit-field.js';
import type { KernelResources } from '../../../object/headers/header-values.js';
import { DIRECTIVE_PREFIX, RSRC1, RSRC2 } from '../../../object/headers/kernel-descriptor.js';
import { ACCUM_GRANULE, extraSgprs, largestWorkGroup, totalVgprs } from '../../../object/occupancy.js';
import { mayBeOn, type Target } from '../../../target/target.js';
import type { Assembler } from '../../assembler.js';
import { type DescriptorLayout, descriptorLayoutOf } from '../headers/descriptor/layout.js';
import { type Declaration, LARGEST_WORKGROUP } from './declaration.js';

/** The fields that follow from the declaration, and what to write in their place. */
const DERIVED: readonly (readonly [RegExp, string])[] = [
  [/^group_segment/, 'use .lds'],
  [/private_segment_(fixed|buffer|wavefront)|flat_scratch_init|^enable_private/, 'use .scratch'],
  [/^wavefront_size32/, 'use .wavefront_size'],
  [/kernarg_preload/, 'preloaded arguments need a descriptor of your own, which build --expand starts'],
  [/^kernarg_size|^user_sgpr_count/, 'it follows from the arguments and inputs'],
  [/^(user|system)_[sv]gpr/, 'use .inputs'],
  [/^accum_offset|^reserve_(vcc|xnack)/, 'it follows from the instructions and the target'],
];

/** As in compiled code, denormals are kept. */
const KEEP_DENORMALS = 3;

export class DeclaredKernel {
  readonly abi: KernelAbi;
  readonly layout: DescriptorLayout;
  /** One past the highest register so far. */
  sgprs: number;
  vgprs: number;
  agprs = 0;

  constructor(
    private readonly assembler: Assembler,
    readonly declaration: Declaration,
    readonly target: Target,
  ) {
    this.layout = descriptorLayoutOf(target);
    try {
      this.abi = kernelAbi(this.target, declaration);
    } catch (error) {
      if (!(error instanceof AbiError)) throw error;
      this.abi = assembler.parser.fail(readable(error.message), declaration.placeOf(error.culprit));
    }
    for (const [name, { value, at }] of declaration.fields) {
      const objection = this.objection(name, value);
      if (objection) assembler.parser.fail(objection, at);
    }
    // A source may raise the counts, for registers that only its callees or an index name.
    this.sgprs = Math.max(this.abi.firstFreeSgpr, this.given('next_free_sgpr') ?? 0);
    this.vgprs = Math.max(this.abi.firstFreeVgpr, this.given('next_free_vgpr') ?? 0);
  }

  /** With the special ones, as the metadata counts them. */
  get totalSgprs(): number {
    const { target, layout } = this;
    if (layout.resources.sgprInitBug) return layout.resources.addressableSgprs;
    const special = { vcc: true, flatScratch: this.reservesFlatScratch, xnackMask: mayBeOn(target.xnack) };
    return this.sgprs + extraSgprs(target.processor, special);
  }

  /** With the AGPRs. */
  get totalVgprs(): number {
    return totalVgprs(this.target.processor, this.agprs, this.vgprs);
  }

  /** The most work-items that a launch may put in a work-group. */
  get workgroupLimit(): number {
    const [x, y, z] = this.declaration.workgroupSize ?? [Math.min(LARGEST_WORKGROUP, this.roomForWorkitems), 1, 1];
    return x * y * z;
  }

  /** Fails the statement if the registers that the body has named cannot be had. */
  checkRegisters(): void {
    const { parser, input } = this.assembler;
    const { workgroupLimit, roomForWorkitems, totalVgprs, layout } = this;
    const fail = (message: string) => parser.fail(message, input.statementStart);
    const { addressableVgprs, addressableSgprs } = layout.resources;
    if (totalVgprs > addressableVgprs) fail(`the kernel has ${totalVgprs} VGPRs, and at most ${addressableVgprs} fit`);
    if (this.sgprs > addressableSgprs) fail(`the kernel has ${this.sgprs} SGPRs, and at most ${addressableSgprs} fit`);
    if (workgroupLimit <= roomForWorkitems) return;
    fail(
      `with ${totalVgprs} VGPRs at most ${roomForWorkitems} work-items fit, but .workgroup_size asks for ${workgroupLimit}`,
    );
  }

  /** As they are with the instructions so far. */
  resources(): KernelResources {
    const { abi, declaration, target, totalSgprs, totalVgprs, agprs } = this;
    const { name, ldsBytes, scratchBytes } = declaration;
    const { kernargSize, kernargAlign } = abi;
    const hasDynamicStack = this.given('uses_dynamic_stack') === 1;
    const counts = { totalSgprs, totalVgprs, agprs, ldsBytes, scratchBytes, kernargSize, kernargAlign };
    return { name, target, fields: this.fields(), hasDynamicStack, ...counts };
  }

  /** The directives of its descriptor that the target has, by name. Those left out keep their defaults. */
  private fields(): Map<string, number> {
    const { abi, declaration, layout } = this;
    const values = new Map(
      Object.entries({
        group_segment_fixed_size: declaration.ldsBytes,
        private_segment_fixed_size: declaration.scratchBytes,
        kernarg_size: abi.kernargSize,
        enable_private_segment: Number(declaration.scratchBytes > 0),
        wavefront_size32: Number(this.target.wavefrontSize === 32),
        reserve_flat_scratch: Number(this.reservesFlatScratch),
        float_denorm_mode_32: KEEP_DENORMALS,
        accum_offset: alignUp(this.vgprs, ACCUM_GRANULE),
      }),
    );
    const preloaded = abi.preloads.map(({ name }) => name);
    for (const [name, value] of enablingFields(preloaded, abi.userSgprs)) values.set(name, value);
    for (const [name, { value }] of declaration.fields) values.set(name, value);
    values.set('next_free_vgpr', this.totalVgprs).set('next_free_sgpr', this.sgprs);
    for (const name of values.keys()) if (layout.named(name).refusal) values.delete(name);
    return values;
  }

  private get reservesFlatScratch(): boolean {
    return this.abi.scratch.flat !== 'none' || this.given('reserve_flat_scratch') === 1;
  }

  private get roomForWorkitems(): number {
    const wgp = this.given('workgroup_processor_mode');
    return largestWorkGroup(wgp === undefined ? this.target : { ...this.target, cuMode: wgp === 0 }, this.totalVgprs);
  }

  private given(name: string): number | undefined {
    return this.declaration.fields.get(name)?.value;
  }

  /** Why the source cannot set a field of the descriptor to `value`. */
  private objection(name: string, value: number): string | undefined {
    const word = readable(DIRECTIVE_PREFIX + name);
    const directive = this.layout.directives.get(DIRECTIVE_PREFIX + name)?.directive;
    if (!directive) {
      const [meant] = nearestNames(word, [...this.layout.directives.keys()]);
      return `unknown directive '${word}'${meant ? `: did you mean ${meant}?` : ''}`;
    }
    const instead = DERIVED.find(([pattern]) => pattern.test(name))?.[1];
    if (instead) return `${word} cannot be set in a .kernel: ${instead}`;
    const { field, required, refusal } = directive;
    if (refusal) return refusal;
    if (name === 'reserve_flat_scratch' && value === 0 && this.abi.scratch.flat !== 'none') {
      return `${word} cannot be 0 in a kernel with scratch`;
    }
    if (field && this.abi.header !== 'descriptor' && field.word !== RSRC1 && field.word !== RSRC2) {
      return `${word} needs a kernel descriptor, which only amdhsa has, from code object V3 on`;
    }
    const most = field ? Number(maximumOf(field)) : required ? this.layout.resources.addressableVgprs : 1;
    return value < 0 || value > most ? `${word} is from 0 to ${most}, not ${value}` : undefined;
  }
}
