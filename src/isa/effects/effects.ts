/** All that an instruction reads and writes, and where control goes after it. */
import type { Instruction, Operand, Register } from '../instruction.js';
import type { Definition, InstructionSet } from '../instruction-set.js';
import { Code, Place } from '../registers.js';
import { type Role, type RoleSpec, rolesOf, unitOf } from '../roles.js';
import type { ImplicitRegister } from '../signature.js';
import { type MemoryEffect, memoryEffect, Space } from './memory.js';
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
  /** Those of the results, then those of the sources, then the implicit ones; and so again for a second half. */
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

class AccessList {
  readonly accesses: Access[] = [];

  constructor(private readonly isa: InstructionSet) {}

  add(instruction: Instruction, definition: Definition, memory: MemoryEffect | undefined): void {
    const roles = rolesOf(definition);
    const { defs, uses } = instruction;
    for (let i = 0; i < defs.length; i++) this.result(instruction, definition, roles.defs[i], defs[i]);
    for (let i = 0; i < uses.length; i++) this.source(instruction, definition, roles.uses[i], uses[i], i);
    this.implicit(instruction, definition, memory);
  }

  private result(instruction: Instruction, definition: Definition, spec: RoleSpec, operand: Operand): void {
    if (operand.kind !== 'register') return;
    const { traits } = definition;
    const unit = unitOf(definition);
    const indexed = traits.get('relative') === 'dst' || traits.get('relative') === 'both';
    const bits = resultBits(instruction, definition, spec, operand, this.isa);
    if (spec.reads && !spec.merges) {
      const accumulates = unit === 'mfma' || unit === 'wmma' || traits.has('dot');
      this.named(operand, spec, 'read', accumulates ? 'addend' : spec.role, bits, indexed);
    }
    // A failed access with `tfe` or `lwe` writes only its status, and M0 chooses the registers of a block load.
    const { tfe, lwe } = instruction.modifiers;
    const mayBeSkipped = tfe || lwe || (unit === 'vmem' && definition.implicitReads.includes('m0'));
    const isMasked = spec.role === 'result' && masksLanes(instruction);
    const merges = spec.merges || bits !== ALL_BITS || indexed || isMasked || mayBeSkipped;
    // Only the last register of a d16 load can be half full.
    const common = unit === 'vmem' && operand.size > 1 ? ALL_BITS : bits;
    this.named(operand, spec, merges ? 'merge' : 'write', spec.role, common, indexed);
  }

  private source(instruction: Instruction, definition: Definition, spec: RoleSpec, operand: Operand, at: number): void {
    if (operand.kind === 'list') {
      for (const [i, register] of operand.registers.entries()) {
        const own = definition.sources[i]?.writes ? { ...spec, writes: true } : spec;
        this.named(register, own, 'read', spec.role, ALL_BITS, false);
        if (own.writes) this.named(register, own, 'merge', spec.role, ALL_BITS, false);
      }
    } else if (operand.kind === 'register') {
      const relative = definition.traits.get('relative');
      const indexed = at === 0 && (relative === 'src' || relative === 'both');
      const bits = sourceBits(instruction, definition, spec, operand, at);
      this.named(operand, spec, 'read', spec.role, bits, indexed);
      if (spec.writes)
        this.named(operand, spec, bits === ALL_BITS && !indexed ? 'write' : 'merge', spec.role, bits, indexed);
    }
  }

  private named(operand: Register, spec: RoleSpec, mode: Mode, role: AccessRole, bits: number, indexed: boolean): void {
    const { registers, wavefrontSize } = this.isa;
    const code = registers.encode(operand);
    if (code === undefined) throw new Error(`${this.isa.processor.name} has no ${operand.file}${operand.index}`);
    if (registers.places[code] & Place.Storage) {
      this.accesses.push({ code, size: operand.size, bits, mode, role, operand, spec, indexed });
    } else if (mode !== 'read') return;
    else if (code === Code.Scc) this.push(Code.Scc, 1, mode, role, operand);
    else if (code === Code.Vccz) this.push(Code.Vcc, wavefrontSize / 32, mode, 'zero-test', operand);
    else if (code === Code.Execz) this.push(Code.Exec, wavefrontSize / 32, mode, 'zero-test', operand);
    else if (operand.file === 'lds_direct') this.implied('m0', mode, 'lds-address');
  }

  private implicit({ modifiers }: Instruction, definition: Definition, memory: MemoryEffect | undefined): void {
    const { isa } = this;
    const { implicitReads, implicitWrites, encoding, traits } = definition;
    const unit = unitOf(definition);
    const m0Locates =
      modifiers.lds ||
      modifiers.gds ||
      (unit === 'ds' && (implicitReads.includes('m0') || (memory !== undefined && isa.has('lds-bound-in-m0'))));
    for (const name of implicitReads) if (name !== 'm0' || !m0Locates) this.implied(name, 'read', 'implicit');
    if (m0Locates) this.implied('m0', 'read', 'lds-address');
    const isScalar = unit === 'salu' || unit === 'smem' || unit === 'tensor';
    if (!isScalar && traits.get('lane') !== 'selected') this.implied('exec', 'read', 'active-lanes');
    const mayReachScratch = memory !== undefined && (memory.reads | memory.writes) & Space.Scratch;
    if (mayReachScratch && (encoding === 'FLAT' || encoding === 'SCRATCH') && isa.has('flat-scratch-sgprs')) {
      this.push(isa.registers.codeOf('flat_scratch') ?? 0, 2, 'read', 'scratch-base', undefined);
    }
    for (const name of implicitWrites) {
      this.implied(name, name === 'm0' && definition.mergesM0 ? 'merge' : 'write', 'implicit');
    }
  }

  private implied(name: ImplicitRegister, mode: Mode, role: AccessRole): void {
    const { registers, wavefrontSize } = this.isa;
    if (name === 'scc') this.push(Code.Scc, 1, mode, role, undefined);
    else if (name === 'm0') this.push(registers.codeOf('m0') ?? 0, 1, mode, role, undefined);
    else this.push(name === 'vcc' ? Code.Vcc : Code.Exec, wavefrontSize / 32, mode, role, undefined);
  }

  private push(code: number, size: number, mode: Mode, role: AccessRole, operand: Register | undefined): void {
    this.accesses.push({ code, size, bits: ALL_BITS, mode, role, operand, spec: undefined, indexed: false });
  }
}

/** `isa` must have the instruction's operation and registers. */
export function effects(instruction: Instruction, isa: InstructionSet): Effects {
  const definition = isa.definitionOf(instruction.op);
  const memory = memoryEffect(instruction, definition);
  const list = new AccessList(isa);
  list.add(instruction, definition, memory);
  if (instruction.dual) list.add(instruction.dual, isa.definitionOf(instruction.dual.op), undefined);
  return { accesses: list.accesses, memory, flow: flowOf(definition) };
}
