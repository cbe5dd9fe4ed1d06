/**
 * The forms of a vector ALU instruction.
 *
 * By default a float source takes `-x` and `|x|`, a float result takes `mul:2` and its like, and an instruction with
 * either takes `clamp`. A 32-bit encoding has a VOP3 form, and SDWA and DPP forms if no operand is 64 bits wide.
 * Traits say otherwise: `clamp`, `omod`, `op_sel`, `dpp`, `sdwa`, each also with `no-`, and `no-e64` and `e32-only`.
 *
 * Other traits: `rev` swaps its first two sources, and does so before DPP as `rev=integer-subtract`;
 * `one-scalar` may read only one scalar on any GPU, `trans` runs
 * on the transcendental unit, `no-true16` names whole registers for its 16-bit operands, `vcc-optional` may leave
 * out a mask that can only be VCC, and with `free-m0` a lane number in M0 does not use the constant bus. `op_sel=ab-d`
 * lists the elements of an unusual `op_sel`, and `dpp=ab` the sources that DPP needs in VGPRs.
 * `wide-dpp` runs on the 64-bit unit, and so has only its DPP. `no-suffix` prints neither `_e32` nor `_e64`.
 *
 * These matter to hazards: `dot`, `fmas`, `swaps-lanes`, `to-agpr` and `from-agpr`; `lane`, which reaches one lane,
 * `selected` by its second source or else the first; and `high-result`, which writes the upper half of its VGPR.
 */
import type { Definition } from '../../../isa/instruction-set.js';
import type { Form, FormChoice, Suffix } from '../../form.js';
import type { Machine } from '../../machine.js';
import { type Extension, VectorShape } from './vector-shape.js';
import { shortForm } from './vop-short.js';
import { longForm } from './vop3.js';
import { packedForm } from './vop3p.js';

export const SHORT_ENCODINGS = ['VOP1', 'VOP2', 'VOPC'];

function dppExtensions({ machine, hasWideDpp }: VectorShape): Extension[] {
  if (!machine.has('dpp') || (hasWideDpp && !machine.has('dpp64'))) return [];
  return machine.has('dpp8') && !hasWideDpp ? ['dpp', 'dpp8', 'dpp8-fi'] : ['dpp'];
}

/** In the order in which they are tried: the shortest encoding that takes the operands wins. */
function formsOf(shape: VectorShape, wanted: (suffix: Suffix) => boolean): Form[] {
  const { machine, definition } = shape;
  const { encoding, traits } = definition;
  const isShort = SHORT_ENCODINGS.includes(encoding);
  const extended = !traits.has('e32-only');
  const hasDpp =
    encoding === 'VOP3P'
      ? traits.has('dpp')
      : extended && !traits.has('no-dpp') && !(shape.isWide && encoding === 'VOPC');
  const dpp = hasDpp ? dppExtensions(shape) : [];
  const sdwa = machine.has('sdwa') && extended && !traits.has('no-sdwa') && (!shape.isWide || traits.has('sdwa'));

  const short = (extension?: Extension) => shortForm(shape, extension);
  const long = (extension?: Extension) => (encoding === 'VOP3P' ? packedForm : longForm)(shape, extension);
  return [
    ...(isShort && wanted('_e32') ? [short()] : []),
    ...(shape.hasLongForm && wanted('_e64') ? [long()] : []),
    ...(isShort && sdwa && wanted('_sdwa') ? [short('sdwa')] : []),
    ...(isShort && wanted('_dpp') && (encoding !== 'VOPC' || machine.has('vop3-dpp')) ? dpp.map(short) : []),
    ...(shape.hasLongForm && wanted('_e64_dpp') && machine.has('vop3-dpp') ? dpp.map(long) : []),
  ];
}

export function vectorForms(machine: Machine, definition: Definition, { syntaxes, suffix }: FormChoice): Form[] {
  const wanted = (candidate: Suffix) => suffix === undefined || suffix === candidate;
  const [first = [], second = []] = VectorShape.all(machine, definition, syntaxes).map((shape) =>
    formsOf(shape, wanted),
  );
  const forms = first.flatMap((form, i) => (second[i] ? [form, second[i]] : [form]));
  // LLVM takes halves in a short compare whatever the mode.
  const [halves] =
    definition.encoding === 'VOPC' && wanted('_e32') && !syntaxes.includes('halves')
      ? VectorShape.all(machine, definition, ['halves'])
      : [];
  return halves?.syntax ? [...forms, shortForm(halves, undefined)] : forms;
}
