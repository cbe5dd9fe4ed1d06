/** The version in a triple such as `amdgpu9.50-amd-amdhsa`, which names a processor or a family of them. */
import { PROCESSORS, type Processor } from './processors.js';

export interface Subarch {
  /** The processor where no other is named. Some families have none. */
  readonly processor: string | undefined;
  /** The names of all that it covers. */
  readonly members: readonly string[];
}

/** The versions that name a family, its generic processor, and its other members. */
const FAMILIES: readonly (readonly [versions: string, generic: string | undefined, members: RegExp])[] = [
  ['6', undefined, /^gfx6/],
  ['7', undefined, /^gfx7/],
  ['8', undefined, /^gfx80/],
  ['9', 'gfx9-generic', /^gfx90[^8a]/],
  ['9.4 9.5', 'gfx9-4-generic', /^gfx9[45]/],
  ['10 10.1', 'gfx10-1-generic', /^gfx101/],
  ['10.3', 'gfx10-3-generic', /^gfx103/],
  ['11', 'gfx11-generic', /^gfx11[05]/],
  ['11.7', 'gfx11-7-generic', /^gfx117/],
  ['12', 'gfx12-generic', /^gfx120/],
  ['12.5', 'gfx12-5-generic', /^gfx125/],
];

const namesWhere = (holds: (processor: Processor) => boolean) => PROCESSORS.filter(holds).map(({ name }) => name);

export function findSubarch(version: string): Subarch | undefined {
  const family = FAMILIES.find(([versions]) => versions.split(' ').includes(version));
  if (family) {
    const [, processor, pattern] = family;
    return { processor, members: namesWhere(({ name }) => name === processor || pattern.test(name)) };
  }
  const members = namesWhere(({ name }) => name.replace(/^gfx(\d+)(\d[\da-f])$/, '$1.$2') === version);
  return /^\d/.test(version) && members.length > 0 ? { processor: members[0], members } : undefined;
}
