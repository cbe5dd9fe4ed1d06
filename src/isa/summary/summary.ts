/** An instruction's effects in a form that is small and quick to test, for analyses that visit millions. */
import { type Access, type AccessRole, effects, type Flow, flowOf } from '../effects/effects.js';
import { ALL_BITS, LOW_HALF } from '../effects/partial.js';
import type { Instruction } from '../instruction.js';
import { type Definition, type InstructionSet, perOp } from '../instruction-set.js';
import { type Unit, unitOf } from '../roles.js';
import { isFloat } from '../signature.js';
import { Flag, makeAccess, type PackedAccess } from './access.js';
import { NOT_PLAIN, PatternReader } from './operand-pattern.js';
import { type InstanceTag, instanceTags, operationTags, type Tag } from './tags.js';

/** The properties that all instructions with one operation and the same tags share. Kinds are interned. */
export interface Kind {
  /** A small number that no other kind has. */
  readonly id: number;
  readonly definition: Definition;
  readonly unit: Unit;
  readonly tags: ReadonlySet<Tag>;
  readonly flow: Flow;
  /** The number of passes of an MFMA, and otherwise zero. */
  readonly passes: number;
}

export interface Summary {
  readonly instruction: Instruction;
  /** A dual-issue instruction has that of its first half. */
  readonly kind: Kind;
  /** EXEC as the mask of active lanes, and FLAT_SCRATCH as the base of scratch, are left out. */
  readonly accesses: readonly PackedAccess[];
}

let kindCount = 0;

class Kinds {
  private readonly conditions: readonly InstanceTag[];
  /** By the set of conditions that hold. */
  private readonly kinds = new Map<number, Kind>();

  constructor(private readonly definition: Definition) {
    this.conditions = instanceTags(definition);
  }

  of(instruction: Instruction): Kind {
    const { conditions } = this;
    let key = 0;
    for (let i = 0; i < conditions.length; i++) if (conditions[i].holds(instruction)) key |= 1 << i;
    return this.kinds.get(key) ?? this.add(key);
  }

  private add(key: number): Kind {
    const { definition } = this;
    const tags = new Set(operationTags(definition));
    for (const [i, { tag }] of this.conditions.entries()) if (key & (1 << i)) tags.add(tag);
    const passes = Number(definition.traits.get('passes') ?? 0) * (tags.has('slow') ? 2 : 1);
    const kind = { id: kindCount++, definition, unit: unitOf(definition), tags, flow: flowOf(definition), passes };
    this.kinds.set(key, kind);
    return kind;
  }
}

const kindsOf = perOp((definition) => new Kinds(definition));

function roleFlag(role: AccessRole, { tags }: Kind): Flag {
  switch (role) {
    case 'address':
    case 'lds-address':
    case 'base':
    case 'offset':
    case 'resource':
      // A descriptor of an image or a tensor may be padded, so not all of it counts.
      return tags.has('image') || tags.has('tensor') || tags.has('gws') ? Flag.None : Flag.Address;
    case 'data':
      return Flag.Data;
    case 'lane':
      return Flag.Lane;
    case 'addend':
      return Flag.Sum;
    case 'mask':
      return Flag.Mask;
    case 'zero-test':
      return Flag.Zero;
    default:
      return Flag.None;
  }
}

function flagsOf({ mode, role, operand, bits }: Access, kind: Kind): Flag {
  const direction = mode === 'read' ? Flag.Read : mode === 'write' ? Flag.Write : Flag.Write | Flag.Kept;
  const part = bits === ALL_BITS ? Flag.None : bits & LOW_HALF ? Flag.Partial : Flag.Partial | Flag.High;
  return direction | roleFlag(role, kind) | (operand ? 0 : Flag.Implicit) | part;
}

/** The same as `summarize`, but slower. */
export function summarizeEffects(instruction: Instruction, isa: InstructionSet): Summary {
  const kind = kindsOf(instruction.op, isa).of(instruction);
  const { accesses: all } = effects(instruction, isa);
  const accesses: PackedAccess[] = [];
  let shuffles = instruction.uses[0]?.kind === 'register' && kind.tags.has('dpp');
  for (let i = 0; i < all.length; i++) {
    const access = all[i];
    const { role, spec } = access;
    if (role === 'active-lanes' || role === 'scratch-base') continue;
    let flags = flagsOf(access, kind);
    if (spec?.reads && spec.writes) {
      // An operand that is updated in place is one access, though its read and its write are listed apart.
      if (access.mode === 'read' && all[i + 1]?.spec === spec) flags |= flagsOf(all[++i], kind);
      // Code may fill in an integer bit by bit, so its old value need not be defined.
      const isKept = spec.merges || !(flags & Flag.Sum || isFloat(spec.type));
      flags = (flags & ~Flag.Kept) | Flag.Read | (isKept ? Flag.Kept : 0);
    }
    if (shuffles && role === 'source') {
      flags |= Flag.Shuffled;
      shuffles = false;
    }
    accesses.push(makeAccess(access.code, access.size, flags));
  }
  // The copy has no spare room, and analyses keep many.
  return { instruction, kind, accesses: accesses.slice() };
}

/** For each pattern of operands that an operation has had, the kind and the flags that go with it. */
class Templates {
  private readonly patterns: number[] = [];
  private readonly templates: Omit<Summary, 'instruction'>[] = [];
  /** Whether a message reads M0 depends on its number, which no pattern holds. */
  private readonly reader: PatternReader | undefined;

  constructor(
    { traits }: Definition,
    private readonly isa: InstructionSet,
  ) {
    this.reader = traits.has('message') ? undefined : new PatternReader(isa.registers);
  }

  summarize(instruction: Instruction): Summary {
    const { reader, patterns } = this;
    const pattern = reader === undefined ? NOT_PLAIN : reader.read(instruction);
    let at = 0;
    while (at < patterns.length && patterns[at] !== pattern) at++;
    if (reader === undefined || at === patterns.length) return this.learn(instruction, pattern);
    const { kind, accesses } = this.templates[at];
    return { instruction, kind, accesses: reader.accessesLike(accesses) };
  }

  private learn(instruction: Instruction, pattern: number): Summary {
    const summary = summarizeEffects(instruction, this.isa);
    if (pattern !== NOT_PLAIN) {
      this.patterns.push(pattern);
      this.templates.push({ kind: summary.kind, accesses: summary.accesses });
    }
    return summary;
  }
}

const templatesOf = perOp((definition, isa) => new Templates(definition, isa));

/** `isa` must have the instruction's operation and registers. */
export const summarize = (instruction: Instruction, isa: InstructionSet): Summary =>
  templatesOf(instruction.op, isa).summarize(instruction);

/** Memoizes a function of a kind. */
export function perKind<T extends object | number | boolean>(compute: (kind: Kind) => T): (kind: Kind) => T {
  const known: (T | undefined)[] = [undefined];
  function learn(kind: Kind): T {
    // An array with a long gap would become a dictionary.
    while (known.length <= kind.id) known.push(undefined);
    const fact = compute(kind);
    known[kind.id] = fact;
    return fact;
  }
  return (kind) => (kind.id < known.length ? known[kind.id] : undefined) ?? learn(kind);
}

/** The number of an instruction's last source, such as the length of an `s_nop`. Zero if that is no constant. */
export function immediateOf({ instruction }: Summary): number {
  const operand = instruction.uses.at(-1);
  return operand?.kind === 'constant' ? operand.value : 0;
}
