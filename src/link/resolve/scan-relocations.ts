import { RelocationType, SectionFlag, Visibility } from '../../elf/constants.js';
import type { LinkContext } from '../context.js';
import type { InputSection, Relocation } from '../input/input-section.js';
import { DynamicRelocationsChunk } from '../synthetic/dynamic-relocations.js';
import { GotChunk } from '../synthetic/got.js';
import { Formula, RELOCATION_KINDS, relocationName } from './relocation-kinds.js';
import type { LinkSymbol } from './symbol.js';

const SHOWN_REFERENCES = 3;

export interface LoaderWork {
  readonly got: GotChunk;
  readonly dynamicRelocations: DynamicRelocationsChunk;
}

/** Finds what the loaded sections' relocations need: GOT slots, and relocations that are left to the loader. */
export function scanRelocations(context: LinkContext): LoaderWork {
  const scanner = new RelocationScanner(context);
  for (const { sections } of context.objects) {
    for (const section of sections) {
      if (!section?.live || !section.allocated) continue;
      section.relocations = section.relocations.filter((relocation) => scanner.scan(section, relocation));
    }
  }
  scanner.reportMissingSymbols();
  context.errors.throwIfAny();
  scanner.fillGot();
  return scanner;
}

class RelocationScanner implements LoaderWork {
  readonly got = new GotChunk();
  readonly dynamicRelocations = new DynamicRelocationsChunk();
  private readonly inGot = new Set<LinkSymbol>();
  /** The places that refer to each symbol that has no definition and needs one. */
  private readonly missing = new Map<LinkSymbol, string[]>();

  constructor(private readonly context: LinkContext) {}

  /** Returns whether the linker applies the relocation itself. */
  scan(section: InputSection, relocation: Relocation): boolean {
    const { type, symbol, offset } = relocation;
    const { formula } = RELOCATION_KINDS[type];
    if (!symbol.defined && !this.mayStayUndefined(symbol)) {
      if (!this.missing.has(symbol)) this.missing.set(symbol, []);
      this.missing.get(symbol)?.push(section.describe(offset));
      return false;
    }
    if (symbol.inLds) return this.refuse(section, relocation, 'needs an address in LDS, which a linker cannot assign');
    if (formula === Formula.GotPcRelative) {
      this.inGot.add(symbol);
      return true;
    }
    if (formula === Formula.Absolute) return this.hasFixedAddress(symbol) || this.leaveToLoader(section, relocation);
    if (symbol.preemptible) return this.leaveToLoader(section, relocation);
    if (symbol.place || !symbol.defined || !this.context.positionIndependent) return true;
    return this.refuse(
      section,
      relocation,
      'cannot refer to an absolute symbol, since the code may be loaded anywhere',
    );
  }

  reportMissingSymbols(): void {
    for (const [{ discarded, visibility, displayName }, places] of this.missing) {
      const kind = visibility === Visibility.Default ? '' : `${Visibility[visibility].toLowerCase()} `;
      const references = places.slice(0, SHOWN_REFERENCES).map((place) => `used at ${place}`);
      if (places.length > SHOWN_REFERENCES) references.push(`and at ${places.length - SHOWN_REFERENCES} more`);
      const problem = discarded ? 'a discarded section holds the symbol' : `no input defines the ${kind}symbol`;
      // A relocation against a local label names its section's symbol, which has no name.
      const message =
        discarded && !displayName ? "a discarded section holds a relocation's target" : `${problem} '${displayName}'`;
      this.context.errors.add(message, ...references);
    }
  }

  /** Global symbols get their slots first, each kind in the order of the symbol tables. */
  fillGot(): void {
    if (this.inGot.size === 0) return;
    const { symbols, objects } = this.context;
    const locals = objects.flatMap((object) => object.symbols.slice(0, object.firstGlobal));
    for (const symbol of [...symbols.all, ...locals]) {
      if (!this.inGot.has(symbol)) continue;
      const constant = this.hasFixedAddress(symbol);
      this.got.addSlot(symbol, constant);
      if (constant) continue;
      const offset = this.got.slotOffset(symbol);
      this.dynamicRelocations.add(this.got, { offset, type: RelocationType.Abs64, symbol, addend: 0 });
    }
  }

  private mayStayUndefined(symbol: LinkSymbol): boolean {
    const { options, shared } = this.context;
    const external = !symbol.local && symbol.visibility === Visibility.Default;
    return symbol.weak || (external && !symbol.discarded && (options.allowUndefined ?? shared));
  }

  /** Whether the symbol's address is the same wherever the image is loaded. */
  private hasFixedAddress(symbol: LinkSymbol): boolean {
    return !symbol.preemptible && !(symbol.place && this.context.positionIndependent);
  }

  private leaveToLoader(section: InputSection, relocation: Relocation): false {
    const { type, symbol } = relocation;
    // Only a whole address can be given relative to the image, with no symbol.
    if (!RELOCATION_KINDS[type].dynamic || (type !== RelocationType.Abs64 && !symbol.dynamic)) {
      const remedy = symbol.defined ? 'make it hidden or protected' : 'link an object that defines it';
      const advice = symbol.preemptible ? `${remedy}, or ` : '';
      return this.refuse(section, relocation, `needs an address that only the loader knows; ${advice}use the GOT`);
    }
    if (!(section.flags & SectionFlag.Write) && !this.context.options.textRelocations) {
      return this.refuse(section, relocation, 'would have the loader write to a read-only section');
    }
    this.dynamicRelocations.add(section, relocation);
    return false;
  }

  private refuse(section: InputSection, { type, symbol, offset }: Relocation, reason: string): false {
    const definition = symbol.defined && symbol.file ? [`defined in ${symbol.file.name}`] : [];
    const message = `${relocationName(type)} against '${symbol.displayName}' ${reason}`;
    this.context.errors.add(message, ...definition, `used at ${section.describe(offset)}`);
    return false;
  }
}
