/** One row for each GPU, for a library with too many kernels to list. */
import { MEASURES } from '../kernels/diff.js';
import { figureColumn, gpuName, type ListedObject } from './kernel-table.js';
import { byGpu } from './orders.js';
import { grouped, type Style, tableLines } from './table.js';

export interface GpuSummary {
  readonly target: string | null;
  codeObjects: number;
  kernels: number;
  codeBytes: number;
  maxVgprs: number;
  maxLdsBytes: number;
  /** These three count kernels. */
  usingScratch: number;
  spilling: number;
  belowHalfOccupancy: number;
}

export class Summary {
  private readonly byTarget = new Map<string | null, GpuSummary>();

  add({ target, kernels, maxOccupancy }: ListedObject): void {
    const gpu = this.byTarget.get(target) ?? {
      target,
      codeObjects: 0,
      kernels: 0,
      codeBytes: 0,
      maxVgprs: 0,
      maxLdsBytes: 0,
      usingScratch: 0,
      spilling: 0,
      belowHalfOccupancy: 0,
    };
    this.byTarget.set(target, gpu);
    gpu.codeObjects++;
    for (const kernel of kernels) {
      gpu.kernels++;
      gpu.codeBytes += kernel.codeBytes ?? 0;
      gpu.maxVgprs = Math.max(gpu.maxVgprs, kernel.vgprs ?? 0);
      gpu.maxLdsBytes = Math.max(gpu.maxLdsBytes, kernel.ldsBytes ?? 0);
      if (kernel.scratchBytes > 0 || kernel.dynamicStack) gpu.usingScratch++;
      if (MEASURES.spills(kernel)) gpu.spilling++;
      if (2 * (kernel.occupancy ?? Infinity) < (maxOccupancy ?? 0)) gpu.belowHalfOccupancy++;
    }
  }

  get gpus(): GpuSummary[] {
    return [...this.byTarget.values()].sort((a, b) => byGpu(a.target, b.target));
  }
}

function size(bytes: number): string {
  if (bytes < 1e3) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function summaryTable(gpus: readonly GpuSummary[], style: Style): Iterable<string> {
  const count = (heading: string, key: Exclude<keyof GpuSummary, 'target'>, isCostly = false) =>
    figureColumn<GpuSummary>(heading, (gpu) => grouped(gpu[key]), isCostly);
  const columns = [
    { heading: 'GPU', cell: ({ target }: GpuSummary) => gpuName(target) },
    count('Objects', 'codeObjects'),
    count('Kernels', 'kernels'),
    figureColumn<GpuSummary>('Code', ({ codeBytes }) => size(codeBytes)),
    count('Max VGPRs', 'maxVgprs'),
    count('Max LDS', 'maxLdsBytes'),
    count('Use scratch', 'usingScratch', true),
    count('Spill', 'spilling', true),
    count('Occupancy < 50%', 'belowHalfOccupancy', true),
  ];
  return tableLines(columns, gpus, style);
}
