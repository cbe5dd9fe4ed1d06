import { Code } from '../../isa/registers.js';
import type { Rule } from '../form.js';
import type { RegisterSlot } from '../operands/register.js';

export interface DualHalf {
  readonly destination: RegisterSlot;
  /** The sources, indexed by the register port that reads each. An accumulator takes the third. */
  readonly ports: readonly (RegisterSlot | undefined)[];
}

export interface BankOptions {
  /** VOPD3: destinations need only be different. */
  readonly anyDestinations: boolean;
  /** Two reads of one register are one read. */
  readonly sharesReads: boolean;
  /** As for two moves, the second of which reads through a cache. */
  readonly ignoresSources: boolean;
}

/** The halves of a dual-issue instruction run at once, so each port must find them in different VGPR banks. */
export function dualBanks(
  x: DualHalf,
  y: DualHalf,
  { anyDestinations, sharesReads, ignoresSources }: BankOptions,
): Rule {
  return ({ words }) => {
    const first = x.destination.code(words);
    const second = y.destination.code(words);
    if (anyDestinations && second >= first && second < first + x.destination.size) {
      return { operand: y.destination, message: 'the two halves cannot write the same register' };
    }
    for (let port = 0; port < 3 && !ignoresSources; port++) {
      const a = x.ports[port];
      const b = y.ports[port];
      if (!a || !b) continue;
      const codeA = a.code(words);
      const codeB = b.code(words);
      if (codeA < Code.Vgpr || codeB < Code.Vgpr || (sharesReads && codeA === codeB && a.size === b.size)) continue;
      const banks = port === 2 && !anyDestinations ? 2 : 4;
      // Only the first half can be 64 bits wide, and then it takes two banks.
      if (((codeB - codeA) & (banks - 1)) < a.size) {
        return { operand: b, message: `both halves read src${port} from the same bank of VGPRs` };
      }
    }
    return undefined;
  };
}
