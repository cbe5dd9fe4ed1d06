/** Everything that an instruction reads and writes, and where control goes after it. */

import type { Instruction, Operand, Register } from '../instruction.js';
import { type Definition, type InstructionSet, perOp } from '../instruction-set.js';
import { Code, Place } from '../registers.js';
import { type Role, type RoleSpec, type Roles, rolesOf, type Unit, unitOf } from '../roles.js';
import type { ImplicitRegister } from '../signature.js';
import { BANK_SIZE } from './banks.js';
import { type MemoryEffect, mayAccessMemory, memoryEffect } from './memory.js';
import { messageReadsM0 } from './messages.js';
import { ALL_BITS, masksLanes, resultBits, sourceBits } from './partial.js';

/**
 * After a `write`, nothing of the old value is left in the active lanes. A `merge` may leave some of it: the bits that
 * it does not name, lanes that are masked, or everything if a condition fails. So the old value is live before a merge.
 */
export type Mode = 'read' | 'write' | 'merge';

export type AccessRole =
  | Role
  /** The row names the register, and no operand does. */
  | 'implicit'
  /** EXEC, as the mask of the lanes that a vector instruction runs on. */
  | 'active-lanes'
  /** VCC or EXEC, through `vccz` or `execz`. */
  | 'zero-test'
  /** FLAT_SCRATCH, where it is a pair of SGPRs. */
  | 'scratch-base';

export interface Access {
  /** The range of registers, as operand codes. SCC is `Code.Scc`. */
  readonly code: number;
  readonly size: number;
  /** The bits of each register that are read or written. */
  readonly bits: number;
  readonly mode: Mode;
  readonly role: AccessRole;
  /** Undefined if no operand names the register. */
  readonly operand: Register | undefined;
  /** What the row says of that operand. */
  readonly spec: RoleSpec | undefined;
  /** M0 is added to the register's number, so the range is only where it starts. */
  readonly indexed: boolean;
}

export type Flow = 'next' | 'branch' | 'jump' | 'call' | 'end';

export interface Effects {
  /**
   * The results, then the sources, then the implicit accesses. A dual-issue instruction's second half follows in the
   * same order.
   */
  readonly accesses: readonly Access[];
  readonly memory: MemoryEffect | undefined;
  /** A `branch` may also fall through. */
  readonly flow: Flow;
}

const FLOWS = ['branch', 'jump', 'call', 'end'] as const;

export const flowOf = ({ traits }: Definition): Flow => FLOWS.find((flow) => traits.has(flow)) ?? 'next';

/** The distance of a direct branch or call, in words from the next instruction. */
export function branchOffset({ op, uses }: Instruction, isa: InstructionSet): number | undefined {
  const target = uses[rolesOf(isa.definitionOf(op)).uses.findIndex(({ role }) => role === 'target')];
  return target?.kind === 'constant' ? target.value : undefined;
}

/** The effects of one operation on one processor. What its row decides is worked out once. */
class OperationEffects {
  readonly flow: Flow;
  readonly mayAccessMemory: boolean;
  private readonly roles: Roles;
  private readonly unit: Unit;
  private readonly indexesResult: boolean;
  private readonly indexesSource: boolean;
  private readonly sendsMessage: boolean;
  /** By whether M0 says where in LDS, plus two if the instruction has a memory effect. */
  private readonly implied: (readonly Access[] | undefined)[] = new Array(4);

  constructor(
    readonly definition: Definition,
    private readonly isa: InstructionSet,
  ) {
    const relative = definition.traits.get('relative');
    this.flow = flowOf(definition);
    this.roles = rolesOf(definition);
    this.unit = unitOf(definition);
    this.mayAccessMemory = mayAccessMemory(definition);
    this.indexesResult = relative === 'dst' || relative === 'both';
    this.indexesSource = relative === 'src' || relative === 'both';
    this.sendsMessage = definition.traits.has('message') && definition.sources.length > 0;
  }

  list(instruction: Instruction, memory: MemoryEffect | undefined, out: Access[]): void {
    const { roles } = this;
    const { defs, uses, modifiers } = instruction;
    for (let i = 0; i < defs.length; i++) this.result(instruction, roles.defs[i], defs[i], out);
    for (let i = 0; i < uses.length; i++) this.source(instruction, roles.uses[i], uses[i], i, out);
    const copiesByM0 = this.mayAccessMemory && Boolean(modifiers.lds || modifiers.gds);
    if (this.sendsMessage && !messageReadsM0(instruction, this.isa)) return;
    const key = Number(copiesByM0) + (memory ? 2 : 0);
    this.implied[key] ??= this.listImplied(copiesByM0, memory);
    const implied = this.implied[key];
    for (let i = 0; i < implied.length; i++) out.push(implied[i]);
  }

  private result(instruction: Instruction, spec: RoleSpec, operand: Operand, out: Access[]): void {
    if (operand.kind !== 'register') return;
    const { definition, unit, indexesResult: indexed } = this;
    const bits = resultBits(instruction, definition, spec, operand, this.isa);
    if (spec.reads && !spec.merges) {
      const accumulates = unit === 'mfma' || unit === 'wmma' || definition.traits.has('dot');
      this.named(operand, spec, 'read', accumulates ? 'addend' : spec.role, bits, indexed, out);
    }
    // A failed access with `tfe` or `lwe` writes only its status, and M0 chooses the registers of a block load.
    const { modifiers } = instruction;
    const mayBeSkipped = unit === 'vmem' && (modifiers.tfe || modifiers.lwe || definition.implicitReads.includes('m0'));
    const isMasked = unit === 'valu' && spec.role === 'result' && masksLanes(instruction);
    const merges = spec.merges || bits !== ALL_BITS || indexed || isMasked || mayBeSkipped;
    // Only the last register of a d16 load can be half full.
    const common = unit === 'vmem' && operand.size > 1 ? ALL_BITS : bits;
    this.named(operand, spec, merges ? 'merge' : 'write', spec.role, common, indexed, out);
  }

  private source(instruction: Instruction, spec: RoleSpec, operand: Operand, at: number, out: Access[]): void {
    if (operand.kind === 'list') {
      for (const [i, register] of operand.registers.entries()) {
        const own = this.definition.sources[i]?.writes ? { ...spec, writes: true } : spec;
        this.named(register, own, 'read', spec.role, ALL_BITS, false, out);
        if (own.writes) this.named(register, own, 'merge', spec.role, ALL_BITS, false, out);
      }
    } else if (operand.kind === 'register') {
      const indexed = at === 0 && this.indexesSource;
      const bits = sourceBits(instruction, this.definition, spec, operand, at);
      this.named(operand, spec, 'read', spec.role, bits, indexed, out);
      if (!spec.writes) return;
      this.named(operand, spec, bits === ALL_BITS && !indexed ? 'write' : 'merge', spec.role, bits, indexed, out);
    }
  }

  private named(
    operand: Register,
    spec: RoleSpec,
    mode: Mode,
    role: AccessRole,
    bits: number,
    indexed: boolean,
    out: Access[],
  ): void {
    const { registers, wavefrontSize } = this.isa;
    const isBanked = operand.index >= BANK_SIZE && operand.file === 'v' && this.isa.has('vgpr-banks');
    const code = isBanked ? Code.Vgpr + operand.index : registers.encode(operand);
    if (code === undefined) throw new Error(`${this.isa.processor.name} has no ${operand.file}${operand.index}`);
    if (isBanked || registers.places[code] & Place.Storage) {
      out.push({ code, size: operand.size, bits, mode, role, operand, spec, indexed });
    } else if (mode !== 'read') return;
    else if (code === Code.Scc) out.push(whole(Code.Scc, 1, mode, role, operand));
    else if (code === Code.Vccz) out.push(whole(Code.Vcc, wavefrontSize / 32, mode, 'zero-test', operand));
    else if (code === Code.Execz) out.push(whole(Code.Exec, wavefrontSize / 32, mode, 'zero-test', operand));
    else if (operand.file === 'lds_direct') out.push(this.unnamed('m0', mode, 'lds-address'));
  }

  private listImplied(copiesByM0: boolean, memory: MemoryEffect | undefined): Access[] {
    const { isa, unit } = this;
    const { implicitReads, implicitWrites, encoding, traits, mergesM0 } = this.definition;
    const m0Locates =
      copiesByM0 ||
      (unit === 'ds' && (implicitReads.includes('m0') || (memory !== undefined && isa.has('lds-bound-in-m0'))));
    const reads = implicitReads.filter((name) => name !== 'm0' || !m0Locates);
    const accesses = reads.map((name) => this.unnamed(name, 'read', 'implicit'));
    if (m0Locates) accesses.push(this.unnamed('m0', 'read', 'lds-address'));
    const isScalar = unit === 'salu' || unit === 'smem' || unit === 'tensor';
    if (!isScalar && traits.get('lane') !== 'selected') accesses.push(this.unnamed('exec', 'read', 'active-lanes'));
    if (memory && (encoding === 'FLAT' || encoding === 'SCRATCH') && isa.has('flat-scratch-sgprs')) {
      accesses.push(whole(isa.registers.codeOf('flat_scratch') ?? 0, 2, 'read', 'scratch-base'));
    }
    for (const name of implicitWrites) {
      accesses.push(this.unnamed(name, name === 'm0' && mergesM0 ? 'merge' : 'write', 'implicit'));
    }
    return accesses;
  }

  private unnamed(name: ImplicitRegister, mode: Mode, role: AccessRole): Access {
    const { registers, wavefrontSize } = this.isa;
    if (name === 'scc') return whole(Code.Scc, 1, mode, role);
    if (name === 'm0') return whole(registers.codeOf('m0') ?? 0, 1, mode, role);
    return whole(name === 'vcc' ? Code.Vcc : Code.Exec, wavefrontSize / 32, mode, role);
  }
}

function whole(code: number, size: number, mode: Mode, role: AccessRole, operand?: Register): Access {
  return { code, size, bits: ALL_BITS, mode, role, operand, spec: undefined, indexed: false };
}

const operationEffects = perOp((definition, isa) => new OperationEffects(definition, isa));

/** `isa` must have the instruction's operation and registers, which may be those that `withBanks` gives. */
export function effects(instruction: Instruction, isa: InstructionSet): Effects {
  const operation = operationEffects(instruction.op, isa);
  const memory = operation.mayAccessMemory ? memoryEffect(instruction, operation.definition) : undefined;
  const accesses: Access[] = [];
  operation.list(instruction, memory, accesses);
  if (instruction.dual) operationEffects(instruction.dual.op, isa).list(instruction.dual, undefined, accesses);
  return { accesses, memory, flow: operation.flow };
}
