/** Chooses the entries of a bundle for a list of targets. */
import { type ByteSource, bytesSource, readAll } from '../../core/bytes/byte-source.js';
import { InputError } from '../../core/errors.js';
import { writeArchive } from '../../elf/archive.js';
import type { BundleId } from '../../object/containers/bundle.js';
import type { Entry } from './formats.js';
import { formatId, isCompatible, isHost, normalId } from './ids.js';

export interface UnbundleOptions {
  readonly allowMissing: boolean;
  readonly mixesHipAndOpenMp: boolean;
}

const inWords = (items: readonly string[]): string =>
  items.length < 3 ? items.join(' and ') : `${items.slice(0, -1).join(', ')}, and ${items.at(-1)}`;

/** The contents for each target. An entry with exactly that ID is preferred to one that is only compatible. */
export function unbundle(
  input: ByteSource,
  entries: readonly Entry[],
  targets: readonly BundleId[],
  { allowMissing, mixesHipAndOpenMp }: UnbundleOptions,
): ByteSource[] {
  const found = targets.map(
    (target) =>
      entries.find(({ id }) => formatId(normalId(id)) === formatId(target)) ??
      entries.find(({ id }) => isCompatible(normalId(id), target, mixesHipAndOpenMp)),
  );
  const missing = targets.filter((_, index) => !found[index]).map(formatId);
  if (missing.length > 0 && !allowMissing) throw new InputError(`Can't find bundles for ${inWords(missing.sort())}`);
  // A file with none of the targets is taken for the host's own.
  const isHosts = missing.length === targets.length;
  return targets.map(
    (target, index) => found[index]?.contents ?? (isHosts && isHost(target) ? input : bytesSource(new Uint8Array(0))),
  );
}

export interface BundledMember {
  readonly name: string;
  readonly entries: readonly Entry[];
}

/** As clang's driver expects it: the member's stem, the entry's ID, and the stem again. */
function deviceMemberName(memberName: string, id: string): string {
  const [, stem, own = ''] = /([^/]*?)(\.[^./]*)?$/s.exec(memberName) ?? [];
  const { target } = normalId(id);
  const extension = target.includes('gfx') ? '.bc' : target.includes('sm_') ? '.cubin' : own;
  return `${stem}-${id}${stem}${extension}`.replace(/[:/\n]/g, '_');
}

/** For each target, an archive of the device code that the members have for it. */
export function unbundleArchive(
  members: readonly BundledMember[],
  targets: readonly BundleId[],
  { allowMissing, mixesHipAndOpenMp }: UnbundleOptions,
): ByteSource[] {
  return targets.map((target) => {
    const chosen = members.flatMap(({ name, entries }) =>
      entries
        .filter(({ id }) => !isHost(target) && isCompatible(normalId(id), target, mixesHipAndOpenMp))
        .map(({ id, contents }) => ({ name: deviceMemberName(name, id), bytes: readAll(contents) })),
    );
    if (chosen.length > 0 || allowMissing) return bytesSource(writeArchive(chosen));
    throw new InputError(
      `no compatible code object found for the target '${formatId(target)}' in heterogeneous archive library`,
    );
  });
}
