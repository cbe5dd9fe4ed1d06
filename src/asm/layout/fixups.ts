import { readable } from '../../core/text/text.js';
import { Binding, RelocationType, SectionFlag, SymbolType } from '../../elf/constants.js';
import { type Evaluator, NoValue, type RelocatableValue } from '../../expr/evaluate.js';
import type { Expression, Specifier } from '../../expr/expression.js';
import { Operator, wrap } from '../../expr/operators.js';
import { type AsmSymbol, SymbolKind } from '../../expr/symbol.js';
import { miscasedRegisterHint } from '../../syntax/miscased-register.js';
import type { Assembler } from '../assembler.js';
import { StatementError } from '../parse/reporter.js';
import type { Location } from '../parse/source.js';
import type { RequestedRelocation } from './builder.js';
import { branchReaches, branchWords, storeBranch } from './label-branches.js';
import type { Fixup, Section } from './section.js';
import { storeInteger } from './tails.js';

export interface Relocation {
  readonly offset: number;
  readonly type: RelocationType;
  readonly symbol: AsmSymbol | undefined;
  readonly addend: bigint;
}

const SPECIFIED_TYPES: Record<Specifier, RelocationType> = {
  gotpcrel: RelocationType.GotPcRel,
  'gotpcrel32@lo': RelocationType.GotPcRel32Lo,
  'gotpcrel32@hi': RelocationType.GotPcRel32Hi,
  'rel32@lo': RelocationType.Rel32Lo,
  'rel32@hi': RelocationType.Rel32Hi,
  rel64: RelocationType.Rel64,
  'abs32@lo': RelocationType.Abs32Lo,
  'abs32@hi': RelocationType.Abs32Hi,
  abs64: RelocationType.Abs64,
};

/** The driver fills these in with the first two words of the scratch buffer's descriptor. */
const SCRATCH_SYMBOLS = new Set(['SCRATCH_RSRC_DWORD0', 'SCRATCH_RSRC_DWORD1']);

/** Whether a literal is taken relative to its own address: any use of a symbol is, but for a difference or `@abs`. */
export function isPcRelative(expression: Expression): boolean {
  switch (expression.kind) {
    case 'symbol':
      return true;
    case 'specified':
      return !expression.specifier.startsWith('abs');
    case 'unary':
      return isPcRelative(expression.operand);
    case 'binary':
      return (
        expression.operator !== Operator.Subtract && (isPcRelative(expression.left) || isPcRelative(expression.right))
      );
    default:
      return false;
  }
}

const isLocal = (symbol: AsmSymbol): boolean => (symbol.binding ?? Binding.Local) === Binding.Local;

/** How far `value` lies past `address` in `section`, unless that is the linker's to say. */
export function localDistance(value: RelocatableValue, section: Section, address: number): number | undefined {
  const { add, alias } = value;
  if (add?.kind !== SymbolKind.Label || add.section !== section.id || value.subtract || value.specifier)
    return undefined;
  const named = alias?.symbol ?? add;
  if (!isLocal(named) || named.type === SymbolType.AmdgpuHsaKernel) return undefined;
  return section.addressOf(add) + Number(value.constant) - address;
}

/** Fills in each field that the layout decides, and leaves a relocation for each of the others. */
export class FixupResolver {
  /** By section ID. */
  readonly relocations: Relocation[][];

  constructor(
    private readonly assembler: Assembler,
    private readonly evaluator: Evaluator,
    private readonly explicitAddends: boolean,
  ) {
    this.relocations = assembler.object.sections.map(() => []);
  }

  apply(section: Section, fixup: Fixup, contents: Uint8Array): void {
    const address = section.addressOf(fixup);
    const field = this.resolve(section, fixup, address);
    if (fixup.kind === 'branch') storeBranch(contents, address, this.branchField(Number(field), fixup));
    else storeInteger(contents, address, field, fixup.size);
  }

  request({ section, place, type, expression, location }: RequestedRelocation): void {
    const where = this.evaluate(place, location);
    const target = this.evaluate(expression, location);
    if (where.subtract || (where.add && where.add.kind !== SymbolKind.Label)) {
      throw new StatementError('the place of a .reloc must be a number, or a defined label plus a number', location);
    }
    if (target.subtract) throw new StatementError('the value of a .reloc cannot subtract a symbol', location);
    const home = where.add ? this.assembler.object.sections[where.add.section] : section;
    const offset = (where.add ? home.addressOf(where.add) : 0) + Number(where.constant);
    this.record(home, offset, type, target.alias?.symbol ?? target.add, target.constant - (target.alias?.offset ?? 0n));
  }

  private evaluate(expression: Expression, location: Location | undefined): RelocatableValue {
    const value = this.evaluator.evaluate(expression);
    if (value instanceof NoValue) throw new StatementError(value.reason, location);
    return value;
  }

  /** What goes in the field. For a branch, its distance in bytes. */
  private resolve(section: Section, fixup: Fixup, address: number): bigint {
    const { kind, expression, location } = fixup;
    let value = this.evaluate(expression, location);
    let pcRelative = kind === 'branch' || (kind === 'literal' && isPcRelative(expression));
    const { add, subtract } = value;
    if (!add && !subtract && kind === 'branch') return value.constant * 4n + 4n;
    // LLVM makes a constant that is defined after its use relative to the instruction, which nobody means.
    if (!add && !subtract && (!pcRelative || this.assembler.options.dialect === 'native')) return value.constant;
    const distance = pcRelative ? localDistance(value, section, address) : undefined;
    if (distance !== undefined) return BigInt(distance);
    if (subtract) {
      if (subtract.kind !== SymbolKind.Label) {
        const message = `cannot subtract '${readable(subtract.name)}', since this source does not define it as a label`;
        throw new StatementError(message, location);
      }
      if (subtract.section !== section.id)
        throw new StatementError(
          `cannot subtract '${readable(subtract.name)}', since it is in another section`,
          location,
        );
      value = { ...value, constant: value.constant + BigInt(address - section.addressOf(subtract)) };
      pcRelative = true;
    }
    const addend = this.relocate(section, address, this.typeOf(fixup, value, pcRelative), value, location);
    return this.explicitAddends ? 0n : addend;
  }

  private typeOf(
    { kind, size, location }: Fixup,
    { add, specifier }: RelocatableValue,
    pcRelative: boolean,
  ): RelocationType {
    if (add && SCRATCH_SYMBOLS.has(add.name)) return RelocationType.Abs32Lo;
    if (specifier) return SPECIFIED_TYPES[specifier];
    if (kind === 'branch') {
      if (add?.kind === SymbolKind.Label) return RelocationType.Rel16;
      throw new StatementError(
        `the branch's target '${readable(add?.name ?? '')}' is not a label of this source`,
        location,
      );
    }
    if (size === 4) return pcRelative ? RelocationType.Rel32 : RelocationType.Abs32;
    if (size === 8) return pcRelative ? RelocationType.Rel64 : RelocationType.Abs64;
    throw new StatementError(`there is no relocation for a ${size}-byte value`, location);
  }

  /** Returns the addend. */
  private relocate(
    section: Section,
    offset: number,
    type: RelocationType,
    value: RelocatableValue,
    location?: Location,
  ): bigint {
    const { add, alias } = value;
    let symbol = alias?.symbol ?? add;
    let addend = value.constant - (alias?.offset ?? 0n);
    if (symbol && add?.kind === SymbolKind.Label) {
      const home = this.assembler.object.sections[add.section];
      if (canUseSectionSymbol(symbol, home, addend)) {
        symbol = home.symbol;
        addend = value.constant + BigInt(home.addressOf(add));
      }
    } else if (symbol?.temporary && symbol.kind === SymbolKind.Undefined) {
      throw new StatementError(
        `'${readable(symbol.name)}' is not defined, and a name that starts with .L cannot come from another file`,
        location,
      );
    } else if (symbol?.kind === SymbolKind.Undefined && this.assembler.options.dialect === 'native') {
      refuseMiscasedRegister(symbol, location);
    }
    this.record(section, offset, type, symbol, addend);
    return addend;
  }

  private record(
    section: Section,
    offset: number,
    type: RelocationType,
    symbol: AsmSymbol | undefined,
    addend: bigint,
  ): void {
    if (symbol) {
      symbol.usedInRelocation = true;
      this.assembler.object.symbols.register(symbol);
    }
    this.relocations[section.id].push({ offset, type, symbol, addend: wrap(addend) });
  }

  private branchField(distance: number, { location }: Fixup): number {
    if (branchReaches(distance)) return branchWords(distance);
    const reach = `the target is ${branchWords(distance)} words away, and the limit is -32768 to 32767`;
    const advice = this.assembler.options.dialect === 'native' ? '; --long-branches turns it into a long jump' : '';
    throw new StatementError(`the branch does not reach: ${reach}${advice}`, location);
  }
}

/** The linker moves the entries of a mergeable section one by one, so there an offset must stay with its symbol. */
function canUseSectionSymbol(symbol: AsmSymbol, { attributes: { flags } }: Section, addend: bigint): boolean {
  if (!isLocal(symbol) || symbol.type === SymbolType.AmdgpuHsaKernel || flags & SectionFlag.Tls) return false;
  return addend === 0n || !(flags & SectionFlag.Merge);
}

/** LLVM takes `S1` for an external symbol, which is hardly ever what was meant. `.globl S1` says that it is. */
function refuseMiscasedRegister({ name, binding }: AsmSymbol, location: Location | undefined): void {
  const hint = binding === undefined && miscasedRegisterHint(name);
  if (hint) throw new StatementError(`'${name}' is not defined; ${hint}`, location);
}
