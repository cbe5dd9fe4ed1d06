import type { Definition, Encoding } from '../isa/instruction-set.js';
import type { Form, FormChoice } from './form.js';
import { exportForms, interpolationForms, parameterLoadForms, registerInterpolationForms } from './forms/graphics.js';
import { bufferForms } from './forms/memory/buffer.js';
import { dataShareForms } from './forms/memory/data-share.js';
import { flatForms } from './forms/memory/flat.js';
import { imageForms, tensorForms } from './forms/memory/image.js';
import { scalarMemoryForms } from './forms/memory/scalar-memory.js';
import { scalarForms } from './forms/scalar.js';
import { mfmaForms, wmmaForms } from './forms/vector/matrix.js';
import { vectorForms } from './forms/vector/vector.js';
import type { Machine } from './machine.js';

type Expander = (machine: Machine, definition: Definition, choice: FormChoice) => Form[];

const EXPANDERS: Record<Encoding, Expander> = {
  SOP1: scalarForms,
  SOP2: scalarForms,
  SOPC: scalarForms,
  SOPK: scalarForms,
  SOPP: scalarForms,
  SMEM: scalarMemoryForms,
  VOP1: vectorForms,
  VOP2: vectorForms,
  VOPC: vectorForms,
  VOP3: vectorForms,
  VOP3P: vectorForms,
  MFMA: mfmaForms,
  WMMA: wmmaForms,
  // Half an instruction has no form. See forms/vector/dual.ts.
  VOPD: () => [],
  DS: dataShareForms,
  MUBUF: bufferForms,
  MTBUF: bufferForms,
  FLAT: flatForms,
  GLOBAL: flatForms,
  SCRATCH: flatForms,
  MIMG: imageForms,
  TENSOR: tensorForms,
  VINTRP: interpolationForms,
  VINTERP: registerInterpolationForms,
  LDSDIR: parameterLoadForms,
  EXP: exportForms,
};

/** Every way to write and encode `instruction`, in the order in which they are tried. */
export const formsOf = (
  machine: Machine,
  definition: Definition,
  choice: FormChoice = { syntaxes: machine.halfSyntaxes },
): Form[] => EXPANDERS[definition.encoding](machine, definition, choice);
