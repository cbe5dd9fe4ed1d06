/** The intrinsics that every target has. */
import type { Intrinsics } from '../intrinsic.js';
import { BIT_INTRINSICS } from './bits.js';
import { CONSTRAINED_INTRINSICS } from './constrained.js';
import { EXTREME_INTRINSICS } from './extremes.js';
import { FLOAT_INTRINSICS } from './floats.js';
import { HINT_INTRINSICS } from './hints.js';
import { INTEGER_INTRINSICS } from './integers.js';
import { COPY_INTRINSICS } from './memory/copies.js';
import { MASKED_INTRINSICS } from './memory/masked.js';
import { STACK_INTRINSICS } from './memory/stack.js';
import { SYSTEM_INTRINSICS } from './system.js';
import { TRANSCENDENTAL_INTRINSICS } from './transcendental.js';
import { VECTOR_INTRINSICS } from './vectors.js';

export const GENERIC_INTRINSICS: Intrinsics = {
  ...BIT_INTRINSICS,
  ...INTEGER_INTRINSICS,
  ...FLOAT_INTRINSICS,
  ...EXTREME_INTRINSICS,
  ...TRANSCENDENTAL_INTRINSICS,
  ...CONSTRAINED_INTRINSICS,
  ...VECTOR_INTRINSICS,
  ...COPY_INTRINSICS,
  ...MASKED_INTRINSICS,
  ...HINT_INTRINSICS,
  ...STACK_INTRINSICS,
  ...SYSTEM_INTRINSICS,
};
