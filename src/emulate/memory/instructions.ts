import type { Definition } from '../../isa/instruction-set.js';
import { unitOf } from '../../isa/roles.js';
import { unsupported } from '../state/plan.js';
import type { Translator } from '../translate/translation.js';
import { findDataShare } from './instructions/data-share.js';
import { findScalarMemory } from './instructions/scalar-memory.js';
import { findTransposingLoad } from './instructions/transpose.js';
import { findTypedBuffer } from './instructions/typed-buffer.js';
import { findVectorMemory } from './instructions/vector-memory.js';

const withoutGds =
  (translate: Translator): Translator =>
  (translation, instruction) => {
    if (instruction.modifiers.gds) throw unsupported('the instructions for GDS');
    translate(translation, instruction);
  };

export function findMemoryTranslator(definition: Definition): Translator | undefined {
  const unit = unitOf(definition);
  if (unit === 'smem') return findScalarMemory(definition);
  if (unit === 'vmem')
    return findVectorMemory(definition) ?? findTypedBuffer(definition) ?? findTransposingLoad(definition);
  const translate = unit === 'ds' ? (findDataShare(definition) ?? findTransposingLoad(definition)) : undefined;
  return translate && withoutGds(translate);
}
