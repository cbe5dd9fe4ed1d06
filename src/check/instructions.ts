import type { Decoder } from '../codec/decoder.js';
import { type Access as Effect, effects } from '../isa/effects/effects.js';
import { ALL_BITS } from '../isa/effects/partial.js';
import type { Instruction } from '../isa/instruction.js';
import { type Access, makeAccess, Role } from './access.js';
import { type Operation, Operations } from './operations.js';

const ROLES: Partial<Record<Effect['role'], Role>> = {
  address: Role.Address,
  'lds-address': Role.Address,
  base: Role.Address,
  offset: Role.Address,
  resource: Role.Address,
  data: Role.Data,
  lane: Role.Lane,
  addend: Role.Sum,
  mask: Role.Mask,
  'zero-test': Role.Zero,
};

function rolesOf({ mode, role, operand, bits }: Effect, { uses }: Instruction, { tags }: Operation): Role {
  let roles = ROLES[role] ?? 0;
  // An image's address and descriptor may be padded, so not all of them counts.
  if (tags.has('image') || tags.has('gws')) roles &= ~Role.Address;
  roles |= mode === 'read' ? Role.Read : mode === 'write' ? Role.Write : Role.Read | Role.Write | Role.Kept;
  if (!operand) roles |= Role.Implicit;
  if (bits !== ALL_BITS) roles |= Role.Half;
  if (mode === 'read' && operand === uses[0] && tags.has('dpp')) roles |= Role.Shuffled;
  return roles;
}

/** The columns of an instruction's record. */
enum Column {
  Operation,
  Offset,
  Immediate,
  AccessEnd,
  Count,
}

function doubled(values: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * values.length);
  larger.set(values);
  return larger;
}

/** Decoded instructions, known by their numbers. They lie in typed arrays, since there may be millions. */
export class Instructions {
  count = 0;
  /** Those of one instruction run from its `accessStart` to its `accessEnd`. */
  accesses = new Int32Array(1 << 10);
  private records = new Int32Array(1 << 10);
  private accessCount = 0;
  private readonly operations = new Operations();
  /** Which registers the VGPR fields name is not known, so they are left out. */
  hidesVectors = false;

  operation(index: number): Operation {
    return this.operations.all[this.records[index * Column.Count + Column.Operation]];
  }

  /** Within its section. */
  offset(index: number): number {
    return this.records[index * Column.Count + Column.Offset];
  }

  immediate(index: number): number {
    return this.records[index * Column.Count + Column.Immediate];
  }

  accessStart(index: number): number {
    return index === 0 ? 0 : this.accessEnd(index - 1);
  }

  accessEnd(index: number): number {
    return this.records[index * Column.Count + Column.AccessEnd];
  }

  /** The first access of an instruction that has all of `roles`, or zero. */
  find(index: number, roles: Role): Access {
    for (let at = this.accessStart(index), end = this.accessEnd(index); at < end; at++) {
      if ((this.accesses[at] & roles) === roles) return this.accesses[at];
    }
    return 0;
  }

  /** Appends the instruction that `decoder` has just read. */
  add(decoder: Decoder, offset: number): Operation {
    const { machine, form, draft } = decoder;
    if (!form) throw new Error('no instruction was decoded');
    const { words } = draft;
    const operation = this.operations.of(machine, form, words);
    const instruction = decoder.instruction();
    for (const access of effects(instruction, machine).accesses) {
      // An accumulator's read and its write are one access here.
      if (access.mode === 'read' && access.role === 'result') {
        this.push(makeAccess(access.code, access.size, rolesOf(access, instruction, operation) | Role.Write));
        continue;
      }
      if (access.role === 'active-lanes' || access.role === 'scratch-base') continue;
      this.push(makeAccess(access.code, access.size, rolesOf(access, instruction, operation)));
    }

    const at = this.count++ * Column.Count;
    if (at === this.records.length) this.records = doubled(this.records);
    const { records } = this;
    records[at + Column.Operation] = operation.id;
    records[at + Column.Offset] = offset;
    records[at + Column.Immediate] = operation.immediate?.get(words) ?? 0;
    records[at + Column.AccessEnd] = this.accessCount;
    return operation;
  }

  private push(access: Access): void {
    if (this.hidesVectors && access & Role.Vector) return;
    if (this.accessCount === this.accesses.length) this.accesses = doubled(this.accesses);
    this.accesses[this.accessCount++] = access;
  }
}
