/** The IDs of a bundle's entries, and which entry may stand in for which. */
import { InputError } from '../../core/errors.js';
import { type BundleId, parseBundleId } from '../../object/containers/bundle.js';
import { withOldArchName } from '../../target/triple.js';

const KINDS = ['host', 'hip', 'hipv4', 'openmp'];

/** An empty environment is spelled `unknown`, except on amdhsa. */
export function normalId(text: string): BundleId {
  const { kind, triple, target } = parseBundleId(text);
  const [arch, vendor, os, given] = triple.split('-');
  const environment = given !== '' && given !== 'unknown' ? given : os === 'amdhsa' ? '' : 'unknown';
  return { kind, triple: [arch, vendor || 'unknown', os || 'unknown', environment].join('-'), target };
}

export const formatId = ({ kind, triple, target }: BundleId): string => `${kind}-${triple}-${target}`;
export const isHost = ({ kind }: BundleId): boolean => kind === 'host';
const isHip = ({ kind }: BundleId): boolean => kind.startsWith('hip');

export function readTargets(texts: readonly string[]): BundleId[] {
  const ids = texts.map((text) => {
    const id = normalId(text);
    if (!KINDS.includes(id.kind))
      throw new InputError(`invalid target '${text}', unknown offloading kind '${id.kind}'`);
    if (text.split('-').length >= 4 && !id.triple.startsWith('-')) return id;
    throw new InputError(`invalid target '${text}': expected one like hipv4-amdgcn-amd-amdhsa--gfx90a`);
  });
  if (new Set(ids.map(formatId)).size < ids.length) throw new InputError('Duplicate targets are not allowed');
  return ids;
}

/** Two IDs for one processor must set the same features, or a runtime could not choose between them. */
export function findConflict(ids: readonly BundleId[]): string | undefined {
  const seen = new Map<string, { id: BundleId; features: string }>();
  for (const id of ids) {
    const [processor, ...settings] = id.target.split(':');
    const features = String(settings.map((setting) => setting.slice(0, -1)).sort());
    const key = `${id.kind}-${id.triple}-${processor}`;
    const earlier = seen.get(key);
    if (earlier && earlier.features !== features) return `'${formatId(earlier.id)}' and '${formatId(id)}'`;
    seen.set(key, { id, features });
  }
  return undefined;
}

/**
 * Whether code with the ID `entry` runs on `wanted`: each feature that `entry` sets must have the same setting in
 * `wanted`.
 */
export function isCompatible(entry: BundleId, wanted: BundleId, mixesHipAndOpenMp: boolean): boolean {
  const family = (id: BundleId) => (isHip(id) || (mixesHipAndOpenMp && id.kind === 'openmp') ? 'hip' : id.kind);
  const [[processor, ...settings], [wantedProcessor, ...wantedSettings]] = [entry, wanted].map(({ target }) =>
    target.split(':'),
  );
  return (
    family(entry) === family(wanted) &&
    withOldArchName(entry.triple) === withOldArchName(wanted.triple) &&
    processor === wantedProcessor &&
    // Without a processor, only the subarchitecture tells code for two GPUs apart.
    (processor !== '' || entry.triple === wanted.triple) &&
    settings.every((setting) => wantedSettings.includes(setting))
  );
}

/** HIP code may be bundled without the host's part. */
export function checkHosts(ids: readonly BundleId[]): void {
  const hosts = ids.filter(isHost).length;
  if (hosts === 1 || (hosts === 0 && ids.every(isHip))) return;
  throw new InputError(`expecting exactly one host target but got ${hosts}`);
}
