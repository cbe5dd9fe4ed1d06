/** The values of `dpp_ctrl`, which say which lane each lane takes its first source from. */
import type { Feature } from '../target/features.js';

export type DppPattern =
  | ('row_shl' | 'row_shr' | 'row_ror' | 'row_mirror' | 'row_half_mirror' | 'row_bcast')
  | ('wave_shl' | 'wave_rol' | 'wave_shr' | 'wave_ror' | 'row_newbcast' | 'row_share' | 'row_xmask');

/** A run of values, from `code` on, for the arguments from `first` to `last`. */
export interface DppControl {
  readonly name: DppPattern;
  readonly code: number;
  readonly range?: readonly [first: number, last: number];
  readonly needs?: Feature;
  /** It may move 64-bit values. */
  readonly wide?: boolean;
}

/** The values up to this one permute each group of four lanes. */
export const LAST_QUAD_PERM = 0xff;

const CONTROLS: readonly DppControl[] = [
  { name: 'row_shl', code: 0x101, range: [1, 15] },
  { name: 'row_shr', code: 0x111, range: [1, 15] },
  { name: 'row_ror', code: 0x121, range: [1, 15] },
  { name: 'wave_shl', code: 0x130, range: [1, 1], needs: 'dpp-across-rows' },
  { name: 'wave_rol', code: 0x134, range: [1, 1], needs: 'dpp-across-rows' },
  { name: 'wave_shr', code: 0x138, range: [1, 1], needs: 'dpp-across-rows' },
  { name: 'wave_ror', code: 0x13c, range: [1, 1], needs: 'dpp-across-rows' },
  { name: 'row_mirror', code: 0x140 },
  { name: 'row_half_mirror', code: 0x141 },
  { name: 'row_bcast', code: 0x142, range: [15, 15], needs: 'dpp-across-rows' },
  { name: 'row_bcast', code: 0x143, range: [31, 31], needs: 'dpp-across-rows' },
  { name: 'row_newbcast', code: 0x150, range: [0, 15], needs: 'cdna2', wide: true },
  { name: 'row_share', code: 0x150, range: [0, 15], needs: 'dpp8', wide: true },
  { name: 'row_xmask', code: 0x160, range: [0, 15], needs: 'dpp8' },
];

export const dppControlsOf = (isa: { has(feature: Feature): boolean }): DppControl[] =>
  CONTROLS.filter(({ needs }) => !needs || isa.has(needs));

export const findDppControl = (controls: readonly DppControl[], value: number): DppControl | undefined =>
  controls.find(({ code, range: [first, last] = [0, 0] }) => value >= code && value <= code + last - first);

/** The number after the colon, as in `row_shl:3`. */
export const dppArgument = ({ code, range }: DppControl, value: number): number => (range?.[0] ?? 0) + value - code;
