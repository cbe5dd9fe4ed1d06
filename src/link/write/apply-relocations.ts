import type { Word64 } from '../../elf/records.js';
import type { LinkContext } from '../context.js';
import type { InputSection, Relocation } from '../input/input-section.js';
import { isDebugSection } from '../input/object-file.js';
import { Formula, RELOCATION_KINDS, relocationName } from '../resolve/relocation-kinds.js';
import type { GotChunk } from '../synthetic/got.js';
import { add64 } from '../word64.js';

/** What debug information gets for the address of dropped code. In the old list sections, 0 would end the list. */
function tombstone({ name }: InputSection): number {
  if (name === '.debug_loc' || name === '.debug_ranges') return 1;
  return name === '.debug_names' ? -1 : 0;
}

function compute(section: InputSection, { type, offset, symbol, addend }: Relocation, got: GotChunk): Word64 {
  const { formula } = RELOCATION_KINDS[type];
  let target: Word64;
  if (!section.allocated && !(symbol.defined && (symbol.section?.live ?? true))) {
    target = isDebugSection(section) ? tombstone(section) : addend;
  } else if (formula === Formula.GotPcRelative) {
    target = add64(got.addressOf(got.slotOffset(symbol)), addend);
  } else {
    target = symbol.address(addend);
  }
  return formula === Formula.Absolute ? target : add64(target, -section.addressOf(offset));
}

export function applyRelocations({ objects, errors }: LinkContext, got: GotChunk, file: Uint8Array): void {
  const view = new DataView(file.buffer, file.byteOffset, file.length);

  function apply(section: InputSection, relocation: Relocation): string | undefined {
    const { field, formula } = RELOCATION_KINDS[relocation.type];
    if (formula === Formula.GotPcRelative && !section.allocated) return 'is in a section that is not loaded';
    const value = compute(section, relocation, got);
    field.write(view, section.fileOffsetOf(relocation.offset), value);
    return field.check?.(value);
  }

  for (const { sections } of objects) {
    for (const section of sections) {
      if (!section?.live) continue;
      for (const relocation of section.relocations) {
        const fault = apply(section, relocation);
        if (fault === undefined) continue;
        const { offset, type, symbol } = relocation;
        errors.add(`${section.describe(offset)}: ${relocationName(type)} against '${symbol.displayName}' ${fault}`);
      }
    }
  }
  errors.throwIfAny();
}
