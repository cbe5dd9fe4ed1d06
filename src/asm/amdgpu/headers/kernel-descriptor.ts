/** `.amdhsa_kernel`: the directives of one block become a kernel descriptor. */
import { NameTable } from '../../../core/name-table.js';
import { readable } from '../../../core/text.js';
import { Binding, SymbolType, Visibility } from '../../../elf/constants.js';
import { binary, call, constant, type Expression, specified, unary } from '../../../expr/expression.js';
import { Operator } from '../../../expr/operators.js';
import { formatName } from '../../../expr/print.js';
import { SymbolKind } from '../../../expr/symbol.js';
import { type BitField, maskOf, maximumOf } from '../../../object/headers/bit-field.js';
import {
  ACCUM_BLOCKS,
  DESCRIPTOR_SIZE,
  DESCRIPTOR_SUFFIX,
  type DescriptorDirective,
  DIRECTIVE_PREFIX,
  descriptorDirectives,
  ENTRY_OFFSET,
  SGPR_BLOCKS,
  specialSgprsAreAddressed,
  VGPR_BLOCKS,
} from '../../../object/headers/kernel-descriptor.js';
import { ACCUM_GRANULE, blockCount, SGPR_BLOCK, vgprBlock } from '../../../object/occupancy.js';
import { type Resources, resourcesOf } from '../../../target/resources.js';
import type { Target } from '../../../target/target.js';
import type { Assembler } from '../../assembler.js';
import type { Listing } from '../../output/listing.js';
import { readEntries } from '../blocks.js';
import type { FieldChecks } from './checks.js';
import { ALIGN_TO, extraSgprsFunction, MAX } from './functions.js';
import { apply, formatFolded, PendingRecord, ZERO } from './record.js';

const END = '.end_amdhsa_kernel';
const LARGEST_ACCUM_OFFSET = 256n;
/** The order in which fields are stored shows in the text of a word that waits for a symbol. */
const STORED_LAST = new Set(['user_sgpr_count', 'named_barrier_count']);
/** LLVM 14, which is needed for V3, refuses these. */
const NEWER_THAN_V3 = /^user_sgpr_kernarg_preload|^shared_vgpr_count/;

interface Entry {
  readonly directive: DescriptorDirective;
  readonly maximum: bigint;
  /** Where its value goes at once. */
  readonly field: BitField | undefined;
}

/** What all the blocks of one target share. */
export class DescriptorLayout {
  readonly resources: Resources;
  /** By full name. */
  readonly directives: NameTable<Entry>;
  readonly available: readonly DescriptorDirective[];
  private readonly byShortName: ReadonlyMap<string, DescriptorDirective>;

  constructor(readonly target: Target) {
    const all = descriptorDirectives(target);
    this.resources = resourcesOf(target.processor);
    this.directives = new NameTable(
      all.map((directive) => [DIRECTIVE_PREFIX + directive.name, this.entryOf(directive)]),
    );
    this.byShortName = new Map(all.map((directive) => [directive.name, directive]));
    this.available = all.filter(({ refusal }) => refusal === undefined);
  }

  named(name: string): DescriptorDirective {
    return this.byShortName.get(name) as DescriptorDirective;
  }

  private entryOf(directive: DescriptorDirective): Entry {
    const { name, field } = directive;
    return { directive, maximum: BigInt(this.maximumOf(directive)), field: STORED_LAST.has(name) ? undefined : field };
  }

  private maximumOf({ name, field, required }: DescriptorDirective): bigint | number {
    if (name === 'user_sgpr_kernarg_preload_length') return this.resources.userSgprs;
    // These are judged at the end, together with the directives that they depend on.
    if (required || name === 'user_sgpr_count') return 2 ** 32 - 1;
    return field ? maximumOf(field) : 1;
  }
}

const layouts = new WeakMap<readonly DescriptorDirective[], DescriptorLayout>();

/** Targets that share their directives share a layout, which never changes either. */
export function descriptorLayoutOf(target: Target): DescriptorLayout {
  const key = descriptorDirectives(target);
  const layout = layouts.get(key) ?? new DescriptorLayout(target);
  layouts.set(key, layout);
  return layout;
}

const outOfRange = (what: string, value: bigint, maximum: bigint | number): string | undefined =>
  value < 0n || value > maximum ? `value out of range: ${what} is ${value}, not from 0 to ${maximum}` : undefined;

/** Whole blocks less one, in the form in which LLVM prints the sum. */
function blocks(registers: Expression, size: number): Expression {
  if (registers.kind === 'constant') return constant(blockCount(Number(registers.value), size));
  const rounded = call(ALIGN_TO, [call(MAX, [registers, constant(1)]), constant(size)]);
  return apply(apply(rounded, Operator.Divide, size), Operator.Subtract, 1);
}

export class KernelBlock {
  private readonly record = new PendingRecord(DESCRIPTOR_SIZE);
  private readonly given = new Map<string, { readonly value: Expression; readonly at: number }>();

  constructor(
    private readonly assembler: Assembler,
    private readonly layout: DescriptorLayout,
    private readonly checks: FieldChecks,
  ) {
    for (const { field, initial } of layout.available) if (field && initial) this.store(field, constant(initial));
  }

  read(): void {
    const { assembler } = this;
    const name = assembler.parser.name('expected the name of a kernel');
    if (!readEntries(assembler, END, '.amdhsa_ directive', (at) => this.entry(at))) return;
    for (const { name: directive, required } of this.layout.available) {
      if (required && !this.given.has(directive)) this.fail(`${DIRECTIVE_PREFIX}${directive} directive is required`);
    }
    this.coverPreloadedSgprs();
    const sgprBlocks = this.countSgprs();
    const vgprBlocks = this.countVgprs();
    this.store(VGPR_BLOCKS, vgprBlocks);
    this.store(SGPR_BLOCKS, sgprBlocks);
    this.countUserSgprs();
    if (this.layout.resources.unifiedAgprs) this.placeAgprs();
    const { field: barriers, refusal } = this.layout.named('named_barrier_count');
    if (barriers && !refusal) this.store(barriers, this.value('named_barrier_count'));
    this.checkSharedVgprs(vgprBlocks);
    this.emit(name);
    if (assembler.listing) this.print(assembler.listing, name);
  }

  private entry(wordAt: number): void {
    const { parser, scanner } = this.assembler;
    const { directive, maximum, field } =
      this.layout.directives.find(scanner) ??
      this.fail(`unknown .amdhsa_kernel directive '${readable(scanner.wordText())}'`, wordAt);
    const { name, immediate, refusal } = directive;
    if (this.given.has(name)) this.fail('.amdhsa_ directives cannot be repeated');
    const at = parser.position();
    const value = this.checks.settled(parser.expression());
    if (immediate && value.kind !== 'constant') this.fail('directive should have resolvable expression', wordAt);
    if (refusal) this.fail(refusal, wordAt);

    if (value.kind !== 'constant' || value.value < 0n || value.value > maximum) {
      this.checks.check([value], at, (number) => outOfRange(DIRECTIVE_PREFIX + name, number, maximum));
    }
    if (name === 'reserve_xnack_mask') {
      const mismatch = `${DIRECTIVE_PREFIX}${name} does not match target id`;
      this.checks.check([value], wordAt, (number) => (Number(number) === directive.initial ? undefined : mismatch));
    }
    this.given.set(name, { value, at });
    if (name === 'wavefront_size32')
      this.assembler.statedWavefront.state(this.number(name) ? 32 : 64, this.layout.target);
    if (!field) return;
    // Compilers list every field, and most hold their default. Only a word that waits for a symbol would show it.
    const isDefault = value.kind === 'constant' && Number(value.value) === (directive.initial ?? 0);
    if (!isDefault || this.record.get(field.word).kind !== 'constant') this.store(field, value);
  }

  private countVgprs(): Expression {
    const { processor } = this.layout.target;
    const size = vgprBlock({ processor, wavefrontSize: this.number('wavefront_size32') ? 32 : 64 });
    const vgprs = this.value('next_free_vgpr');
    const maximum = (Number(maximumOf(VGPR_BLOCKS)) + 1) * size;
    this.checks.check([vgprs], this.placeOf('next_free_vgpr'), (count) => outOfRange('the VGPR count', count, maximum));
    return blocks(vgprs, size);
  }

  private countSgprs(): Expression {
    const { target, resources } = this.layout;
    if (target.processor.major >= 10) return ZERO;
    const named = this.value('next_free_sgpr');
    const reserved = ['vcc', 'flat_scratch', 'xnack_mask'].map((name) => this.value(`reserve_${name}`));
    const extra = call(extraSgprsFunction(target.processor), reserved);
    const total = this.checks.settled(binary(Operator.Add, named, extra));
    const [what, limited] = specialSgprsAreAddressed(target)
      ? ['the SGPR count, with the reserved ones,', total]
      : ['the SGPR count', named];
    const at = this.placeOf('next_free_sgpr');
    this.checks.check([limited], at, (count) => outOfRange(what, count, resources.addressableSgprs));
    return blocks(resources.sgprInitBug ? constant(resources.addressableSgprs) : total, SGPR_BLOCK);
  }

  private impliedUserSgprs(): number {
    let implied = 0;
    for (const { name, userSgprs } of this.layout.available) if (userSgprs) implied += userSgprs * this.number(name);
    return implied;
  }

  private userSgprs(): number {
    return this.given.has('user_sgpr_count') ? this.number('user_sgpr_count') : this.impliedUserSgprs();
  }

  /** Preloaded arguments are written to SGPRs that the code may never name. */
  private coverPreloadedSgprs(): void {
    if (this.number('user_sgpr_kernarg_preload_length') === 0) return;
    const value = call(MAX, [this.value('next_free_sgpr'), constant(this.userSgprs())]);
    this.given.set('next_free_sgpr', { value, at: this.placeOf('next_free_sgpr') });
  }

  private countUserSgprs(): void {
    const count = this.userSgprs();
    if (count < this.impliedUserSgprs())
      this.fail('amdgpu_user_sgpr_count smaller than than implied by enabled user SGPRs');
    const field = this.layout.named('user_sgpr_count').field as BitField;
    if (count > maximumOf(field)) this.fail('too many user SGPRs enabled');
    this.store(field, constant(count));

    const size = this.checks.known(this.value('kernarg_size')) ?? this.fail('Kernarg size should be resolvable');
    const length = this.number('user_sgpr_kernarg_preload_length');
    if (length > 0 && size > 0n && 4 * (length + this.number('user_sgpr_kernarg_preload_offset')) > size) {
      this.fail('Kernarg preload length + offset is larger than the kernarg segment size');
    }
  }

  private placeAgprs(): void {
    const offset = this.value('accum_offset');
    const at = this.blame('accum_offset');
    const granule = BigInt(ACCUM_GRANULE);
    this.checks.check([offset], at, (first) => {
      const valid = first >= granule && first <= LARGEST_ACCUM_OFFSET && first % granule === 0n;
      return valid ? undefined : 'accum_offset should be in range [4..256] in increments of 4';
    });
    this.checks.check([offset, this.value('next_free_vgpr')], at, (first, vgprs) => {
      const allocated = (blockCount(Number(vgprs), ACCUM_GRANULE) + 1) * ACCUM_GRANULE;
      return first > allocated ? 'accum_offset exceeds total VGPR allocation' : undefined;
    });
    this.store(ACCUM_BLOCKS, apply(apply(offset, Operator.Divide, granule), Operator.Subtract, 1));
  }

  private checkSharedVgprs(vgprBlocks: Expression): void {
    const shared = this.number('shared_vgpr_count');
    if (shared === 0) return;
    const at = this.blame('shared_vgpr_count');
    if (this.given.has('wavefront_size32') && this.number('wavefront_size32')) {
      this.fail('shared_vgpr_count directive not valid on wavefront size 32', at);
    }
    const tooMany = 'shared_vgpr_count*2 + compute_pgm_rsrc1.GRANULATED_WORKITEM_VGPR_COUNT cannot exceed 63';
    this.checks.check([vgprBlocks], at, (count) => (2 * shared + Number(count) > 63 ? tooMany : undefined));
  }

  /** The descriptor is as visible as its kernel was so far. The kernel is protected, for its offset to be fixed. */
  private emit(name: string): void {
    const { object, input } = this.assembler;
    const kernel = object.symbols.named(name);
    const descriptor = object.symbols.named(name + DESCRIPTOR_SUFFIX);
    object.label(descriptor, () => input.locate());
    descriptor.binding = kernel.binding ?? (kernel.kind === SymbolKind.Undefined ? Binding.Global : Binding.Local);
    descriptor.visibility = kernel.visibility;
    descriptor.type = SymbolType.Object;
    descriptor.size = constant(DESCRIPTOR_SIZE);
    if (kernel.visibility === Visibility.Default) kernel.visibility = Visibility.Protected;
    const entry = specified(kernel.reference(), 'rel64');
    this.record.set(ENTRY_OFFSET, binary(Operator.Subtract, entry, descriptor.reference()));
    this.record.emit(this.assembler);
  }

  private print(listing: Listing, kernel: string): void {
    const { target, available } = this.layout;
    const { codeObjectVersion, xnack } = target;
    listing.line(`\t.amdhsa_kernel ${formatName(kernel)}`);
    for (const { name, field } of available) {
      if (name === 'uses_dynamic_stack' && codeObjectVersion < 5) continue;
      if (name === 'reserve_xnack_mask' && (codeObjectVersion > 5 || xnack === 'unsupported')) continue;
      if (codeObjectVersion === 3 && NEWER_THAN_V3.test(name) && !this.given.has(name)) continue;
      listing.line(`\t\t${DIRECTIVE_PREFIX}${name} ${formatFolded(this.printed(name, field))}`);
    }
    listing.line(`\t${END}`);
  }

  /** LLVM prints what a field holds, not what its directive said. The two differ in form when a symbol is pending. */
  private printed(name: string, field: BitField | undefined): Expression {
    if (name === 'accum_offset') return apply(apply(this.load(ACCUM_BLOCKS), Operator.Add, 1), Operator.Multiply, 4);
    return field ? this.load(field) : this.value(name);
  }

  private store(field: BitField, value: Expression): void {
    const { record } = this;
    const { word, shift, width } = field;
    const before = record.get(word);
    if (width === 8 * word.size) {
      record.set(word, value);
      return;
    }
    const mask = maskOf(field);
    if (before.kind === 'constant' && value.kind === 'constant') {
      record.set(word, constant((before.value & ~mask) | (value.value << BigInt(shift))));
      return;
    }
    const cleared =
      before.kind === 'constant'
        ? constant(before.value & ~mask)
        : binary(Operator.And, before, unary('~', constant(mask)));
    record.set(word, apply(cleared, Operator.Or, apply(value, Operator.ShiftLeft, shift)));
  }

  private load(field: BitField): Expression {
    const word = this.record.get(field.word);
    if (field.width === 8 * field.word.size) return word;
    return apply(apply(word, Operator.And, maskOf(field)), Operator.ShiftRight, field.shift);
  }

  private value(name: string): Expression {
    return this.given.get(name)?.value ?? constant(this.layout.named(name).initial ?? 0);
  }

  /** The value of an `immediate` directive. */
  private number(name: string): number {
    return Number(this.checks.known(this.value(name)));
  }

  private placeOf(name: string): number {
    return this.given.get(name)?.at ?? this.assembler.parser.position();
  }

  /** Where to report a directive that clashes with others. LLVM points at the end of the block. */
  private blame(name: string): number {
    return this.assembler.options.dialect === 'native' ? this.placeOf(name) : this.assembler.parser.position();
  }

  private fail(message: string, at?: number): never {
    return this.assembler.parser.fail(message, at);
  }
}
