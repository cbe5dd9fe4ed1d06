import { readable } from '../../core/text/text.js';
import { withFileName } from '../../object/code-object.js';
import { LINK_SETTINGS_SECTION, parseLinkSettings } from '../../object/link-settings.js';
import type { LinkOptions } from '../options.js';
import type { ObjectFile } from './object-file.js';

/** The options, with what the objects record of how to link them. A later object's setting holds. */
export function withRecordedSettings(options: LinkOptions, files: readonly ObjectFile[]): LinkOptions {
  let result = options;
  for (const { elf, lazy } of files) {
    const section = lazy ? undefined : elf.sections.find(({ name }) => name === LINK_SETTINGS_SECTION);
    if (!section) continue;
    const { entry, soname, fixedBuildId, ...settings } = withFileName(elf, () => parseLinkSettings(elf.data(section)));
    const id = Uint8Array.from(fixedBuildId?.match(/../g) ?? [], (digits) => Number.parseInt(digits, 16));
    result = {
      ...result,
      ...settings,
      ...(entry && { entry: readable(entry) }),
      ...(soname && { soname: readable(soname) }),
      ...(fixedBuildId && { buildId: { size: id.length, compute: () => id } }),
    };
  }
  return result;
}
