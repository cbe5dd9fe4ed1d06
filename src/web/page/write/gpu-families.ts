import { groupBy } from '../../../core/collections/group-by.js';
import { PROCESSORS, type Processor } from '../../../target/processors.js';

function familyOf({ major, features }: Processor): string {
  if (features.has('cdna1')) return 'CDNA';
  if (major < 10) return `GCN (gfx${major})`;
  return features.has('gfx1250') ? 'gfx12.5' : `RDNA (gfx${major})`;
}

export function gpuFamilies(): { family: string; names: string[] }[] {
  const families = groupBy(
    PROCESSORS.filter(({ mach }) => mach !== 0),
    familyOf,
  );
  return [...families].map(([family, processors]) => ({ family, names: processors.map(({ name }) => name) }));
}
