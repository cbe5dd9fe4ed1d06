/** Follows EXEC, to tell where a write reaches all the lanes that a routine started with. */
import type { Machine } from '../../codec/machine.js';
import type { Operand } from '../../isa/instruction.js';
import { Code } from '../../isa/registers.js';
import { endOf, Flag, firstOf } from '../../isa/summary/access.js';
import type { Summary } from '../../isa/summary/summary.js';

/** The sets have a bit for the first register of each lane mask. */
export interface Masks {
  /** The masks that hold all lanes. EXEC may be one of them. */
  readonly all: bigint;
  /** The masks that hold at least the lanes that are off in EXEC. */
  readonly rest: bigint;
}

const bit = (code: number): bigint => 1n << BigInt(code);
const EXEC = bit(Code.Exec);
const ANY = bit(Code.Vgpr) - 1n;

export const ALL_ACTIVE: Masks = { all: EXEC, rest: ANY };

export const isAllActive = ({ all }: Masks): boolean => (all & EXEC) !== 0n;

export function joinMasks(known: Masks, arriving: Masks): Masks {
  const [all, rest] = [known.all & arriving.all, known.rest & arriving.rest];
  return all === known.all && rest === known.rest ? known : { all, rest };
}

type Logic = 'mov' | 'or' | 'and' | 'xor' | 'and_not1';

/** By operation, for each size of wave. Those that save EXEC have it as their second source. */
const LOGIC = new Map<string, { logic: Logic; saves: boolean; lanes: number }>();
for (const lanes of [32, 64]) {
  for (const logic of ['mov', 'or', 'and', 'xor', 'and_not1'] as const) {
    LOGIC.set(`s_${logic}_b${lanes}`, { logic, saves: false, lanes });
    LOGIC.set(`s_${logic}_saveexec_b${lanes}`, { logic, saves: true, lanes });
  }
}

export const writesExec = ({ accesses }: Summary): boolean =>
  accesses.some((access) => access & Flag.Write && firstOf(access) <= Code.Exec + 1 && endOf(access) > Code.Exec);

/** An instruction on whole lane masks, with a bit for each operand that is a register. */
function maskOperation({ kind, instruction }: Summary, machine: Machine) {
  const known = LOGIC.get(kind.definition.op);
  if (known?.lanes !== machine.wavefrontSize) return undefined;
  const { defs, uses } = instruction;
  const [result, a, b] = [defs[0], uses[0], uses[1]].map((operand: Operand | undefined) => {
    const code = operand?.kind === 'register' ? machine.registers.encode(operand) : undefined;
    return code === undefined ? 0n : bit(code);
  });
  const setsAll = known.logic === 'mov' && uses[0].kind === 'constant' && uses[0].value === -1 && uses[0].high !== 0;
  return { ...known, result, a, b: known.saves ? EXEC : b, setsAll };
}

/** Whether an instruction that writes EXEC can only turn lanes off. */
export function narrowsExec(summary: Summary, machine: Machine): boolean {
  if (summary.kind.unit === 'valu')
    return !summary.accesses.some(
      (access) => firstOf(access) === Code.Exec && access & Flag.Write && !(access & Flag.Implicit),
    );
  const { logic, a, b } = maskOperation(summary, machine) ?? {};
  return (logic === 'and' && (a === EXEC || b === EXEC)) || (logic === 'and_not1' && a === EXEC);
}

/**
 * The masks after an instruction. It recognises the usual sequences for `if`, `else` and loops, and loses track at
 * anything else.
 */
export function stepMasks(before: Masks, summary: Summary, machine: Machine): Masks {
  let written = 0n;
  for (const access of summary.accesses) {
    if (!(access & Flag.Write) || access & Flag.Vector) continue;
    // A mask of 64 lanes also ends with a write to its upper half.
    const first = machine.wavefrontSize === 64 ? firstOf(access) & ~1 : firstOf(access);
    written |= bit(endOf(access)) - bit(first);
  }
  if (written === 0n) return before;
  let all = before.all & ~written;
  let rest = written & EXEC ? 0n : before.rest & ~written;
  const operation = maskOperation(summary, machine);
  if (operation) {
    const { logic, saves, result, a, b, setsAll } = operation;
    const isAll = (masks: bigint) => (before.all & masks) !== 0n;
    const isRest = (masks: bigint) => (before.rest & masks) !== 0n;
    const other = a === EXEC ? b : b === EXEC ? a : 0n;
    const target = saves ? EXEC : result;
    // Whether it gives the lanes of the other source that are not active.
    const inverts = logic === 'xor' ? isAll(other) : logic === 'and_not1' && b === EXEC && isRest(a);
    if (saves && isAllActive(before)) all |= result;
    if (setsAll || (logic === 'mov' && isAll(a)) || (logic === 'or' && (isAll(a | b) || isRest(other)))) all |= target;
    else if (target !== EXEC) rest |= inverts || ((logic === 'or' || logic === 'mov') && isRest(a | b)) ? result : 0n;
    else if (saves) rest |= inverts ? result : 0n;
    else if (logic === 'and_not1' ? a === EXEC && isRest(b) : logic === 'xor' && isAllActive(before)) rest |= other;
  }
  return { all, rest: all & EXEC ? ANY : rest | all };
}
