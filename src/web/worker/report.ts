/** All that the side panel shows of a kernel. */
import type { KernelDetails, OccupancyLimit } from '../../inspect/kernels/model.js';
import { descriptorText } from '../../inspect/report/full-kernel.js';
import { LIMIT_NAMES } from '../../inspect/report/kernel-table.js';
import { occupancy } from '../../object/occupancy.js';
import { resourcesOf } from '../../target/resources.js';
import { makeTarget, type Target } from '../../target/target.js';
import type { Facts, KernelReport, KernelRow, OccupancyCurve } from '../protocol/report.js';

type Registers = 'vgprs' | 'sgprs';

/** VCC, the XNACK mask and FLAT_SCRATCH, which a kernel's count includes. */
const SPECIAL_SGPRS = 6;

function stepsOf(target: Target, registers: Registers): OccupancyCurve['steps'] {
  const { addressableVgprs, addressableSgprs } = resourcesOf(target.processor);
  const most = registers === 'vgprs' ? addressableVgprs : addressableSgprs + SPECIAL_SGPRS;
  const mostByWaves = new Map<number, number>();
  for (let count = 1; count <= most; count++) {
    const usage = { vgprs: 0, sgprs: 0, ldsBytes: 0, workGroupSize: 1, [registers]: count };
    mostByWaves.set(occupancy(target, usage).waves, count);
  }
  return [...mostByWaves].map(([waves, upTo]) => ({ upTo, waves }));
}

function curvesOf({ object, kernel }: KernelRow, { occupancyBy, descriptor }: KernelDetails): OccupancyCurve[] {
  if (!occupancyBy || !object.target) return [];
  const target = {
    ...makeTarget({ mcpu: object.target }),
    wavefrontSize: kernel.wavefrontSize === 32 ? 32 : 64,
  } as const;
  const shown: Registers[] =
    kernel.occupancyLimit && occupancyBy.sgprs === kernel.occupancy ? ['vgprs', 'sgprs'] : ['vgprs'];
  return shown.map((registers) => {
    const steps = stepsOf(target, registers);
    const others = Object.entries(occupancyBy).filter(([limit]) => limit !== registers);
    const [cause, ceiling] = others.reduce((least, other) => (other[1] < least[1] ? other : least));
    // A descriptor may ask for more registers than the metadata counts, and it is the descriptor that decides.
    const counted = kernel[registers] ?? 0;
    const stepBefore = steps.findLast(({ waves }) => waves > occupancyBy[registers])?.upTo ?? -1;
    const allocated = registers === 'vgprs' ? descriptor.next_free_vgpr : undefined;
    const used = counted > stepBefore ? counted : (allocated ?? stepBefore + 1);
    return {
      registers: LIMIT_NAMES[registers],
      used,
      steps,
      ceiling,
      ceilingCause: LIMIT_NAMES[cause as OccupancyLimit],
    };
  });
}

function factsOf(details: KernelDetails): Facts[] {
  const all: Facts[] = [
    {
      title: 'Arguments',
      columns: ['Offset', 'Size', 'Name', 'Type or kind'],
      rows: details.arguments.map(({ offset, size, name = '', type, kind }) => [
        `${offset}`,
        `${size}`,
        name,
        type ?? kind,
      ]),
    },
    {
      title: 'Preloaded registers',
      columns: ['Register', 'Contents'],
      rows: details.preloadedRegisters.map(({ register, contents }) => [register, contents]),
    },
    {
      title: 'Descriptor',
      columns: ['Field', 'Value'],
      rows: Object.entries(details.descriptor).map(([name, value]) => [name, descriptorText(name, value)]),
    },
  ];
  return all.filter(({ rows }) => rows.length > 0);
}

export function reportOf(row: KernelRow): KernelReport {
  const { details } = row.kernel;
  const { target, maxOccupancy } = row.object;
  return {
    object: { target, maxOccupancy },
    kernel: row.kernel,
    curves: details ? curvesOf(row, details) : [],
    facts: details ? factsOf(details) : [],
  };
}
