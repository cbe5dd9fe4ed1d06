import { Char } from '../../core/text/chars.js';
import { readable } from '../../core/text/text.js';
import {
  Binding,
  RELOCATION_NAMES,
  RelocationType,
  SectionIndex,
  SymbolType,
  Visibility,
} from '../../elf/constants.js';
import { constant } from '../../expr/expression.js';
import { formatExpression, formatName } from '../../expr/print.js';
import { type AsmSymbol, SymbolKind } from '../../expr/symbol.js';
import type { Assembler } from '../assembler.js';
import type { Directive, DirectiveTable } from '../extension.js';
import { assign } from '../parse/assignment.js';
import { badExponent } from './alignment.js';
import { conventionalAttributes } from './section-syntax.js';

function readSymbol({ parser, scanner, input, object: { symbols } }: Assembler): AsmSymbol {
  const { size } = symbols;
  const symbol = scanner.word() ? symbols.namedByWord(scanner) : symbols.named(parser.name());
  if (symbols.size > size) input.chargeRecord();
  return symbol;
}

const set =
  (redefinable: boolean): Directive =>
  (assembler) => {
    const symbol = readSymbol(assembler);
    assembler.parser.expect(Char.Comma);
    assign(assembler, symbol, redefinable);
    if (symbol.name !== '.') assembler.listing?.directive('.no_dead_strip', formatName(symbol.name));
  };

const attribute =
  (directive: string, apply: (symbol: AsmSymbol, assembler: Assembler) => void): Directive =>
  (assembler) =>
    assembler.parser.list(() => {
      const symbol = readSymbol(assembler);
      assembler.object.symbols.register(symbol);
      apply(symbol, assembler);
      assembler.listing?.directive(directive, formatName(symbol.name));
    });

const bind = (directive: string, binding: Binding): Directive =>
  attribute(directive, (symbol, assembler) => {
    if (symbol.temporary && binding === Binding.Global)
      assembler.error(
        `'${readable(symbol.name)}' cannot be global, since a name that starts with .L stays out of the object`,
      );
    if (symbol.binding !== undefined && symbol.binding !== binding) {
      const message = `'${readable(symbol.name)}' is made ${Binding[binding].toLowerCase()} here, but had another binding`;
      if (binding === Binding.Weak) assembler.warn(message);
      else assembler.error(message);
    }
    symbol.binding = binding;
  });

const restrict = (directive: string, visibility: Visibility): Directive =>
  attribute(directive, (symbol) => {
    symbol.visibility = visibility;
  });

/** From the weakest to the strongest: a type never gives way to a weaker one. */
const TYPES: readonly (readonly [string, string, SymbolType])[] = [
  ['notype', 'STT_NOTYPE', SymbolType.NoType],
  ['object', 'STT_OBJECT', SymbolType.Object],
  ['common', 'STT_COMMON', SymbolType.Object],
  ['gnu_unique_object', '', SymbolType.Object],
  ['function', 'STT_FUNC', SymbolType.Func],
  ['gnu_indirect_function', 'STT_GNU_IFUNC', SymbolType.AmdgpuHsaKernel],
  ['tls_object', 'STT_TLS', SymbolType.Tls],
];

const strength = (type: SymbolType): number => TYPES.findIndex((row) => row[2] === type);

export const strongerType = (a: SymbolType, b: SymbolType): SymbolType => (strength(a) > strength(b) ? a : b);

const type: Directive = (assembler) => {
  const { parser, scanner, object, listing } = assembler;
  const symbol = readSymbol(assembler);
  scanner.accept(Char.Comma);
  if (!scanner.accept(Char.At) && !scanner.accept(Char.Percent)) scanner.accept(Char.Hash);
  const at = parser.position();
  const word = parser.name("expected the symbol's type, such as @function or @object");
  const [name, , type] =
    TYPES.find((row) => row.includes(word)) ??
    parser.fail(`a symbol has no type '${readable(word)}': use one such as @function or @object`, at);
  object.symbols.register(symbol);
  symbol.type = strongerType(symbol.type, type);
  if (name === 'gnu_unique_object') symbol.binding = Binding.GnuUnique;
  listing?.directive('.type', `${formatName(symbol.name)},@${name}`);
};

const size: Directive = (assembler) => {
  const { parser, object, input, listing } = assembler;
  const symbol = readSymbol(assembler);
  parser.expect(Char.Comma);
  const at = parser.position();
  symbol.size = parser.expression();
  if (symbol.size.kind !== 'constant') object.assignedAt.set(symbol, input.locate(at));
  listing?.directive('.size', `${formatName(symbol.name)}, ${formatExpression(symbol.size)}`);
};

const common =
  (local: boolean): Directive =>
  (assembler) => {
    const { parser, scanner, object, listing } = assembler;
    const at = parser.position();
    const symbol = readSymbol(assembler);
    parser.expect(Char.Comma);
    const size = parser.absolute();
    if (size < 0) parser.fail(`a variable cannot have the negative size ${size}`, at);
    if (local && scanner.peek() === Char.Comma) parser.fail('.lcomm takes no alignment: use .local and .comm');
    const log2 = scanner.accept(Char.Comma) ? parser.absolute() : 0;
    if (log2 < 0 || log2 >= 32) parser.fail(badExponent(log2), at);
    const alignment = 2 ** log2;
    const same =
      symbol.commonAlignment === alignment && symbol.size && parser.evaluateNow(symbol.size) === BigInt(size);
    if (symbol.kind !== SymbolKind.Undefined && !same)
      parser.fail(`'${readable(symbol.name)}' already names something else`, at);

    object.symbols.register(symbol);
    symbol.binding = local ? Binding.Local : (symbol.binding ?? Binding.Global);
    symbol.type = SymbolType.Object;
    symbol.size = constant(size);
    if (symbol.binding === Binding.Local) {
      assembler.claimSpace(size, at);
      object.within(object.getSection('.bss', conventionalAttributes('.bss')), () => {
        object.align(alignment);
        object.label(symbol);
        object.section.data.fill(0, size);
      });
    } else {
      symbol.kind = SymbolKind.Common;
      symbol.section = SectionIndex.Common;
      symbol.commonAlignment = alignment;
    }
    const operands = `${formatName(symbol.name)},${size}`;
    listing?.directive(local ? '.lcomm' : '.comm', local ? operands : `${operands},${log2}`);
  };

const GENERIC_RELOCATIONS = new Map([
  ['BFD_RELOC_NONE', RelocationType.None],
  ['BFD_RELOC_32', RelocationType.Abs32],
  ['BFD_RELOC_64', RelocationType.Abs64],
]);

const reloc: Directive = ({ parser, scanner, object, input, listing }) => {
  const place = parser.expression();
  parser.expect(Char.Comma);
  const at = parser.position();
  const name = parser.name("expected the relocation's type, such as R_AMDGPU_ABS32");
  const type = GENERIC_RELOCATIONS.get(name) ?? RELOCATION_NAMES.indexOf(name);
  if (type < 0) parser.fail(`AMDGPU has no relocation type '${readable(name)}'`, at);
  const target = scanner.accept(Char.Comma) ? parser.expression() : undefined;
  if (target) object.symbols.registerUses(target);
  const expression = target ?? constant(0);
  object.requestedRelocations.push({ section: object.section, place, type, expression, location: input.locate() });
  listing?.line(`\t.reloc ${formatExpression(place)}, ${name}${target ? `, ${formatExpression(target)}` : ''}`);
};

export const SYMBOL_DIRECTIVES: DirectiveTable = {
  '.set': set(true),
  '.equ': set(true),
  '.equiv': set(false),
  '.globl': bind('.globl', Binding.Global),
  '.global': bind('.globl', Binding.Global),
  '.weak': bind('.weak', Binding.Weak),
  '.local': bind('.local', Binding.Local),
  '.hidden': restrict('.hidden', Visibility.Hidden),
  '.protected': restrict('.protected', Visibility.Protected),
  '.internal': restrict('.internal', Visibility.Internal),
  '.no_dead_strip': attribute('.no_dead_strip', () => {}),
  // Every undefined symbol is external already.
  '.extern': ({ parser }) => parser.skipStatement(),
  '.type': type,
  '.size': size,
  '.comm': common(false),
  '.common': common(false),
  '.lcomm': common(true),
  '.reloc': reloc,
  '.addrsig': ({ object, listing }) => {
    object.hasAddressTable = true;
    listing?.line('\t.addrsig');
  },
  '.addrsig_sym': (assembler) => {
    const symbol = readSymbol(assembler);
    assembler.input.chargeRecord();
    assembler.object.addressSignificant.push(symbol);
    assembler.listing?.line(`\t.addrsig_sym ${formatName(symbol.name)}`);
  },
};
