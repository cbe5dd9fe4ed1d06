import { Char, isDigit } from '../../core/text/chars.js';
import { byteString, readable } from '../../core/text/text.js';
import { SectionFlag, type SectionType } from '../../elf/constants.js';
import { FLAG_LETTERS, TYPE_NAMES } from '../../elf/section-directive.js';
import { type AsmSymbol, SymbolKind } from '../../expr/symbol.js';
import type { Assembler } from '../assembler.js';
import type { Directive, DirectiveTable, Extension } from '../extension.js';
import type { Section, SectionAttributes } from '../layout/section.js';
import { conventionalAttributes, defaultAttributes, FLAG_WORDS, formatSection } from './section-syntax.js';

/** `.section` and the directives that remember where the source has been. */
export class Sections implements Extension {
  private previous: Section | undefined = undefined;
  private readonly stack: { readonly current: Section; readonly previous: Section | undefined }[] = [];
  private listed: Section | undefined = undefined;

  readonly directives: DirectiveTable = {
    ...Object.fromEntries(
      ['.text', '.data', '.bss', '.rodata', '.tdata', '.tbss'].map((name) => [name, this.shorthand(name)]),
    ),
    '.section': () => this.switchTo(this.readSection()),
    '.pushsection': ({ object, input }) => {
      const section = this.readSection();
      input.chargeRecord();
      this.stack.push({ current: object.section, previous: this.previous });
      this.switchTo(section);
    },
    '.popsection': ({ parser }) => {
      const { current, previous } = this.stack.pop() ?? parser.fail('this .popsection has no .pushsection before it');
      this.returnTo(current);
      this.previous = previous;
    },
    '.previous': ({ parser }) => this.returnTo(this.previous ?? parser.fail('.previous has no section to return to')),
    '.subsection': () => this.readSubsection(),
  };

  constructor(private readonly assembler: Assembler) {}

  private switchTo(section: Section): void {
    const { object, listing, input, limits } = this.assembler;
    if (object.sections.length > limits.sections) {
      input.refuse(`the object would have more than ${limits.sections} sections`, 'sections');
    }
    this.previous = object.section;
    object.section = section;
    if (section !== this.listed) listing?.line(formatSection(section));
    this.listed = section;
  }

  private returnTo(section: Section): void {
    this.switchTo(section);
    this.assembler.listing?.unreadNewline(this.assembler.scanner);
  }

  private shorthand(name: string): Directive {
    return ({ object }) => {
      this.readSubsection();
      this.switchTo(object.getSection(name, conventionalAttributes(name)));
    };
  }

  private readSubsection(): void {
    const { parser, scanner } = this.assembler;
    const at = parser.position();
    if (!scanner.atEnd() && parser.absolute() !== 0) parser.fail('subsections are not supported', at);
  }

  private readSection(): Section {
    const { parser, scanner, object } = this.assembler;
    const name = this.readName();
    if (!scanner.accept(Char.Comma)) return object.getSection(name, defaultAttributes(name));
    const { attributes, typed, explicit } = this.readAttributes(name);
    parser.end();
    const section = object.getSection(name, attributes);
    const old = section.attributes;
    const changed = (what: string, expected: string): void =>
      this.assembler.error(`the section '${readable(name)}' already has the ${what} ${expected}, which cannot change`);
    const hex = (value: number): string => `0x${value.toString(16).toUpperCase()}`;
    if (typed && old.type !== attributes.type) changed('type', hex(old.type));
    if (explicit && old.flags !== attributes.flags) changed('flags', hex(old.flags));
    if (explicit && old.entrySize !== attributes.entrySize) changed('entry size', String(old.entrySize ?? 0));
    return section;
  }

  /** A name runs to a blank or a comma, so that it can hold `-` and the like. */
  private readName(): string {
    const { parser, scanner } = this.assembler;
    if (scanner.peek() === Char.Quote) return parser.rawString();
    const { bytes, pos: start } = scanner;
    while (bytes[scanner.pos] > Char.Space && bytes[scanner.pos] !== Char.Comma && !scanner.atEnd()) scanner.pos++;
    return byteString(bytes, start, scanner.pos) || parser.fail("expected the section's name");
  }

  private readAttributes(name: string): { attributes: SectionAttributes; typed: boolean; explicit: boolean } {
    const { parser, scanner, object } = this.assembler;
    const convention = conventionalAttributes(name);
    const { flags: given, sameGroup } = this.readFlags();
    const type = scanner.accept(Char.Comma) ? this.readType() : undefined;
    if (type === undefined && given & SectionFlag.Merge)
      parser.fail('the flag M needs a type and an entry size, as in "aM", @progbits, 4');
    if (type === undefined && given & SectionFlag.Group)
      parser.fail('the flag G needs a type and a group, as in "aG", @progbits, name');
    const entrySize = given & SectionFlag.Merge ? this.readEntrySize() : undefined;
    const linkedTo = given & SectionFlag.LinkOrder ? this.readLinkedTo() : undefined;
    const inherited = sameGroup ? object.section.attributes.group : undefined;
    const group = given & SectionFlag.Group ? this.readGroup() : inherited;
    const unique = scanner.accept(Char.Comma) ? this.readUnique() : undefined;
    const flags = (convention.flags | given | (group ? SectionFlag.Group : 0)) >>> 0;
    return {
      attributes: { type: type ?? convention.type, flags, entrySize, linkedTo, group, unique },
      typed: type !== undefined,
      explicit: type !== undefined || given !== 0,
    };
  }

  private readFlags(): { flags: number; sameGroup: boolean } {
    const { parser, scanner } = this.assembler;
    const at = parser.position();
    let flags = 0;
    if (scanner.peek() === Char.Hash) {
      do {
        parser.expect(Char.Hash);
        flags |= this.lookUp('flag', FLAG_WORDS, parser.name(), at);
      } while (scanner.accept(Char.Comma));
      return { flags, sameGroup: false };
    }
    const letters = parser.rawString();
    if (/^(0x[\da-f]+|\d+)$/i.test(letters)) return { flags: Number(letters), sameGroup: false };
    for (const letter of letters.replaceAll('?', '')) flags |= this.lookUp('flag', FLAG_LETTERS, letter, at);
    return { flags, sameGroup: letters.includes('?') };
  }

  private readType(): SectionType {
    const { parser, scanner } = this.assembler;
    const marked = scanner.accept(Char.At) || scanner.accept(Char.Percent);
    if (!marked && scanner.peek() !== Char.Quote) parser.fail("expected the section's type, such as @progbits");
    const at = parser.position();
    if (isDigit(scanner.peek())) return parser.absolute();
    return this.lookUp('type', TYPE_NAMES, parser.name(), at);
  }

  private lookUp<T>(what: string, known: ReadonlyMap<string, T>, word: string, at: number): T {
    return (
      known.get(word) ??
      this.assembler.parser.fail(
        `a section has no ${what} '${readable(word)}': use ${[...known.keys()].join(', ')}`,
        at,
      )
    );
  }

  private readEntrySize(): number {
    const { parser } = this.assembler;
    parser.expect(Char.Comma, "expected ',' and the size of an entry, which the flag M needs");
    const size = parser.absolute();
    return size > 0 ? size : parser.fail(`an entry has at least 1 byte, not ${size}`);
  }

  private readLinkedTo(): AsmSymbol | undefined {
    const { parser, scanner, object } = this.assembler;
    parser.expect(Char.Comma, "expected ',' and a label in the linked section, which the flag o needs");
    if (scanner.accept(Char.Zero)) return undefined;
    const at = parser.position();
    const name = parser.name('expected a label in the linked section, or 0');
    const symbol = object.symbols.get(name);
    if (symbol?.kind === SymbolKind.Label) return symbol;
    return parser.fail(`'${readable(name)}' must be a label that is already defined, to name the linked section`, at);
  }

  private readGroup(): SectionAttributes['group'] {
    const { parser, scanner, object } = this.assembler;
    parser.expect(Char.Comma, "expected ',' and the name of a group, which the flag G needs");
    const name = isDigit(scanner.peek()) ? String(parser.absolute()) : parser.name("expected the group's name");
    const { pos } = scanner;
    const comdat = scanner.accept(Char.Comma) && scanner.word() && scanner.wordIs('comdat');
    if (!comdat) scanner.pos = pos;
    return { signature: object.symbols.named(name), comdat };
  }

  private readUnique(): number {
    const { parser } = this.assembler;
    const at = parser.position();
    if (parser.name() !== 'unique') parser.fail("only 'unique, ID' may follow here", at);
    parser.expect(Char.Comma);
    const id = parser.absolute();
    return id >= 0 && id < 2 ** 32 - 1
      ? id
      : parser.fail(`a section's unique ID is from 0 to 4294967294, not ${id}`, at);
  }
}
