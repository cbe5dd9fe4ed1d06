import type { ElfIdentity } from '../elf/records.js';
import { LinkContext } from './context.js';
import { mergeTargets } from './input/merge-targets.js';
import { readInputs } from './input/read-inputs.js';
import { withRecordedSettings } from './input/recorded-settings.js';
import { mergeFrames } from './layout/eh-frame.js';
import { gatherSections, nameSections } from './layout/gather-sections.js';
import { layOut, layOutObject } from './layout/lay-out.js';
import { mergeConstants, splitMergeableSections } from './layout/merge-constants.js';
import { mergeNotes } from './layout/merge-notes.js';
import { placedSections } from './layout/placed-sections.js';
import type { LinkInput, LinkOptions } from './options.js';
import { collectGarbage } from './resolve/collect-garbage.js';
import { exportSymbols, localizeSymbols } from './resolve/export-symbols.js';
import { defineLinkerSymbols, GOT_SYMBOL } from './resolve/linker-symbols.js';
import { allocateCommons, resolveSymbols } from './resolve/resolve-symbols.js';
import { scanRelocations } from './resolve/scan-relocations.js';
import { BuildIdChunk } from './synthetic/build-id.js';
import { makeDynamicSections } from './synthetic/dynamic-sections.js';
import { makeSymbolTable, StringsChunk } from './synthetic/symbol-tables.js';
import { applyRelocations } from './write/apply-relocations.js';
import { combineObjects } from './write/combine-objects.js';
import { writeImage } from './write/write-image.js';

export type { BuildId, LinkInput, LinkOptions } from './options.js';

/** Links objects and archives into a code object, laid out as ld.lld does. Throws an `InputError` for bad input. */
export function link(inputs: readonly LinkInput[], given: LinkOptions = {}): Uint8Array {
  const files = readInputs(inputs, given);
  const options = given.followRecorded && given.kind !== 'relocatable' ? withRecordedSettings(given, files) : given;
  const context = new LinkContext(options);
  resolveSymbols(context, files);
  const target = mergeTargets(context, files[0]);
  if (options.mergeMetadata) mergeNotes(context);
  return options.kind === 'relocatable' ? makeObject(context, target) : makeImage(context, target);
}

function makeObject(context: LinkContext, target: ElfIdentity): Uint8Array {
  const sectionNames = new StringsChunk('.shstrtab');
  const sections = combineObjects(context, sectionNames);
  nameSections(sections, sectionNames);
  return writeImage(context, layOutObject(context, sections), target, sectionNames);
}

function makeImage(context: LinkContext, target: ElfIdentity): Uint8Array {
  const { options } = context;

  // Decide what goes in.
  allocateCommons(context);
  localizeSymbols(context);
  splitMergeableSections(context);
  if (options.gcSections) collectGarbage(context);
  const boundaries = defineLinkerSymbols(context);
  exportSymbols(context);
  const frames = mergeFrames(context);
  mergeConstants(context);

  // Add the linker's own sections. Among sections of one kind, this is their order in the file.
  const { got, dynamicRelocations } = scanRelocations(context);
  const { chunks } = context;
  const buildId = options.buildId && new BuildIdChunk(options.buildId);
  const sectionNames = new StringsChunk('.shstrtab');
  if (buildId) chunks.push(buildId);
  if (context.positionIndependent) chunks.push(...makeDynamicSections(context, dynamicRelocations));
  chunks.push(...frames);
  if (got.size > 0 || context.symbols.find(GOT_SYMBOL)) chunks.push(got);
  if (options.strip === 'all') chunks.push(sectionNames);
  else chunks.push(...makeSymbolTable(context).toSpliced(1, 0, sectionNames));

  // Give everything its place.
  const sections = gatherSections(context);
  nameSections(sections, sectionNames);
  const layout = layOut(context, sections);
  for (const boundary of boundaries) boundary.locate(layout);

  const file = writeImage(context, layout, target, sectionNames);
  applyRelocations(context, got, file);
  buildId?.stamp(file);
  options.placed?.(placedSections(context));
  return file;
}
