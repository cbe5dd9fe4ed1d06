import type { Field } from '../isa/formats/field.js';
import type { Format } from '../isa/formats/format.js';
import { type Definition, ENCODINGS, type Encoding } from '../isa/instruction-set.js';
import { Code } from '../isa/registers.js';
import { formsOf } from './catalog.js';
import type { Form, Suffix } from './form.js';
import { dualForms } from './forms/vector/dual.js';
import type { HalfSyntax, Machine } from './machine.js';

/** The formats that an encoding's instructions may have beside its own and VOP3. */
const OTHER_FORMATS: Partial<Record<Encoding, string>> = { MIMG: 'VSAMPLE', VOPD: 'VOPD3' };

/** No format needs more of the first word's top bits than this to be told from most others. */
const PREFIX_BITS = 9;
const OPCODE_BITS = 10;

/** A format, with the forms of each opcode that has been met. */
interface Page {
  readonly format: Format;
  readonly op: Field | undefined;
  readonly secondOp: Field | undefined;
  /** The first source, where it can select an extension word. */
  readonly selector: Field | undefined;
  readonly suffixes: readonly Suffix[] | undefined;
  readonly forms: (readonly Form[] | undefined)[];
}

interface Use {
  readonly encoding: Encoding;
  readonly format: Format;
  /** What the format adds to the opcode in the table. */
  readonly offset: number;
}

const SHORT: readonly Suffix[] = ['_e32', '_dpp', '_sdwa'];
const LONG: readonly Suffix[] = ['_e64', '_e64_dpp', '_e64'];

/** The suffix of a vector format's forms, by `extensionOf`. */
const SUFFIXES: Record<string, readonly Suffix[] | undefined> = {
  VOP1: SHORT,
  VOP2: SHORT,
  VOPC: SHORT,
  VOP3: LONG,
  VOP3P: LONG,
};

function extensionOf(source: Code): number {
  if (source === Code.Sdwa) return 2;
  return source === Code.Dpp || source === Code.Dpp8 || source === Code.Dpp8FetchInactive ? 1 : 0;
}

function pageOf(format: Format): Page {
  const suffixes = SUFFIXES[format.name];
  const selector = suffixes && format.field('src0');
  return {
    format,
    op: format.optional('op'),
    secondOp: format.optional('op_y'),
    selector,
    suffixes,
    forms: new Array(4 << OPCODE_BITS),
  };
}

const fixedBits = ({ fixed }: Format): number => fixed.reduce((count, [field]) => count + field.width, 0);

/** Finds the forms that some words may be. */
export class OpcodeMap {
  private readonly uses: Use[];
  private readonly pages: Page[];
  private readonly byPrefix: (readonly Page[] | undefined)[] = new Array(1 << PREFIX_BITS);
  /** Halves are always among them, since a whole register cannot show which half a short encoding names. */
  private readonly syntaxes: readonly HalfSyntax[];

  constructor(readonly machine: Machine) {
    const { formats } = machine;
    this.syntaxes = [...new Set<HalfSyntax>([machine.halfSyntaxes[0], 'halves'])];
    this.uses = ENCODINGS.filter((encoding) => machine.names(encoding).length > 0).flatMap((encoding) => {
      const format = formats.get(encoding);
      const other = OTHER_FORMATS[encoding];
      return [
        { encoding, format, offset: 0 },
        ...(format.e64Offset === undefined
          ? []
          : [{ encoding, format: formats.get('VOP3'), offset: format.e64Offset }]),
        ...(other && formats.has(other) ? [{ encoding, format: formats.get(other), offset: 0 }] : []),
      ];
    });
    // One format's identifying bits may be another's opcode, so the more specific comes first.
    this.pages = [...new Set(this.uses.map(({ format }) => format))]
      .sort((a, b) => fixedBits(b) - fixedBits(a))
      .map(pageOf);
  }

  candidates(words: Int32Array): readonly Form[] {
    const prefix = words[0] >>> (32 - PREFIX_BITS);
    this.byPrefix[prefix] ??= this.pagesWithPrefix(words);
    const pages = this.byPrefix[prefix];
    for (let i = 0; i < pages.length; i++) {
      const { format, op, secondOp, selector, suffixes, forms } = pages[i];
      if (!format.matches(words)) continue;
      const extension = selector === undefined ? 0 : extensionOf(selector.get(words));
      const key = (op?.get(words) ?? 0) | ((secondOp?.get(words) ?? 0) << 6) | (extension << OPCODE_BITS);
      forms[key] ??= this.expand(words, suffixes?.[extension]);
      return forms[key];
    }
    return [];
  }

  private pagesWithPrefix(words: Int32Array): Page[] {
    const fits = ([field, value]: readonly [Field, number]) =>
      field.low < 32 - PREFIX_BITS || field.get(words) === value;
    return this.pages.filter(({ format }) => format.fixed.every(fits));
  }

  private expand(words: Int32Array, suffix: string | undefined): Form[] {
    const { machine } = this;
    const definitions = new Set<Definition>();
    const pairs: Form[] = [];
    for (const { encoding, format, offset } of this.uses) {
      if (!format.matches(words)) continue;
      const opcode = (format.optional('op')?.get(words) ?? 0) - offset;
      const found = machine.withOpcode(encoding, opcode);
      const secondOp = format.optional('op_y');
      if (secondOp) {
        for (const y of machine.withOpcode(encoding, secondOp.get(words)))
          pairs.push(...found.flatMap((x) => dualForms(machine, x, y)));
      } else for (const definition of found) definitions.add(definition);
    }
    // A scaled product starts with the instruction that loads its scales, and so must be tried before that.
    const forms = [...definitions].flatMap((definition) =>
      formsOf(machine, definition, { syntaxes: this.syntaxes, suffix }),
    );
    return [...pairs, ...forms].sort(
      (a, b) => Number(b.definition.traits.has('scaled')) - Number(a.definition.traits.has('scaled')),
    );
  }
}
