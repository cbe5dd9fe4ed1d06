import type { Executed } from '../../state/observer.js';

/** What the race checks must know of a store or an atomic. */
export enum Purpose {
  Ordinary,
  Swap,
  CompareSwap,
  /** A transfer between LDS and other memory. */
  Copy,
}

export function purposeOf({ instruction, definition: { traits } }: Executed): Purpose {
  const atomic = traits.get('atomic');
  if (traits.has('atomic'))
    return atomic === 'swap' ? Purpose.Swap : atomic === 'compare-swap' ? Purpose.CompareSwap : Purpose.Ordinary;
  return instruction.modifiers.lds || traits.has('async') ? Purpose.Copy : Purpose.Ordinary;
}
