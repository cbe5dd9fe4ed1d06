/** Turns every address and distance in the file into an expression that follows an edit. */
import { RelocationType } from '../../elf/constants.js';
import { BRANCH_FIELD } from '../code/spelling.js';
import { type Names, plus, spell } from '../write/names.js';
import { baseOf, FOLDED_BYTES, rivalOf } from './data-address.js';
import type { Program } from './program.js';
import { addRelocation, type Relocation } from './relocations.js';
import { isFunction, isVariable, type SectionOffset, type SourceSection, type SourceSymbol } from './section.js';
import { type PcUse, tracePc } from './trace-pc.js';

export const GOT_SECTION = '.got';
export const GOT_SLOT_SIZE = 8;
/** The assembler puts an `s_nop` after a branch to a label this many words away, where the chip needs that. */
const FAULTY_OFFSET = 0x3f;

interface Use extends PcUse {
  readonly section: SourceSection;
}

const caution = (section: SourceSection, at: number, cause: string): void => {
  section.cautions.set(at, `${cause}, so moving code here is unsafe`);
};

function refer(section: SourceSection, offset: number, size: number, text: string): void {
  section.references.set(offset, { size, asData: text, asOperand: text });
}

export class References {
  /** The symbols of the GOT, if the linker will make the same one from the references to them. */
  private slots: readonly SourceSymbol[] | undefined;
  private readonly got: SourceSection | undefined;

  constructor(
    private readonly program: Program,
    private readonly names: Names,
  ) {
    this.got = program.linked ? program.sections.find(({ name }) => name === GOT_SECTION) : undefined;
  }

  resolve(relocations: readonly Relocation[]): void {
    const { program, names } = this;
    const uses = program.sections.flatMap(
      (section) => section.code?.pcUses.flatMap((at) => this.trace(section, at)) ?? [],
    );
    this.slots = this.linkerMadeSlots(uses, relocations);

    const anchors = new Map<string, number>();
    const key = (section: SourceSection, offset: number | undefined) => `${section.header.index} ${offset}`;
    for (const { section, anchor, distance, high } of uses) {
      anchors.set(key(section, distance.field), anchor).set(key(section, high?.field), anchor);
    }
    for (const relocation of relocations) {
      if (this.slots && relocation.section === this.got) continue;
      addRelocation(program, names, relocation, anchors.get(key(relocation.section, relocation.offset)));
    }
    const relocated = new Set(relocations.map(({ section, offset }) => key(section, offset)));
    for (const use of uses) if (!relocated.has(key(use.section, use.distance.field))) this.addUse(use);
    for (const section of program.sections) {
      for (const at of section.code?.branches ?? [])
        if (program.linked || !relocated.has(key(section, at))) this.addBranch(section, at);
    }
    if (this.slots) program.sections = program.sections.filter((section) => section !== this.got);
  }

  private trace(section: SourceSection, at: number): Use[] {
    const { uses, isComplete } = tracePc(section, at);
    if (!isComplete) caution(section, at, 'cannot tell what address is made from the program counter');
    return uses.map((use) => ({ ...use, section }));
  }

  private targetOf({ section, anchor, distance }: Use): SectionOffset | undefined {
    return this.program.follow({ section, offset: anchor }, distance.value);
  }

  /** An address just before the first variable of a section lies in none, or in one that the linker makes. */
  private beforeData({ section, anchor, distance }: Use): SectionOffset | undefined {
    const address = section.address + anchor + distance.value;
    const next = this.program.sections.find(
      (each) => each.address > address && each.address - address <= FOLDED_BYTES && each.isLoaded && !each.isCode,
    );
    const isVariableFirst = next?.symbols.some((symbol) => symbol.offset === 0 && isVariable(symbol));
    return next && isVariableFirst ? { section: next, offset: address - next.address } : undefined;
  }

  /** The linker gives a slot to each symbol that needs one, in the order of the symbols. */
  private linkerMadeSlots(uses: readonly Use[], relocations: readonly Relocation[]): SourceSymbol[] | undefined {
    const { got, program } = this;
    if (!got || got.symbols.length > 0) return undefined;
    const used = new Set(
      uses.map((use) => this.targetOf(use)).flatMap((place) => (place?.section === got ? place.offset : [])),
    );
    const filled = relocations.filter(({ section }) => section === got);
    const order = new Map(program.symbols.map((symbol, index) => [symbol, index]));
    const slots = filled
      .flatMap(({ type, symbol, addend, offset }) =>
        type === RelocationType.Abs64 && addend === 0n && symbol && !symbol.isFixed ? { symbol, offset } : [],
      )
      .sort((a, b) => (order.get(a.symbol) ?? 0) - (order.get(b.symbol) ?? 0));
    const isUsual =
      [filled.length, slots.length, used.size].every((count) => count * GOT_SLOT_SIZE === got.size) &&
      slots.every(({ offset }, index) => offset === index * GOT_SLOT_SIZE && used.has(offset));
    return isUsual && slots.length > 0 ? slots.map(({ symbol }) => symbol) : undefined;
  }

  private addBranch(section: SourceSection, at: number): void {
    const words = section.view.getInt16(at, true);
    const offset = at + 4 + 4 * words;
    const target =
      offset >= 0 && offset <= section.size ? { section, offset } : this.program.follow({ section, offset }, 0);
    if (!target?.section.isCode) {
      caution(section, at, 'the branch leads out of the code');
    } else if (words === FAULTY_OFFSET && this.program.target.processor.features.has('offset-3f-bug')) {
      caution(section, at, 'the branch keeps its offset of 63, which the assembler would avoid');
    } else {
      section.references.set(at, { size: BRANCH_FIELD.size, asData: undefined, asOperand: this.names.local(target) });
      section.dependencies.push({ offset: at, target });
    }
  }

  private addUse(use: Use): void {
    const { section, at, distance, high } = use;
    const target = this.targetOf(use) ?? this.beforeData(use);
    const carry =
      distance.sign < 0 || (distance.value < 0 && Object.is(high?.value, -0))
        ? 0
        : Math.floor(distance.value / 2 ** 32);
    const isPlain = distance.sign > 0 && (high?.field === undefined || (high.sign > 0 && high.bias === 0));
    if (!target || (high && high.value !== carry) || (!isPlain && target.section !== section)) {
      caution(section, at, 'the pc-relative address leads to nothing that the source has');
      return;
    }
    if (use.isIndexed && target.section.isCode)
      caution(section, at, 'the code works out other addresses from this one');

    const anchor = this.names.anchor({ section, offset: use.anchor });
    const highField = isPlain ? high?.field : undefined;
    const slot = target.section === this.got ? this.slots?.[target.offset / GOT_SLOT_SIZE] : undefined;
    const origin = target.offset < 0 ? { ...target, offset: 0 } : baseOf(target);
    section.dependencies.push({ offset: at, target: slot ?? origin });
    const rival = rivalOf(origin);
    if (rival && rival.offset - origin.offset <= FOLDED_BYTES) {
      const other = `${spell(rival.name)}${plus(origin.offset - rival.offset)}`;
      section.remarks.set(at, `This address is also ${other}. Keep the two variables together.`);
    }
    const isCall =
      this.program.linked && target.section.symbols.some((each) => each.offset === target.offset && isFunction(each));
    if (target.section === section && !(isPlain && isCall)) {
      const name = this.names.local(target);
      const span =
        distance.sign > 0 ? `${name}-${anchor}${plus(-distance.bias)}` : `${anchor}-${name}${plus(distance.bias)}`;
      refer(section, distance.field, distance.size, highField === undefined ? span : `(${span})&0xffffffff`);
      if (highField !== undefined) refer(section, highField, 4, `(${name}-${anchor})>>32`);
      return;
    }
    const { base, delta } = slot ? { base: spell(slot.name), delta: 0 } : this.names.of(origin);
    const addend = delta + target.offset - origin.offset;
    const spelled = (specifier: string, bias: number) => `${base}${specifier}-${anchor}${plus(addend - bias)}`;
    const stem = slot ? '@gotpcrel32' : '@rel32';
    const whole = slot ? '@gotpcrel' : '@rel64';
    refer(section, distance.field, distance.size, spelled(distance.size === 8 ? whole : `${stem}@lo`, distance.bias));
    if (highField !== undefined) refer(section, highField, 4, spelled(`${stem}@hi`, 0));
  }
}
