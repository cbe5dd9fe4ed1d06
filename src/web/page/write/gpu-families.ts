import { PROCESSORS, type Processor } from '../../../target/processors.js';

function familyOf({ major, features }: Processor): string {
  if (features.has('cdna1')) return 'CDNA';
  if (major < 10) return `GCN (gfx${major})`;
  return features.has('gfx1250') ? 'gfx12.5' : `RDNA (gfx${major})`;
}

export function gpuFamilies(): { family: string; names: string[] }[] {
  const families = new Map<string, string[]>();
  for (const processor of PROCESSORS.filter(({ mach }) => mach !== 0)) {
    const family = familyOf(processor);
    families.set(family, [...(families.get(family) ?? []), processor.name]);
  }
  return [...families].map(([family, names]) => ({ family, names }));
}
