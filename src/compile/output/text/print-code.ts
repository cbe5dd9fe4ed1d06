/** Prints a function's instructions, with labels for their branches and expressions for their references. */

import type { Sink } from '../../../core/bytes/sink.js';
import { Char } from '../../../core/text/chars.js';
import { RelocationType } from '../../../elf/constants.js';
import { formatName } from '../../../expr/print.js';
import { PrintingEncoder } from '../../../syntax/printers.js';
import type { Target } from '../../../target/target.js';
import type { Emitted } from '../../compiled.js';
import type { Code, Fixup } from '../code.js';
import type { Row } from '../debug/source-lines.js';
import { type OutputSymbol, TEMPORARY_PREFIX, usesLocalLabel } from '../symbols.js';

const SPECIFIERS: Partial<Record<RelocationType, string>> = {
  [RelocationType.Rel32Lo]: '@rel32@lo',
  [RelocationType.Rel32Hi]: '@rel32@hi',
  [RelocationType.GotPcRel32Lo]: '@gotpcrel32@lo',
  [RelocationType.GotPcRel32Hi]: '@gotpcrel32@hi',
  [RelocationType.Abs32Lo]: '@abs32@lo',
};

/** Without quotes these would be read as a number or as the location counter. */
export const quotedName = (name: string): string =>
  /^(\d|\.\d|[.$]$)/.test(name) ? formatName(`${name} `).replace(/ "$/, '"') : formatName(name);

export const localLabel = ({ name }: OutputSymbol): string => quotedName(`${TEMPORARY_PREFIX}${name}$local`);

export const plus = (addend: number | bigint): string => (addend > 0 ? `+${addend}` : addend < 0 ? `${addend}` : '');

/** Is told where in the text each instruction's line starts. */
export type OnPrint = (textOffset: number, origin: Emitted['origin'], target: Target) => void;

export class CodePrinter {
  /** It makes the labels of each function its own. */
  private count = -1;
  private readonly files = new Set<number>();

  constructor(
    private readonly out: Sink,
    private readonly onPrint?: OnPrint,
  ) {}

  print(code: Code): void {
    const { out } = this;
    const { blocks, fixups, rows } = code;
    const encoder = new PrintingEncoder(code.target);
    const { draft } = encoder;
    this.count++;
    const targets = new Set<Fixup['to'] | undefined>(fixups.map(({ to }) => to));
    for (const block of blocks) for (const { target } of block) targets.add(target);
    const bases = new Set(fixups.flatMap(({ base, relocation }) => (relocation === undefined ? base : [])));
    let [offset, nextFixup, nextRow] = [0, 0, 0];
    for (const [index, block] of blocks.entries()) {
      if (targets.has(index)) out.text(`${this.blockLabel(index)}:\n`);
      for (const { instruction, target, origin } of block) {
        if (rows[nextRow]?.offset === offset) this.printRow(rows[nextRow++]);
        this.onPrint?.(out.length, origin, code.target);
        encoder.encode(instruction);
        if (draft.symbol !== undefined) draft.symbol = this.expression(fixups[nextFixup++]);
        out.u8(Char.Tab);
        encoder.print(out);
        if (target !== undefined) {
          // The offset is the last operand, and has been printed as 0.
          out.length--;
          out.text(this.blockLabel(target));
        }
        out.u8(Char.Newline);
        offset += 4 * encoder.wordCount;
        if (bases.has(offset)) out.text(`${this.baseLabel(offset)}:\n`);
      }
    }
  }

  private printRow({ file, path, line, column }: Row): void {
    const escaped = (char: string) => `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`;
    if (!this.files.has(file)) this.out.text(`\t.file\t${file} "${path.replace(/[^ -~]|["\\]/g, escaped)}"\n`);
    this.files.add(file);
    this.out.text(`\t.loc\t${file} ${line} ${column}\n`);
  }

  private blockLabel(block: number): string {
    return `${TEMPORARY_PREFIX}BB${this.count}_${block}`;
  }

  private baseLabel(offset: number): string {
    return `${TEMPORARY_PREFIX}post_getpc${this.count}_${offset}`;
  }

  private expression({ offset, base, to, addend, half, relocation }: Fixup): string {
    if (relocation === undefined || typeof to === 'number') {
      const name = typeof to === 'number' ? this.blockLabel(to) : quotedName(to.name);
      return `(${name}-${this.baseLabel(base)}${plus(addend)})${half === 'low' ? '&4294967295' : '>>32'}`;
    }
    const name = usesLocalLabel(to, relocation) ? localLabel(to) : quotedName(to.name);
    return name + SPECIFIERS[relocation] + plus(addend + offset - base);
  }
}
