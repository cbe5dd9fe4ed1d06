/** A document's launches. This is a stored format. Fields hold what was typed, right or wrong. */

export type Filling = 'zeros' | 'constant' | 'ramp' | 'random' | 'file' | 'null';

export interface ArgumentFields {
  readonly name: string;
  readonly kind: 'pointer' | 'value' | 'lds' | 'other';
  readonly type: string;
  readonly shape: string;
  readonly fill: Filling;
  /** A value's number, a buffer's constant, or the bytes of LDS. */
  readonly value: string;
  readonly seed: string;
  /** The name of a `.npy` file, whose contents are not stored. */
  readonly file: string;
}

export interface KernelLaunch {
  readonly kernel: string;
  readonly groups: string;
  readonly groupSize: string;
  readonly dynamicLds: string;
  readonly check: boolean;
  readonly profile: boolean;
  readonly args: readonly ArgumentFields[];
}

export interface StoredLaunch {
  /** The chosen kernel's comes first. */
  readonly kernels: readonly KernelLaunch[];
}
