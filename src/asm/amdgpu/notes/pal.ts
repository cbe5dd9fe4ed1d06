import { Char } from '../../../core/text/chars.js';
import { PalMetadata } from '../../../object/metadata/pal.js';
import type { Target } from '../../../target/target.js';
import type { Assembler } from '../../assembler.js';
import { readYaml } from '../blocks.js';
import { emitNote } from './notes.js';

const LEGACY = '.amd_amdgpu_pal_metadata';
const END = '.end_amdgpu_pal_metadata';

/** The directives of PAL metadata. However many there are, they give one note, at the end. */
export class PalDirectives {
  private readonly metadata = new PalMetadata();
  private used = false;

  constructor(private readonly assembler: Assembler) {}

  readDocument(): void {
    readYaml(this.assembler, END, 'PAL metadata', (yaml) => this.metadata.parse(yaml));
    this.used = true;
  }

  readRegisters(target: Target): void {
    const { parser, scanner, input } = this.assembler;
    if (target.triple.os !== 'amdpal') {
      parser.fail(`${LEGACY} is only for the amdpal OS`, input.statementStart);
    }
    const word = () => Number(BigInt.asUintN(32, parser.absoluteBigInt()));
    do {
      const register = word();
      parser.expect(Char.Comma, "expected ',' and the register's value");
      this.metadata.setRegister(register, word());
    } while (scanner.accept(Char.Comma));
    this.used = true;
  }

  finish(target: Target): void {
    if (!this.used) return;
    const { assembler, metadata } = this;
    const note = metadata.note();
    emitNote(assembler, target, note, note.description);
    if (metadata.isLegacy) {
      assembler.listing?.line(
        `\t${LEGACY} ${metadata
          .words()
          .map((word) => `0x${word.toString(16)}`)
          .join(',')}`,
      );
    } else {
      assembler.listing?.line(`\t.amdgpu_pal_metadata\n${metadata.yaml()}\t${END}`);
    }
  }
}
