/** Which vector registers hold a value that some lane may still read. */
import { solveBackward, solveForward } from '../../graph/data-flow.js';
import { Code } from '../../isa/registers.js';
import { Flag, findAccess, firstOf, sizeOf } from '../../isa/summary/access.js';
import type { ControlFlow } from '../../program/flow/control-flow.js';
import type { Decoded } from '../../program/flow/instructions.js';
import type { Routine } from '../../program/flow/routine.js';
import { ALL_ACTIVE, isAllActive, joinMasks, type Masks, narrowsExec, stepMasks, writesExec } from './exec-mask.js';

/** A bit for each vector register, from v0 on in the order of their codes. */
export type Registers = bigint;

/** The launch may load the work-item's ID into v0 to v2. */
const WORKITEM_IDS: Registers = 0b111n;
const EVERY: Registers = -1n;

interface Uses {
  readonly reads: Registers;
  readonly writes: Registers;
  /** The registers of `writes` that are wholly overwritten in every active lane. */
  readonly replaces: Registers;
  /** Whether it may read lanes that are not active. */
  readonly selectsLane: boolean;
  readonly widensExec: boolean;
}

interface Past {
  readonly written: Registers;
  readonly masks: Masks;
}

/** A write under EXEC ends the life of `active`, but that of `inactive` only if no lane is off. */
interface Live {
  /** Read later by lanes that are active now. */
  readonly active: Registers;
  /** Read later by lanes that may not be. */
  readonly inactive: Registers;
}

function joinPast(known: Past, arriving: Past): Past {
  const [written, masks] = [known.written | arriving.written, joinMasks(known.masks, arriving.masks)];
  return written === known.written && masks === known.masks ? known : { written, masks };
}

function joinLive(known: Live, arriving: Live): Live {
  const [active, inactive] = [known.active | arriving.active, known.inactive | arriving.inactive];
  return active === known.active && inactive === known.inactive ? known : { active, inactive };
}

class Liveness {
  readonly after = new Map<number, Registers>();
  private readonly uses = new Map<Decoded, Uses>();
  /** What each routine so far needs from its caller, and what it may write. */
  private readonly summaries = new Map<Routine | undefined, { needs: Registers; writes: Registers }>();

  constructor(private readonly flow: ControlFlow) {}

  private usesOf(decoded: Decoded, { machine }: Routine): Uses {
    const known = this.uses.get(decoded);
    if (known) return known;
    let [reads, writes, replaces] = [0n, 0n, 0n];
    for (const access of decoded.accesses) {
      if (!(access & Flag.Vector)) continue;
      const registers = ((1n << BigInt(sizeOf(access))) - 1n) << BigInt(firstOf(access) - Code.Vgpr);
      if (access & Flag.Read) reads |= registers;
      if (access & Flag.Write) writes |= registers;
      if (access & Flag.Write && !(access & (Flag.Kept | Flag.Partial))) replaces |= registers;
    }
    const selectsLane = findAccess(decoded.accesses, Flag.Lane) !== 0;
    const uses = {
      reads,
      writes,
      replaces,
      selectsLane,
      widensExec: writesExec(decoded) && !narrowsExec(decoded, machine),
    };
    this.uses.set(decoded, uses);
    return uses;
  }

  solve(routine: Routine): void {
    const { graph, blocks, start, end, machine } = routine;
    const { instructions, addresses } = this.flow;
    if (blocks.length === 0) return;
    const own = instructions.slice(start, end).map((decoded) => this.usesOf(decoded, routine));
    const named = own.reduce((all, { reads, writes }) => all | reads | writes, 0n);
    // Code that cannot be followed, and an index in M0, may reach any register that the routine names.
    const unknown = { needs: named, writes: named };
    const uses = own.map((each, i): Uses => {
      const { flow, tags } = instructions[start + i].kind;
      if (flow !== 'call' && !tags.has('relative')) return each;
      const { needs, writes } = this.summaries.get(routine.calls.get(start + i)) ?? unknown;
      return { ...each, reads: needs, writes, replaces: 0n };
    });
    const writes = uses.reduce((all, each) => all | each.writes, 0n);

    /** By instruction, what holds after it. */
    const past = new Array<Past>(end - start);
    const forward = (node: number, before: Past): Past => {
      let state = before;
      for (let at = blocks[node].start; at < blocks[node].end; at++) {
        const written = state.written | uses[at - start].writes;
        const masks = stepMasks(state.masks, instructions[at], machine);
        if (written !== state.written || masks !== state.masks) state = { written, masks };
        past[at - start] = state;
      }
      return state;
    };
    const initial = {
      written: this.flow.startAt(routine.entry) === 'kernel' ? WORKITEM_IDS : EVERY,
      masks: ALL_ACTIVE,
    };
    const pasts = solveForward(graph, { initial, transfer: forward, join: joinPast });
    for (const node of graph.reversePostorder) forward(node, pasts[node]);

    const backward = (
      node: number,
      { active, inactive }: Live,
      visit?: (at: number, live: Registers) => void,
    ): Live => {
      const block = blocks[node];
      // The caller may read whatever a function leaves.
      if (block.returns) active |= writes;
      if (block.tail) active |= (this.summaries.get(block.tail) ?? unknown).needs;
      for (let at = block.end - 1; at >= block.start; at--) {
        const { reads, replaces, selectsLane, widensExec } = uses[at - start];
        const { written, masks } = past[at - start];
        visit?.(at, (active | inactive) & written);
        if (widensExec) inactive |= active;
        else if (isAllActive(masks)) inactive &= ~replaces;
        if (selectsLane) inactive |= reads;
        active = (active & ~replaces) | reads;
      }
      return { active, inactive };
    };
    const lives = solveBackward(graph, { initial: { active: 0n, inactive: 0n }, transfer: backward, join: joinLive });
    const record = (at: number, live: Registers) =>
      this.after.set(addresses[at], live | (this.after.get(addresses[at]) ?? 0n));
    for (const node of graph.reversePostorder) {
      const { active, inactive } = backward(node, lives[node], record);
      if (node === graph.entry) this.summaries.set(routine, { needs: active | inactive, writes });
    }
  }
}

/** By address, the registers that are live after each instruction that can be reached. */
export function liveRegisters(flow: ControlFlow, wavefrontSize: 32 | 64): ReadonlyMap<number, Registers> {
  const liveness = new Liveness(flow);
  for (const routine of flow.traceAll(wavefrontSize)) liveness.solve(routine);
  return liveness.after;
}
