/** The values that one `.amdhsa_kernel` block gives, and the register counts that follow from them. */
import { binary, call, constant, type Expression } from '../../../../expr/expression.js';
import { Operator } from '../../../../expr/operators.js';
import type { DescriptorDirective } from '../../../../object/headers/kernel-descriptor.js';
import { blockCount, SGPR_BLOCK, vgprBlock } from '../../../../object/occupancy.js';
import type { FieldChecks } from '../checks.js';
import { ALIGN_TO, extraSgprsFunction, MAX } from '../functions.js';
import { apply, ZERO } from '../record.js';
import type { DescriptorLayout } from './layout.js';

export interface Setting {
  readonly directive: DescriptorDirective;
  readonly value: Expression;
  /** Where the value stands in the source. */
  readonly at: number;
}

/** Whole blocks less one, in the form in which LLVM prints the sum. */
function blocks(registers: Expression, size: number): Expression {
  if (registers.kind === 'constant') return constant(blockCount(Number(registers.value), size));
  const rounded = call(ALIGN_TO, [call(MAX, [registers, constant(1)]), constant(size)]);
  return apply(apply(rounded, Operator.Divide, size), Operator.Subtract, 1);
}

export class DescriptorSettings {
  /** By the directive's name without its prefix, in the order of the source. */
  readonly given = new Map<string, Setting>();

  constructor(
    readonly layout: DescriptorLayout,
    private readonly checks: FieldChecks,
  ) {}

  /** What the block gives, or else the default. */
  value(name: string): Expression {
    return this.given.get(name)?.value ?? constant(this.layout.named(name).initial ?? 0);
  }

  /** The value of an `immediate` directive. */
  number(name: string): number {
    const setting = this.given.get(name);
    return setting ? Number(this.checks.known(setting.value)) : (this.layout.named(name).initial ?? 0);
  }

  impliedUserSgprs(): number {
    let implied = 0;
    for (const { name, userSgprs } of this.layout.available) if (userSgprs) implied += userSgprs * this.number(name);
    return implied;
  }

  userSgprs(): number {
    return this.given.has('user_sgpr_count') ? this.number('user_sgpr_count') : this.impliedUserSgprs();
  }

  /** Preloaded arguments are written to SGPRs that the code may never name, so the SGPR count must include them. */
  coverPreloadedSgprs(): void {
    const named = this.given.get('next_free_sgpr');
    if (!named || this.number('user_sgpr_kernarg_preload_length') === 0) return;
    this.given.set('next_free_sgpr', { ...named, value: call(MAX, [named.value, constant(this.userSgprs())]) });
  }

  vgprsPerBlock(): number {
    const { processor } = this.layout.target;
    return vgprBlock({ processor, wavefrontSize: this.number('wavefront_size32') ? 32 : 64 });
  }

  vgprBlocks(): Expression {
    return blocks(this.value('next_free_vgpr'), this.vgprsPerBlock());
  }

  /** With the reserved ones. */
  totalSgprs(): Expression {
    const reserved = ['vcc', 'flat_scratch', 'xnack_mask'].map((name) => this.value(`reserve_${name}`));
    const extra = call(extraSgprsFunction(this.layout.target.processor), reserved);
    return this.checks.settled(binary(Operator.Add, this.value('next_free_sgpr'), extra));
  }

  sgprBlocks(): Expression {
    const { target, resources } = this.layout;
    if (target.processor.major >= 10) return ZERO;
    return blocks(resources.sgprInitBug ? constant(resources.addressableSgprs) : this.totalSgprs(), SGPR_BLOCK);
  }
}
