/** What the rules need to know of a form, worked out once for all the instructions that have it. */
import type { Form } from '../codec/form.js';
import { returnBit } from '../codec/forms/cache-policy.js';
import type { Machine } from '../codec/machine.js';
import { RegisterSlot } from '../codec/operands/register.js';
import type { Field } from '../isa/formats/field.js';
import type { Encoding } from '../isa/instruction-set.js';
import { Code } from '../isa/registers.js';

export enum Flow {
  Next,
  /** It may also fall through. */
  Branch,
  Jump,
  Call,
  End,
}

/** A step in making an address. */
export enum Arithmetic {
  None,
  Pc,
  Move,
  Add,
  Subtract,
  ClearBit,
  Load,
}

export interface Operation {
  /** Its place in `Operations.all`. */
  readonly id: number;
  readonly form: Form;
  /** The traits of its row, its unit, and what its modifiers make of it. `tagsOf` and `conditionsOf` give them. */
  readonly tags: ReadonlySet<string>;
  readonly flow: Flow;
  readonly arithmetic: Arithmetic;
  /** The operands that are registers or constants. */
  readonly slots: readonly RegisterSlot[];
  /** The one number in it that a rule may want: a count, a hardware register or an offset into LDS. */
  readonly immediate: Field | undefined;
  readonly passes: number;
  readonly isNop: boolean;
  readonly isPadding: boolean;
  readonly setsBanks: boolean;
}

const UNITS: Record<string, readonly Encoding[]> = {
  salu: ['SOP1', 'SOP2', 'SOPC', 'SOPK', 'SOPP'],
  smem: ['SMEM'],
  valu: ['VOP1', 'VOP2', 'VOPC', 'VOP3', 'VOP3P', 'VOPD', 'VINTERP', 'VINTRP'],
  mfma: ['MFMA'],
  wmma: ['WMMA'],
  ds: ['DS'],
  parameter: ['LDSDIR'],
  vmem: ['MUBUF', 'MTBUF', 'FLAT', 'GLOBAL', 'SCRATCH', 'MIMG'],
  flat: ['FLAT'],
  image: ['MIMG'],
  export: ['EXP'],
};

const FLOWS = { branch: Flow.Branch, jump: Flow.Jump, call: Flow.Call, end: Flow.End };
const ARITHMETIC = {
  pc: Arithmetic.Pc,
  move: Arithmetic.Move,
  add: Arithmetic.Add,
  subtract: Arithmetic.Subtract,
  'clears-bit': Arithmetic.ClearBit,
};

const SDWA_DWORD = 6;
/** The bit of `op_sel` that belongs to the result. */
const RESULT_HALF = 8;
/** Element formats below this have eight bits. */
const FIRST_NARROW_FORMAT = 2;

const fieldOf = ({ operands, modifiers }: Form, name: string): Field | undefined =>
  [...operands, ...modifiers].flatMap(({ fields }) => fields).find((field) => field.name === name);

function tagsOf(form: Form): Set<string> {
  const { traits, encoding, results, sources, implicitReads } = form.definition;
  const tags = new Set([...traits.keys(), ...Object.keys(UNITS).filter((unit) => UNITS[unit].includes(encoding))]);
  const takes = (type: string) => sources.some((spec) => spec.type === type);
  const add = (tag: string, holds: boolean) => holds && tags.add(tag);
  add('xdl', tags.has('mfma') && !tags.has('sgemm') && !tags.has('dgemm'));
  if (form.suffix.endsWith('_dpp')) tags.add('dpp');
  else tags.delete('dpp');
  add(results.length > 0 ? 'getreg' : 'setreg', takes('hwreg'));
  add('sampler', takes('sampler') || tags.has('msaa'));
  add('gds', tags.has('gws'));
  add('to-lds', form.modifiers.some(({ name }) => name === 'lds') && !tags.has('lds-store'));
  add('interpolates', takes('attr'));
  add('indexed', tags.has('relative') && implicitReads.includes('m0'));
  add('by-m0', tags.has('to-lds') || tags.has('lds-store') || (tags.has('ds') && implicitReads.includes('m0')));
  if (tags.has('ds')) tags.delete('atomic');
  add('shifted', tags.has('high-result'));
  return tags;
}

/** A tag that depends on an instruction's fields. */
interface Condition {
  readonly tag: string;
  readonly holds: (words: Int32Array) => boolean;
}

function conditionsOf(machine: Machine, form: Form, tags: ReadonlySet<string>): Condition[] {
  const conditions: Condition[] = [];
  function when(tag: string, field: Field | undefined, test: (value: number) => boolean): void {
    if (field) conditions.push({ tag, holds: (words) => test(field.get(words)) });
  }
  when('gds', fieldOf(form, 'gds'), Boolean);
  when('shifted', fieldOf(form, 'dst_sel'), (selection) => selection !== SDWA_DWORD);
  if (tags.has('op_sel') && form.format.name === 'VOP3')
    when('shifted', form.format.optional('op_sel'), (bits) => (bits & RESULT_HALF) !== 0);
  if (form.format.name === 'VOP3P') when('packed', fieldOf(form, 'op_sel_hi[0]'), Boolean);
  if (form.definition.sources[0]?.type === 'depctr')
    when('drains-valu', machine.formats.get('DEPCTR').field('depctr_va_vdst'), (count) => count === 0);
  if (tags.has('atomic')) when('returns', returnBit(form), Boolean);
  if (tags.has('vmem')) when('scalar-offset', fieldOf(form, 'soffset'), (code) => code < Code.Zero);
  if (tags.has('mfma') && tags.has('formats'))
    for (const name of ['cbsz', 'blgp']) when('slow', fieldOf(form, name), (format) => format < FIRST_NARROW_FORMAT);
  return conditions;
}

export const touchesLds = (tags: ReadonlySet<string>): boolean =>
  tags.has('to-lds') || (tags.has('ds') && !['gds', 'cross-lane', 'bare'].some((tag) => tags.has(tag)));

function immediateOf(form: Form, tags: ReadonlySet<string>): Field | undefined {
  if (tags.has('salu')) return form.format.optional('simm16');
  return tags.has('ds') ? fieldOf(form, 'offset') : fieldOf(form, 'wait_exp');
}

const byTag = <T>(choices: Record<string, T>, tags: ReadonlySet<string>): T | undefined =>
  Object.entries(choices).find(([tag]) => tags.has(tag))?.[1];

interface Variants {
  readonly conditions: readonly Condition[];
  /** By the set of conditions that hold. */
  readonly operations: (Operation | undefined)[];
}

/** The operations that a code object has been found to use. */
export class Operations {
  readonly all: Operation[] = [];
  private readonly variants = new Map<Form, Variants>();

  of(machine: Machine, form: Form, words: Int32Array): Operation {
    let variants = this.variants.get(form);
    if (!variants) {
      variants = { conditions: conditionsOf(machine, form, tagsOf(form)), operations: [] };
      this.variants.set(form, variants);
    }
    const { conditions, operations } = variants;
    let key = 0;
    for (let i = 0; i < conditions.length; i++) if (conditions[i].holds(words)) key |= 1 << i;
    operations[key] ??= this.add(form, conditions, key);
    return operations[key] as Operation;
  }

  private add(form: Form, conditions: readonly Condition[], key: number): Operation {
    const tags = tagsOf(form);
    for (const [i, { tag }] of conditions.entries()) if (key & (1 << i)) tags.add(tag);
    const scalarArithmetic = tags.has('salu') ? byTag(ARITHMETIC, tags) : undefined;
    const operation: Operation = {
      id: this.all.length,
      form,
      tags,
      flow: byTag(FLOWS, tags) ?? Flow.Next,
      arithmetic: tags.has('smem') ? Arithmetic.Load : (scalarArithmetic ?? Arithmetic.None),
      slots: form.operands.filter((operand) => operand instanceof RegisterSlot),
      immediate: immediateOf(form, tags),
      passes: Number(form.definition.traits.get('passes') ?? 0) * (tags.has('slow') ? 2 : 1),
      isNop: tags.has('nop'),
      isPadding: tags.has('padding'),
      setsBanks: tags.has('banks'),
    };
    this.all.push(operation);
    return operation;
  }
}

/** A fact about each operation, worked out when it is first wanted. */
export function perOperation<T extends object | number | boolean>(
  compute: (operation: Operation) => T,
): (operation: Operation) => T {
  const known: (T | undefined)[] = [];
  return (operation) => {
    while (known.length <= operation.id) known.push(undefined);
    known[operation.id] ??= compute(operation);
    return known[operation.id] as T;
  };
}
