/** Turns every address and distance in the file into an expression that follows an edit. */
import { RelocationType } from '../../elf/constants.js';
import { BRANCH_FIELD } from '../code/spelling.js';
import { type Names, plus, spell } from '../write/names.js';
import type { Program } from './program.js';
import { addRelocation, type Relocation } from './relocations.js';
import { isFunction, type Part, type Place, type SourceSymbol } from './section.js';
import { type PcUse, tracePc } from './trace-pc.js';

const SLOT_SIZE = 8;
/** The assembler puts an `s_nop` after a branch to a label this many words away, where the chip needs that. */
const FAULTY_OFFSET = 0x3f;

interface Use extends PcUse {
  readonly part: Part;
}

const caution = (part: Part, at: number, cause: string): void => {
  part.cautions.set(at, `${cause}, so moving code here is unsafe`);
};

function refer(part: Part, offset: number, size: number, text: string): void {
  part.references.set(offset, { size, asData: text, asOperand: text });
}

export class References {
  /** The symbols of the GOT, if the linker will make the same one from the references to them. */
  private slots: readonly SourceSymbol[] | undefined;
  private readonly got: Part | undefined;

  constructor(
    private readonly program: Program,
    private readonly names: Names,
  ) {
    this.got = program.linked ? program.parts.find(({ name }) => name === '.got') : undefined;
  }

  resolve(relocations: readonly Relocation[]): void {
    const { program, names } = this;
    const uses = program.parts.flatMap((part) => part.code?.pcUses.flatMap((at) => this.trace(part, at)) ?? []);
    this.slots = this.linkerMadeSlots(uses, relocations);

    const anchors = new Map<string, number>();
    const key = (part: Part, offset: number | undefined) => `${part.header.index} ${offset}`;
    for (const { part, anchor, distance, high } of uses) {
      anchors.set(key(part, distance.field), anchor).set(key(part, high?.field), anchor);
    }
    for (const relocation of relocations) {
      if (this.slots && relocation.part === this.got) continue;
      addRelocation(program, names, relocation, anchors.get(key(relocation.part, relocation.offset)));
    }
    const relocated = new Set(relocations.map(({ part, offset }) => key(part, offset)));
    for (const use of uses) if (!relocated.has(key(use.part, use.distance.field))) this.addUse(use);
    for (const part of program.parts) {
      for (const at of part.code?.branches ?? [])
        if (program.linked || !relocated.has(key(part, at))) this.addBranch(part, at);
    }
    if (this.slots) program.parts = program.parts.filter((part) => part !== this.got);
  }

  private trace(part: Part, at: number): Use[] {
    const { uses, isComplete } = tracePc(part, at);
    if (!isComplete) caution(part, at, 'cannot tell what address is made from the program counter');
    return uses.map((use) => ({ ...use, part }));
  }

  private targetOf({ part, anchor, distance }: Use): Place | undefined {
    return this.program.follow({ part, offset: anchor }, distance.value);
  }

  /** The linker gives a slot to each symbol that needs one, in the order of the symbols. */
  private linkerMadeSlots(uses: readonly Use[], relocations: readonly Relocation[]): SourceSymbol[] | undefined {
    const { got, program } = this;
    if (!got || got.symbols.length > 0) return undefined;
    const used = new Set(
      uses.map((use) => this.targetOf(use)).flatMap((place) => (place?.part === got ? place.offset : [])),
    );
    const filled = relocations.filter(({ part }) => part === got);
    const order = new Map(program.symbols.map((symbol, index) => [symbol, index]));
    const slots = filled
      .flatMap(({ type, symbol, addend, offset }) =>
        type === RelocationType.Abs64 && addend === 0n && symbol && !symbol.isFixed ? { symbol, offset } : [],
      )
      .sort((a, b) => (order.get(a.symbol) ?? 0) - (order.get(b.symbol) ?? 0));
    const isUsual =
      [filled.length, slots.length, used.size].every((count) => count * SLOT_SIZE === got.size) &&
      slots.every(({ offset }, index) => offset === index * SLOT_SIZE && used.has(offset));
    return isUsual && slots.length > 0 ? slots.map(({ symbol }) => symbol) : undefined;
  }

  private addBranch(part: Part, at: number): void {
    const words = part.view.getInt16(at, true);
    const offset = at + 4 + 4 * words;
    const target = offset >= 0 && offset <= part.size ? { part, offset } : this.program.follow({ part, offset }, 0);
    if (!target?.part.isCode) {
      caution(part, at, 'the branch leads out of the code');
    } else if (words === FAULTY_OFFSET && this.program.target.processor.features.has('offset-3f-bug')) {
      caution(part, at, 'the branch keeps its offset of 63, which the assembler would avoid');
    } else {
      part.references.set(at, { size: BRANCH_FIELD.size, asData: undefined, asOperand: this.names.local(target) });
      part.dependencies.push({ offset: at, target });
    }
  }

  private addUse(use: Use): void {
    const { part, at, distance, high } = use;
    const target = this.targetOf(use);
    const carry =
      distance.sign < 0 || (distance.value < 0 && Object.is(high?.value, -0))
        ? 0
        : Math.floor(distance.value / 2 ** 32);
    const isPlain = distance.sign > 0 && (high?.field === undefined || (high.sign > 0 && high.bias === 0));
    if (!target || (high && high.value !== carry) || (!isPlain && target.part !== part)) {
      caution(part, at, 'the pc-relative address leads to nothing that the source has');
      return;
    }
    if (use.isIndexed && target.part.isCode) caution(part, at, 'the code works out other addresses from this one');

    const anchor = this.names.anchor({ part, offset: use.anchor });
    const highField = isPlain ? high?.field : undefined;
    const slot = target.part === this.got ? this.slots?.[target.offset / SLOT_SIZE] : undefined;
    part.dependencies.push({ offset: at, target: slot ?? target });
    const isCall =
      this.program.linked && target.part.symbols.some((each) => each.offset === target.offset && isFunction(each));
    if (target.part === part && !(isPlain && isCall)) {
      const name = this.names.local(target);
      const span =
        distance.sign > 0 ? `${name}-${anchor}${plus(-distance.bias)}` : `${anchor}-${name}${plus(distance.bias)}`;
      refer(part, distance.field, distance.size, highField === undefined ? span : `(${span})&0xffffffff`);
      if (highField !== undefined) refer(part, highField, 4, `(${name}-${anchor})>>32`);
      return;
    }
    const { base, delta } = slot ? { base: spell(slot.name), delta: 0 } : this.names.of(target);
    const spelled = (specifier: string, bias: number) => `${base}${specifier}-${anchor}${plus(delta - bias)}`;
    const stem = slot ? '@gotpcrel32' : '@rel32';
    const whole = slot ? '@gotpcrel' : '@rel64';
    refer(part, distance.field, distance.size, spelled(distance.size === 8 ? whole : `${stem}@lo`, distance.bias));
    if (highField !== undefined) refer(part, highField, 4, spelled(`${stem}@hi`, 0));
  }
}
