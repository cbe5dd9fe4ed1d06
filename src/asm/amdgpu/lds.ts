import { Char } from '../../core/text/chars.js';
import { readable } from '../../core/text/text.js';
import { Binding, SectionIndex, SymbolType } from '../../elf/constants.js';
import { constant } from '../../expr/expression.js';
import { formatName } from '../../expr/print.js';
import { SymbolKind } from '../../expr/symbol.js';
import { resourcesOf } from '../../target/resources.js';
import type { Target } from '../../target/target.js';
import type { Assembler } from '../assembler.js';
import type { StatementParser } from '../parse/parser.js';

const DEFAULT_ALIGNMENT = 4;

function readSize(parser: StatementParser, { processor, cuMode }: Target): number {
  const { ldsBytes, workGroupProcessors } = resourcesOf(processor);
  const limit = workGroupProcessors && !cuMode ? 2 * ldsBytes : ldsBytes;
  const at = parser.position();
  const size = parser.absolute();
  if (size < 0) parser.fail(`a variable cannot have the negative size ${size}`, at);
  if (size > limit) parser.fail(`${size} bytes do not fit: ${processor.name} has ${limit} bytes of LDS`, at);
  return size;
}

function readAlignment(parser: StatementParser): number {
  const at = parser.position();
  const alignment = parser.absoluteBigInt();
  if (alignment <= 0n || alignment & (alignment - 1n))
    parser.fail(`an LDS variable's alignment is a power of two, not ${alignment}`, at);
  if (alignment >= 2 ** 31) parser.fail(`an LDS variable's alignment is at most 2^30, not ${alignment}`, at);
  return Number(alignment);
}

/** `.amdgpu_lds name, size[, alignment]`: a common symbol that the driver places in LDS. */
export function declareLds({ parser, scanner, object, listing }: Assembler, target: Target): void {
  const at = parser.position();
  const symbol = object.symbols.named(parser.name("expected the LDS variable's name"));
  parser.expect(Char.Comma);
  const size = readSize(parser, target);
  const alignment = scanner.accept(Char.Comma) ? readAlignment(parser) : DEFAULT_ALIGNMENT;
  parser.end();
  if (symbol.kind === SymbolKind.Common) {
    const sameSize = symbol.size?.kind === 'constant' && symbol.size.value === BigInt(size);
    if (!sameSize || symbol.commonAlignment !== alignment || symbol.section !== SectionIndex.AmdgpuLds) {
      parser.fail(`symbol '${readable(symbol.name)}' is redeclared with another size or alignment`, at);
    }
  } else if (symbol.kind !== SymbolKind.Undefined) {
    parser.fail(`'${readable(symbol.name)}' already names something else`, at);
  }
  symbol.kind = SymbolKind.Common;
  symbol.section = SectionIndex.AmdgpuLds;
  symbol.commonAlignment = alignment;
  symbol.size = constant(size);
  symbol.type = SymbolType.Object;
  symbol.binding ??= Binding.Global;
  listing?.line(`\t.amdgpu_lds ${formatName(symbol.name)}, ${size}, ${alignment}`);
}
