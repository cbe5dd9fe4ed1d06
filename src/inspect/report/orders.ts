/** The orders in which kernels can be sorted. */
import { MEASURES } from '../kernels/diff.js';
import type { Kernel } from '../kernels/model.js';
import type { Row } from './kernel-table.js';

type Order = (a: Row, b: Row) => number;

const mostFirst =
  (valueOfKernel: (kernel: Kernel) => number | null): Order =>
  (a, b) =>
    (valueOfKernel(b.kernel) ?? -1) - (valueOfKernel(a.kernel) ?? -1);
const alphabetical = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
const bareName = ({ kernel: { demangledName } }: Row) =>
  demangledName.startsWith('void ') ? demangledName.slice(5) : demangledName;
const shareOfSimd = ({ object, kernel }: Row) =>
  (kernel.occupancy ?? Number.MAX_SAFE_INTEGER) / (object.maxOccupancy ?? 1);
/** So that gfx90a comes before gfx1030. */
const sortableGpu = (target: string | null) => (target ?? '').replace(/^gfx(?=[6-9])/, 'gfx0');
export const byGpu = (a: string | null, b: string | null): number => alphabetical(sortableGpu(a), sortableGpu(b));

/** Figures sort with the worst first. */
export const ORDERS: Readonly<Record<string, Order>> = {
  name: (a, b) => alphabetical(bareName(a), bareName(b)),
  gpu: (a, b) => byGpu(a.object.target, b.object.target),
  ...Object.fromEntries(Object.entries(MEASURES).map(([measure, read]) => [measure, mostFirst(read)])),
  occupancy: (a, b) => shareOfSimd(a) - shareOfSimd(b),
  code: mostFirst(({ codeBytes }) => codeBytes),
};
