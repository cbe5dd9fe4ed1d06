/** `.amd_kernel_code_t`: the assignments of one block become the header of a V2 or mesa3d kernel. */
import { Char } from '../../../core/text/chars.js';
import { readable } from '../../../core/text/text.js';
import { constant, type Expression } from '../../../expr/expression.js';
import { Operator } from '../../../expr/operators.js';
import { maskOf, maximumOf } from '../../../object/headers/bit-field.js';
import {
  KERNEL_CODE_SIZE,
  type KernelCodeField,
  kernelCodeDefaults,
  kernelCodeFields,
  kernelCodeRefusal,
} from '../../../object/headers/kernel-code.js';
import type { Target } from '../../../target/target.js';
import type { Assembler } from '../../assembler.js';
import type { Listing } from '../../output/listing.js';
import { readEntries } from '../blocks.js';
import type { TargetChoice } from '../target-choice.js';
import { type FieldChecks, outOfRange } from './checks.js';
import { apply, formatFolded, PendingRecord, ZERO } from './record.js';

const END = '.end_amd_kernel_code_t';
/** Old compilers wrote it. Its bytes are reserved now. */
const RETIRED_FIELD = 'max_scratch_backing_memory_byte_size';
/** Outside the two resource registers, LLVM lets only these fields wait for a symbol. It prints them as written. */
const RESOURCE_COUNTS = new Set([
  'is_dynamic_callstack',
  'workitem_private_segment_byte_size',
  'wavefront_sgpr_count',
  'workitem_vgpr_count',
]);

const fillsWord = ({ word, width }: KernelCodeField): boolean => width === 8 * word.size;
const inRegister = ({ otherName }: KernelCodeField): boolean => otherName?.startsWith('compute_pgm_rsrc') ?? false;

const shifted = (value: Expression, operator: Operator, { shift }: KernelCodeField): Expression =>
  shift === 0 ? value : apply(value, operator, shift);

/** A field that fills its word also takes a signed value. */
function outOfField(field: KernelCodeField, value: bigint): string | undefined {
  const maximum = maximumOf(field);
  return outOfRange(field.name, value, maximum, fillsWord(field) ? ~(maximum >> 1n) : 0n);
}

/** The fields in order, and by each of their names. */
export class KernelCodeLayout {
  readonly fields = kernelCodeFields();
  readonly byName = new Map<string, KernelCodeField>();

  constructor() {
    for (const field of this.fields) this.byName.set(field.name, field).set(field.otherName ?? field.name, field);
  }

  named(name: string): KernelCodeField {
    return this.byName.get(name) as KernelCodeField;
  }
}

export class KernelCodeBlock {
  private readonly record = new PendingRecord(KERNEL_CODE_SIZE);
  /** The last assignment to each field. */
  private readonly given = new Map<KernelCodeField, { readonly value: Expression; readonly at: number }>();
  private readonly native: boolean;

  constructor(
    private readonly assembler: Assembler,
    private readonly choice: TargetChoice,
    private readonly layout: KernelCodeLayout,
    private readonly checks: FieldChecks,
  ) {
    this.native = assembler.options.dialect === 'native';
  }

  read(): void {
    const { assembler, checks, choice } = this;
    choice.required();
    if (!readEntries(assembler, END, "a field's name", (at) => this.entry(assembler.scanner.wordText(), at))) return;
    const lanes = this.askedLanes();
    if (lanes) choice.suggestWavefrontSize(lanes);
    const target = choice.current;
    this.storeDefaults(target);
    for (const [field, { value, at }] of this.given) {
      this.store(field, value);
      // Elsewhere LLVM keeps the low bits of a value that is too large.
      const ranged = this.native || (fillsWord(field) && RESOURCE_COUNTS.has(field.name) && !assembler.listing);
      const objection = (number: bigint) =>
        (ranged && outOfField(field, number)) || kernelCodeRefusal(field.name, number & maximumOf(field), target);
      assembler.reporter.attempt(() => checks.check([value], at, objection));
    }
    this.record.emit(assembler);
    if (assembler.listing) this.print(assembler.listing);
  }

  private entry(name: string, nameAt: number): void {
    const { parser } = this.assembler;
    if (name === RETIRED_FIELD) {
      parser.skipStatement();
      return;
    }
    const field =
      this.layout.byName.get(name) ?? parser.fail(`amd_kernel_code_t has no field '${readable(name)}'`, nameAt);
    parser.expect(Char.Equals);
    const at = parser.position();
    const mayWait = this.native || inRegister(field) || RESOURCE_COUNTS.has(field.name);
    const value = mayWait ? parser.expression() : constant(parser.absoluteBigInt());
    parser.end();
    this.given.set(field, { value, at });
  }

  private askedLanes(): 32 | 64 | undefined {
    const known = (name: string) => {
      const given = this.given.get(this.layout.named(name));
      return given && this.checks.known(given.value);
    };
    const [wave32, exponent] = [known('enable_wavefront_size32'), known('wavefront_size')];
    return wave32 === 1n || exponent === 5n ? 32 : wave32 === 0n || exponent === 6n ? 64 : undefined;
  }

  private storeDefaults(target: Target): void {
    const { layout, record } = this;
    const defaults = kernelCodeDefaults(target);
    for (const [name, value] of Object.entries(defaults)) this.store(layout.named(name), constant(value));
    // LLVM extends the sign of this default through all of COMPUTE_PGM_RSRC2. Its reserved top bit stays set even in
    // the output of a compiler, which assigns every field, so LLVM's bytes cannot be had without it.
    if (!this.native && defaults.enable_fwd_progress)
      record.set(layout.named('user_sgpr_count').word, constant(2 ** 32 - 1));
  }

  private store(field: KernelCodeField, value: Expression): void {
    const { record } = this;
    if (fillsWord(field)) {
      record.set(field.word, value);
      return;
    }
    const cleared = apply(record.get(field.word), Operator.And, BigInt.asUintN(32, ~maskOf(field)));
    const placed = shifted(apply(value, Operator.And, maximumOf(field)), Operator.ShiftLeft, field);
    record.set(field.word, apply(cleared, Operator.Or, placed));
  }

  private print(listing: Listing): void {
    listing.line('\t.amd_kernel_code_t');
    for (const field of this.layout.fields) listing.line(`\t\t${field.name} = ${formatFolded(this.printed(field))}`);
    listing.line(`\t${END}`);
  }

  private printed(field: KernelCodeField): Expression {
    if (RESOURCE_COUNTS.has(field.name)) return this.given.get(field)?.value ?? ZERO;
    const word = this.record.get(field.word);
    if (!fillsWord(field)) return apply(shifted(word, Operator.ShiftRight, field), Operator.And, maximumOf(field));
    if (word.kind !== 'constant') return word;
    return constant(field.width >= 32 ? BigInt.asIntN(field.width, word.value) : word.value & maximumOf(field));
  }
}
