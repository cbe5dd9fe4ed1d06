/** The native directives by which a disassembly says what LLVM's language cannot. */
import { Char } from '../../core/text/chars.js';
import { Visibility } from '../../elf/constants.js';
import { SymbolKind } from '../../expr/symbol.js';
import type { Assembler } from '../assembler.js';
import type { DirectiveTable } from '../extension.js';
import type { TargetChoice } from './target-choice.js';

/** `.wavesmith_flip label+offset, bits` XORs a word that the current section already holds. */
function flipWord({ parser, scanner, object }: Assembler): void {
  const { section } = object;
  const at = parser.position();
  const label = object.symbols.named(parser.name());
  const offset = label.offset + (scanner.accept(Char.Plus) ? parser.absolute() : 0);
  parser.expect(Char.Comma);
  const bitsAt = parser.position();
  const bits = parser.absolute();
  if (bits < 0 || bits >= 2 ** 32) parser.fail('expected a 32-bit mask', bitsAt);
  const isHere = label.kind === SymbolKind.Label && label.section === section.id;
  if (!isHere || offset < label.offset || offset + 4 > section.data.length) {
    parser.fail('expected a word that is already in this section', at);
  }
  const fixup = section.fixups.findLast((each) => each.offset < offset + 4);
  if ((fixup && offset < fixup.offset + fixup.size) || section.branches.overlap(offset, offset + 4)) {
    parser.fail('cannot flip bits of a word that waits for a symbol', at);
  }
  for (let i = 0; i < 4; i++) section.data.bytes[offset + i] ^= bits >> (8 * i);
}

export const exactDirectives = (choice: TargetChoice): DirectiveTable => ({
  '.wavesmith_flip': flipWord,
  '.wavesmith_wavefront_size': ({ parser }) => {
    const at = parser.position();
    const lanes = parser.absolute();
    const { processor } = choice.required();
    if (lanes !== 32 && lanes !== 64) return parser.fail('a wavefront has 32 or 64 lanes', at);
    if (lanes === 32 && processor.major < 10) parser.fail(`${processor.name} has no wave32`, at);
    choice.setWavefrontSize(lanes);
  },
  // `.amdhsa_kernel` makes its kernel protected, and no directive of LLVM's takes that back.
  '.wavesmith_default_visibility': ({ parser, object }) => {
    object.symbols.named(parser.name()).visibility = Visibility.Default;
  },
});
