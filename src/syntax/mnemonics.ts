import { formsOf } from '../codec/catalog.js';
import { dualForms } from '../codec/forms/vector/dual.js';
import { SHORT_ENCODINGS } from '../codec/forms/vector/vector.js';
import type { Machine } from '../codec/machine.js';
import { Char } from '../core/text/chars.js';
import { NameTable } from '../core/text/name-table.js';
import type { Scanner } from '../core/text/scanner.js';
import type { Definition } from '../isa/instruction-set.js';
import { FormSyntax, syntaxesOf } from './form-syntax.js';

interface Mnemonic {
  readonly definition: Definition;
  /** Those that have been built so far. */
  forms: readonly FormSyntax[];
  /** For half a dual-issue instruction: the forms that it makes with each second half so far. */
  readonly pairs: Map<Definition, readonly FormSyntax[]> | undefined;
}

/** `v_add_f32_e64` gives `v_add_f32` and `_e64`. Case does not matter. */
export function splitSuffix(mnemonic: string): [name: string, suffix: string] {
  const [, name, suffix = ''] = /^(.*?)(_e32|_e64|_sdwa|_dpp|_e64_dpp)?$/.exec(mnemonic.toLowerCase()) ?? [];
  return [name, suffix];
}

/** Finds the forms of a statement, and remembers each mnemonic that it has met. */
export class Mnemonics {
  private readonly known = new NameTable<Mnemonic>();
  /** By their first form. Most statements fit that, so the VOP3, SDWA and DPP forms wait until one does not. */
  private readonly incomplete = new Map<FormSyntax, Mnemonic>();

  constructor(readonly machine: Machine) {}

  /**
   * For the mnemonic that was scanned last. Undefined if the processor has no such instruction. After a lone form,
   * `complete` may give more.
   */
  formsFor(scanner: Scanner): readonly FormSyntax[] | undefined {
    const mnemonic = this.find(scanner);
    return mnemonic?.pairs === undefined
      ? mnemonic?.forms
      : this.pairForms(mnemonic.definition, mnemonic.pairs, scanner);
  }

  /** All the forms of a mnemonic for which `formsFor` gave only one. That one is still the first. */
  complete(forms: readonly FormSyntax[]): readonly FormSyntax[] {
    const mnemonic = this.incomplete.get(forms[0]);
    if (!mnemonic) return forms;
    this.incomplete.delete(forms[0]);
    mnemonic.forms = this.build(mnemonic.definition, '');
    return mnemonic.forms;
  }

  /** `s_and_wave` is `s_and_b32` in a wave of 32 lanes, and `s_cmp_eq_wave` is `s_cmp_eq_u64` in one of 64. */
  formsForWave(spelling: string): readonly FormSyntax[] | undefined {
    const [, stem] = /^(s_\w+_)wave$/.exec(spelling.toLowerCase()) ?? [];
    const names = stem ? ['b', 'u'].map((type) => stem + type + this.machine.wavefrontSize) : [];
    return names.map((name) => this.known.get(name) ?? this.learn(name)).find(Boolean)?.forms;
  }

  private find(scanner: Scanner): Mnemonic | undefined {
    return this.known.find(scanner) ?? this.learn(scanner.wordText());
  }

  private learn(spelling: string): Mnemonic | undefined {
    const lower = spelling.toLowerCase();
    if (lower !== spelling) return this.known.get(lower) ?? this.learn(lower);
    const [name, suffix] = splitSuffix(spelling);
    const definition = this.machine.find(name);
    if (!definition) return undefined;
    const [short] =
      suffix === '' && SHORT_ENCODINGS.includes(definition.encoding) ? this.build(definition, '_e32') : [];
    const mnemonic = {
      definition,
      forms: short ? [short] : this.build(definition, suffix),
      pairs: definition.encoding === 'VOPD' && (suffix === '' || suffix === '_e32') ? new Map() : undefined,
    };
    if (short) this.incomplete.set(short, mnemonic);
    this.known.set(spelling, mnemonic);
    return mnemonic;
  }

  private build(definition: Definition, suffix: string): FormSyntax[] {
    const { machine } = this;
    return formsOf(machine, definition, { syntaxes: machine.halfSyntaxes, suffix: suffix || undefined })
      .filter((form) => suffix === '' || form.suffix === suffix)
      .flatMap((form) => syntaxesOf(form, machine));
  }

  /** Looks ahead to the mnemonic after `::`. */
  private pairForms(
    first: Definition,
    pairs: Map<Definition, readonly FormSyntax[]>,
    scanner: Scanner,
  ): readonly FormSyntax[] {
    const { bytes, pos: start } = scanner;
    let pos = start;
    while (bytes[pos] !== Char.Newline && !(bytes[pos] === Char.Colon && bytes[pos + 1] === Char.Colon)) pos++;
    scanner.pos = pos + 2;
    const second = bytes[pos] === Char.Colon && scanner.word() ? this.find(scanner)?.definition : undefined;
    scanner.pos = start;
    if (second?.encoding !== 'VOPD') return [];
    let forms = pairs.get(second);
    if (!forms) {
      forms = dualForms(this.machine, first, second).map((form) => new FormSyntax(form, this.machine));
      pairs.set(second, forms);
    }
    return forms;
  }
}
