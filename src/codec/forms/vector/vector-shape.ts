import { dppControlsOf, findDppControl, LAST_QUAD_PERM } from '../../../isa/dpp.js';
import type { Field } from '../../../isa/formats/field.js';
import type { Definition } from '../../../isa/instruction-set.js';
import { Code, Place } from '../../../isa/registers.js';
import { isFloat, isHalf, type OperandSpec, type ValueType } from '../../../isa/signature.js';
import type { FormBuilder } from '../../form-builder.js';
import type { HalfSyntax, Machine } from '../../machine.js';
import { fixed, number } from '../../modifiers.js';
import { placesOf } from '../../operands/places.js';
import { RegisterSlot } from '../../operands/register.js';
import { SourceModifier } from '../../operands/source-modifiers.js';
import { constantBus } from '../../rules/constant-bus.js';

/** A word that follows the instruction, which its first source selects. */
export type Extension = 'sdwa' | 'dpp' | 'dpp8' | 'dpp8-fi';

const EXTENSIONS: Record<Extension, readonly [format: string, selector: Code]> = {
  sdwa: ['SDWA', Code.Sdwa],
  dpp: ['DPP', Code.Dpp],
  dpp8: ['DPP8', Code.Dpp8],
  'dpp8-fi': ['DPP8', Code.Dpp8FetchInactive],
};

export type FieldOf = (name: string) => Field;

/** The types of the literals that some instructions always have. */
export const LITERAL_TYPES: Record<string, ValueType | undefined> = { k16: 'f16', k32: 'f32', k64: 'f64' };

export const isMask = ({ type }: OperandSpec): boolean => type === 'mask';

/** What the forms of one vector ALU instruction have in common. */
export class VectorShape {
  readonly results: readonly OperandSpec[];
  readonly sources: readonly OperandSpec[];
  readonly isWide: boolean;
  /** Only the DPP control for 64-bit values would do. */
  readonly hasWideDpp: boolean;
  readonly hasLongForm: boolean;
  readonly hasFloatSource: boolean;
  readonly clamps: boolean;
  readonly hasOutputModifier: boolean;

  /** One for each way to write its 16-bit operands. */
  static all(machine: Machine, definition: Definition, syntaxes: readonly HalfSyntax[]): VectorShape[] {
    const { results, sources, traits, encoding } = definition;
    const has16 = [...results, ...sources].some(({ type }) => isHalf(type));
    if (!has16 || !machine.has('true16') || traits.has('no-true16') || encoding === 'VOP3P')
      return [new VectorShape(machine, definition)];
    const usable = traits.has('true16-only') ? syntaxes.filter((syntax) => syntax === 'halves') : syntaxes;
    return usable.map((syntax) => new VectorShape(machine, definition, syntax));
  }

  /** `syntax` is undefined where no operand could be half a register. */
  constructor(
    readonly machine: Machine,
    readonly definition: Definition,
    readonly syntax?: HalfSyntax,
  ) {
    const { results, sources, traits } = definition;
    const writesOnlyExec = definition.implicitWrites.includes('exec') && machine.has('cmpx-exec-only');
    const hasFloatResult = results.some(({ type }) => isFloat(type));
    const trait = (name: 'clamp' | 'omod', usual: boolean) => traits.has(name) || (usual && !traits.has(`no-${name}`));
    this.results = writesOnlyExec ? [] : results;
    this.sources = sources;
    this.isWide = [...results, ...sources].some((spec) => spec.size > 1 && !isMask(spec));
    this.hasWideDpp = traits.has('wide-dpp') || (this.isWide && (machine.has('dpp64') || !traits.has('dpp')));
    this.hasLongForm = !traits.has('no-e64') && !traits.has('e32-only');
    this.hasFloatSource = sources.some(({ type }) => isFloat(type));
    this.clamps = trait('clamp', hasFloatResult || this.hasFloatSource) && (hasFloatResult || machine.has('int-clamp'));
    this.hasOutputModifier = trait('omod', hasFloatResult);
  }

  isHalf({ type }: OperandSpec): boolean {
    return this.syntax === 'halves' && isHalf(type);
  }

  /** The modifiers that VOP3 allows on the source. */
  modifiersOf({ type, modifiers }: OperandSpec): SourceModifier {
    if (modifiers === 'plain') return SourceModifier.None;
    if (modifiers === 'sext') return SourceModifier.Sext;
    return isFloat(type) || modifiers === 'neg-abs' ? SourceModifier.Neg | SourceModifier.Abs : SourceModifier.None;
  }

  /** A mask need not be written where it can only be VCC. That goes for more forms where its name depends on the wave size. */
  mayOmitVcc(extension: Extension | undefined): boolean {
    const { results } = this;
    if (results.length > 0 && isMask(results[0])) return extension !== 'sdwa';
    return this.definition.traits.has('vcc-optional') && (extension === undefined || this.machine.has('wave32'));
  }

  /** Where a source may be, if the encoding allows anything. `lds_direct` must be the first that the hardware reads. */
  sourcePlaces(spec: OperandSpec, index: number): Place {
    if (isMask(spec)) return Place.Scalar;
    const places = placesOf(spec, Place.Vgpr | Place.Scalar | Place.Constant);
    const { traits } = this.definition;
    const takesLds = index === 0 && spec.size === 1 && spec.places === undefined && !traits.has('rev');
    return places | (takesLds ? Place.LdsDirect : Place.None);
  }

  addConstantBusRule(form: FormBuilder, { readsVcc }: { readsVcc: boolean }): void {
    const { machine, definition } = this;
    const { implicitReads, traits } = definition;
    let implied: [number, number] | undefined;
    if (readsVcc || implicitReads.includes('vcc')) implied = [Code.Vcc, machine.wavefrontSize / 32];
    else if (implicitReads.includes('m0')) implied = [machine.registers.codeOf('m0') ?? 0, 1];
    form.rule(
      constantBus(machine, {
        sources: form.component.uses.filter((operand) => operand instanceof RegisterSlot),
        implied,
        literal: this.sources.some(({ type }) => LITERAL_TYPES[type]),
        exempt: traits.has('free-m0') ? Place.M0 : Place.None,
        limit: machine.has('dual-constant-bus') && !traits.has('one-scalar') ? 2 : 1,
      }),
    );
  }

  /** Appends the extension word, and returns a way to its fields. */
  extend(form: FormBuilder, extension: Extension): FieldOf {
    const [name, selector] = EXTENSIONS[extension];
    const format = this.machine.formats.get(name);
    const place = form.extend(1);
    form.name += `+${name}`;
    form.fix(form.field('src0'), selector);
    return (field) => format.field(field).moved(place);
  }

  addDppModifiers(form: FormBuilder, extension: Extension, field: FieldOf): void {
    const { machine } = this;
    if (extension !== 'dpp') {
      form.requiredModifier(number('dpp8', field('lanes'), { always: true }));
      // DPP8 has no bit for `fi`. Each value is a form with its own selector in the first source.
      if (extension === 'dpp8') form.modifier(fixed('fi', 0));
      else form.requiredModifier(fixed('fi', 1));
      return;
    }
    const { hasWideDpp } = this;
    const controls = dppControlsOf(machine).filter(({ wide }) => wide || !hasWideDpp);
    const accepts = (value: number) =>
      value <= LAST_QUAD_PERM ? !hasWideDpp : findDppControl(controls, value) !== undefined;
    form.requiredModifier(number('dpp_ctrl', field('dpp_ctrl'), { always: true, accepts }));
    for (const name of ['row_mask', 'bank_mask'] as const) {
      form.preset(field(name), -1);
      form.modifier(number(name, field(name), { always: true }));
    }
    form.modifier(number('bound_ctrl', field('bound_ctrl')), machine.has('dpp8') && number('fi', field('fi')));
  }
}
