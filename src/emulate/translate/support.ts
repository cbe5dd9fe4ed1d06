/** Finds how each row of the instruction tables is run, or why it is not. */
import type { Definition } from '../../isa/instruction-set.js';
import { unitOf } from '../../isa/roles.js';
import { findOperation } from '../../semantics/operations.js';
import { matrixProduct } from '../matrix/translate.js';
import { findMemoryTranslator } from '../memory/instructions.js';
import { TERMINATORS } from './instructions/control.js';
import { INDEXED, withGprIndexing } from './instructions/indexing.js';
import { scalarAlu } from './instructions/scalar-alu.js';
import { nothing, SYSTEM } from './instructions/system.js';
import { vectorAlu } from './instructions/vector-alu.js';
import type { Translator } from './translation.js';

/** The features that the emulator does not support. docs/reference/emulator.md lists the same. */
const LEFT_OUT: Readonly<Record<string, (definition: Definition) => boolean>> = {
  'ray tracing': ({ traits }) => traits.has('ray'),
  images: ({ encoding }) => encoding === 'MIMG',
  graphics: ({ traits, encoding }) =>
    traits.has('graphics') || ['EXP', 'VINTRP', 'VINTERP', 'LDSDIR'].includes(encoding),
  GDS: ({ traits }) => traits.has('gds') || traits.has('gws'),
  'the trap handler': ({ traits }) => traits.has('rfe') || traits.has('handler'),
  'tensors and clusters': ({ traits, encoding }) =>
    encoding === 'TENSOR' || traits.has('tensor-control') || traits.has('cluster'),
};

/** The feature that an instruction belongs to, if the emulator leaves that out. */
export const leftOutAs = (definition: Definition): string | undefined =>
  Object.keys(LEFT_OUT).find((feature) => LEFT_OUT[feature](definition));

const known = new WeakMap<Definition, Translator | undefined>();

export function findTranslator(definition: Definition): Translator | undefined {
  if (!known.has(definition)) known.set(definition, search(definition));
  return known.get(definition);
}

/** A terminator's work is all in how it ends its block. */
function search(definition: Definition): Translator | undefined {
  const { op, traits } = definition;
  if (leftOutAs(definition)) return undefined;
  if (op in TERMINATORS || traits.has('waits')) return nothing;
  const special = SYSTEM[op] ?? INDEXED[op];
  if (special) return special;
  // Scales serve only the product that directly follows them, and the two are decoded as one instruction.
  if (traits.has('prefix')) return nothing;
  if (definition.encoding === 'MFMA' || definition.encoding === 'WMMA') return matrixProduct;
  const unit = unitOf(definition);
  if (unit !== 'salu' && unit !== 'valu' && !traits.has('cross-lane')) return findMemoryTranslator(definition);
  const operation = findOperation(op);
  if (!operation) return undefined;
  if (unit === 'salu') return scalarAlu(operation);
  return unit === 'valu' ? withGprIndexing(vectorAlu(operation)) : vectorAlu(operation);
}
