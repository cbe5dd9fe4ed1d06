/** The types and messages that every kind of hazard shares. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { Flag, type PackedAccess, registerName } from '../../isa/summary/access.js';
import type { Summary } from '../../isa/summary/summary.js';
import type { Need, SyncModel } from '../model.js';

export interface HazardNeed extends Need {
  /** The name by which the checker reports and silences it. */
  readonly name: string;
  /** The origin of the earlier instruction, if the hazard has one. */
  readonly origin: number | undefined;
  /** A section of one of AMD's ISA manuals, or `llc` for what LLVM 22 inserts. */
  readonly source: string;
  /** Says what is wrong with the instruction that has the need. */
  describe(): string;
}

export interface Tracker<State> extends SyncModel<State, HazardNeed> {
  /** The state at the start of a function, whose caller is not known. Without it, that is `initial`. */
  readonly afterCall?: State;
}

/** Describes an access, as in "v_rcp_f32 writes v2". The access is zero if the hazard involves no register. */
export const describeAccess = (isa: InstructionSet, { kind }: Summary, access: PackedAccess): string =>
  kind.definition.name + (access ? ` ${access & Flag.Write ? 'writes' : 'reads'} ${registerName(isa, access)}` : '');
