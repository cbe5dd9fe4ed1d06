/** The instructions that end a block, and how control goes on from each. */
import { Long } from '../../../semantics/lanes/long.js';
import type { Word } from '../../../semantics/lanes/word.js';
import { type ByOp, forAll } from '../../../semantics/operation.js';
import type { Expr } from '../../../wasm/expression.js';
import { i32, i64 } from '../../../wasm/instructions.js';
import { IMAGE_BASE } from '../../state/address-space.js';
import { GROUP_BARRIER } from '../../state/barriers.js';
import { Field } from '../../state/layout.js';
import { immediateOf } from '../modes.js';
import { type Exit, ExitKind } from '../region.js';
import { type Placed, type Translation, toI64 } from '../translation.js';
import { loadMask } from '../vector-loop.js';
import { DIVERGENT_BRANCHES } from './divergence.js';

/** The ways in which a block can end. The pending loop has been flushed. */
export interface Ways {
  /** To the instruction's label. */
  jump(): void;
  /** To the label if the i32 `condition` is not zero, and otherwise to the next instruction. */
  branch(condition: Expr): void;
  /** To the address that is an i64, and in a new mode if there is one. */
  jumpTo(address: Expr, mode?: Word): void;
  /** Back to the scheduler, and then to the next instruction. */
  leave(kind: ExitKind, barrier?: Pick<Exit, 'barrier' | 'signals'>): void;
}

export interface Terminator {
  /** Whether the next instruction may run after it, if only on return from a call. */
  readonly continues: boolean;
  translate(ways: Ways, translation: Translation, instruction: Placed): void;
}

const branchIf = (condition: (translation: Translation) => Expr): Terminator => ({
  continues: true,
  translate: (ways, translation) => ways.branch(condition(translation)),
});

const scc = ({ state }: Translation): Expr => i32.load(state, Field.Scc);
const vccz = ({ state, vcc, wavefrontSize }: Translation): Expr => i64.eqz(loadMask(state, vcc, wavefrontSize));
const execz = ({ exec }: Translation): Expr => i64.eqz(exec);
const unless = (condition: typeof scc) => branchIf((translation) => i32.eqz(condition(translation)));

const link = (translation: Translation, { defs, end }: Placed): void =>
  translation.store([translation.offsetOf(defs[0]), Long.of(IMAGE_BASE + end).words]);

const leaving = (kind: ExitKind): Terminator => ({
  continues: kind !== ExitKind.End,
  translate: (ways) => ways.leave(kind),
});

export const TERMINATORS: ByOp<Terminator> = {
  s_endpgm: leaving(ExitKind.End),
  s_sleep: leaving(ExitKind.Yield),
  s_sleep_var: leaving(ExitKind.Yield),
  s_monitor_sleep: leaving(ExitKind.Yield),
  s_setkill: {
    continues: true,
    translate: (ways, _, { uses }) => ways.leave(immediateOf(uses[0]) & 1 ? ExitKind.End : ExitKind.Continue),
  },
  s_barrier: {
    continues: true,
    translate: (ways) => ways.leave(ExitKind.Wait, { barrier: GROUP_BARRIER, signals: true }),
  },
  s_barrier_wait: {
    continues: true,
    translate: (ways, _, { uses }) =>
      ways.leave(ExitKind.Wait, { barrier: (immediateOf(uses[0]) << 16) >> 16, signals: false }),
  },
  s_branch: { continues: false, translate: (ways) => ways.jump() },
  s_cbranch_scc0: unless(scc),
  s_cbranch_scc1: branchIf(scc),
  s_cbranch_vccz: branchIf(vccz),
  s_cbranch_vccnz: unless(vccz),
  s_cbranch_execz: branchIf(execz),
  s_cbranch_execnz: unless(execz),
  // No debugger is attached.
  ...forAll(['sys', 'user', 'sys_or_user', 'sys_and_user'], (flags) => ({
    [`s_cbranch_cdbg${flags}`]: branchIf(() => i32.const(0)),
  })),
  ...DIVERGENT_BRANCHES,
  s_call_i64: {
    continues: true,
    translate(ways, translation, instruction) {
      link(translation, instruction);
      ways.jump();
    },
  },
  s_set_pc_i64: {
    continues: false,
    translate: (ways, translation, { uses }) => ways.jumpTo(toI64(translation.scalarLong(uses[0]))),
  },
  s_add_pc_i64: {
    continues: false,
    translate: (ways, translation, { uses, end }) =>
      ways.jumpTo(toI64(translation.scalarLong(uses[0]).add(Long.of(IMAGE_BASE + end)))),
  },
  s_swap_pc_i64: {
    continues: true,
    translate(ways, translation, instruction) {
      translation.setBase(toI64(translation.scalarLong(instruction.uses[0])));
      link(translation, instruction);
      ways.jumpTo(i64.load(translation.state, Field.Base));
    },
  },
};
