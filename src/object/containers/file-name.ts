import { peek } from '../../core/bytes/byte-source.js';
import { FileType } from '../../elf/constants.js';
import type { Member } from './member.js';

const FILE_TYPE_OFFSET = 16;
/** Keeps the whole name within what file systems allow. */
const LONGEST_PART = 100;
const EXTENSIONS = { 'code-object': 'o', bitcode: 'bc', spirv: 'spv' } as const;

const plain = (text: string): string => text.replace(/[^\w.+-]/g, '_').slice(0, LONGEST_PART);

/**
 * The name of a member's own file, such as `libx.so.3.gfx90a_xnack-.hsaco`. The number makes it unique. It has no
 * character that a path, a shell or a terminal gives a meaning to, whatever the container says.
 */
export function memberFileName(containerName: string, { kind, index, target, contents }: Member): string {
  const isLinked = kind === 'code-object' && peek(contents, FILE_TYPE_OFFSET, 1)[0] !== FileType.Rel;
  const extension = isLinked ? 'hsaco' : EXTENSIONS[kind];
  return `${plain(containerName)}.${index}.${plain(target ?? 'unknown').replaceAll('.', '_')}.${extension}`;
}
