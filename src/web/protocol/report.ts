/** The data that the side panel shows for a kernel. */
import type { CodeObjectInfo, Kernel } from '../../inspect/kernels/model.js';

export interface KernelRow {
  readonly object: Pick<CodeObjectInfo, 'target' | 'maxOccupancy'>;
  readonly kernel: Kernel;
}

/** How many waves fit as one kind of register is used more. */
export interface OccupancyCurve {
  /** `VGPRs` or `SGPRs`. */
  readonly registers: string;
  readonly used: number;
  /** In rising order of `upTo`. */
  readonly steps: readonly { readonly upTo: number; readonly waves: number }[];
  /** The most waves that the other resources allow, and the one that allows fewest. */
  readonly ceiling: number;
  readonly ceilingCause: string;
}

/** Rows of text under a heading, such as a kernel's arguments. */
export interface Facts {
  readonly title: string;
  readonly columns: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

export interface KernelReport extends KernelRow {
  readonly curves: readonly OccupancyCurve[];
  readonly facts: readonly Facts[];
}
