/**
 * The starts and ends of blocks: masks, branches and phis. A phi has a variable that each predecessor writes before it
 * branches, so no edge needs a block of its own.
 */
import { mapShort } from '../../core/collections/lists.js';
import { constant, type Op as IsaOp, type Register } from '../../isa/instruction.js';
import { type MaskPlan, MaskSource, planMasks } from '../analyze/masks.js';
import { branchDiverges, type WaveFlow } from '../analyze/wave-flow.js';
import type { Block } from '../ir/body.js';
import { BOOL, type Node, Op } from '../ir/node.js';
import { type Inst, isIn, isVirtual, type MachineBlock, part } from '../machine/code.js';
import { COPY, DRAIN, UNDEFINE } from '../machine/operations.js';
import { activeLanes, mergeLanes, putInScc } from './conditions.js';
import { type Selector, ZERO } from './selector.js';

/** Fewer instructions than this are quicker to run with no lanes than to branch over. */
const WORTH_SKIPPING = 6;

const SCALAR_LOADS = ['scalar'] as const;

/** Of a block's instructions, the last of which is its branch. */
function isShortAndHarmless(insts: readonly Inst[]): boolean {
  for (let i = 0, count = 0; i < insts.length - 1; i++) {
    const { operation } = insts[i];
    if (operation === COPY || operation === UNDEFINE) continue;
    const { isPure, unit } = operation;
    if (++count >= WORTH_SKIPPING || !isPure || unit === 'mfma' || unit === 'wmma') return false;
  }
  return true;
}

export class Control {
  private readonly plans: MaskPlan[];
  /** By block: where the wave enters it, and where it goes on if there are lanes. Often these are one. */
  private readonly heads: MachineBlock[] = [];
  private readonly bodies: MachineBlock[] = [];
  private readonly tails: Inst[][] = [];
  /** By block, those whose anchor it is and at which lanes may wait. */
  private readonly anchored: Block[][];
  private readonly savedMasks = new Map<Block, Register>();
  private readonly variables = new Map<Node | Block, Register>();
  /** The blocks that set a scalar for all lanes, and so must not run with none. */
  private readonly needLanes = new Set<Block>();

  constructor(
    private readonly s: Selector,
    private readonly flow: WaveFlow,
  ) {
    const { blocks } = s.body;
    this.plans = planMasks(s.body, flow);
    this.anchored = mapShort(blocks, () => []);
    for (const block of blocks) {
      const { anchor, mayBeEmpty } = this.plans[block.index];
      const depth = block.loop?.depth ?? 0;
      const head = s.func.addBlock(depth);
      const body = mayBeEmpty && flow.skipTarget(block) ? s.func.addBlock(depth) : head;
      this.heads.push(head);
      this.bodies.push(body);
      s.lists.push(body.insts);
      if (anchor && flow.isAwaited[block.index]) this.anchored[anchor.index].push(block);
    }
  }

  begin(block: Block): void {
    const { s, flow } = this;
    const head = this.heads[block.index];
    const body = this.bodies[block.index];
    s.block = block;
    s.list = head.insts;
    s.inScc = undefined;
    for (const { index } of block.predecessors) head.lanePredecessors.push(this.bodies[index]);
    body.waiting = mapShort(flow.waiting[block.index], (index) => this.heads[index]);
    const justEnds = s.func.settings.isKernel && block.nodes[0]?.op === Op.Return;
    if (!justEnds) this.setMask(block);
    if (body !== head) {
      this.branch('s_cbranch_execz', head, flow.skipTarget(block) as Block);
      body.wavePredecessors.push(head);
      body.lanePredecessors.push(head);
    }
    s.list = body.insts;
    for (const phi of block.phis) s.copy(s.result(phi), this.variableOf(phi));
  }

  end(block: Block): void {
    const { s } = this;
    const { successors, condition, index } = block;
    this.tails[index] = s.list = [];
    if (successors.length === 0) return;
    const next = this.flow.next[index];
    const diverges = branchDiverges(block);
    // A later wait would run in every turn of the loop, or in each block that lanes may skip, and would wait for LDS too.
    if (diverges || successors[0].loop?.preheader === block) s.push(DRAIN, [], []).drains = SCALAR_LOADS;
    this.prepareAnchored(block);
    for (let i = 0; i < successors.length; i++) this.addLanes(block, successors[i]);
    for (let i = 0; i < successors.length; i++) this.passPhis(block, successors[i], true);
    const decides = condition && !diverges && next[0] !== next[1];
    if (decides) putInScc(s, condition);
    for (let i = 0; i < successors.length; i++) this.passPhis(block, successors[i], false);

    const goesOn = diverges
      ? successors.findIndex((each, i) => each === next[i] && this.plans[each.index].source === MaskSource.Inherited)
      : -1;
    // A latch turns back while it has lanes, whatever else could follow it.
    const turnsBack = diverges ? successors.findIndex((each) => each.index <= index) : -1;
    this.narrow(block, turnsBack < 0 ? goesOn : turnsBack);
    const from = this.bodies[index];
    if (turnsBack >= 0) this.branch('s_cbranch_execnz', from, next[turnsBack]);
    else if (decides) this.branch('s_cbranch_scc1', from, next[0]);
    this.branch('s_branch', from, next[turnsBack === 1 ? 0 : successors.length - 1]);
  }

  /** Until now, more could be added to the end of a preheader. */
  finish(): void {
    const { bodies, tails } = this;
    for (let at = 0; at < bodies.length; at++)
      for (let i = 0; i < tails[at].length; i++) bodies[at].insts.push(tails[at][i]);
  }

  /** Lets the wave run through the short blocks that do nothing when they have no lanes. */
  removeSkips(): void {
    for (const block of this.s.body.blocks) {
      const head = this.heads[block.index];
      const { insts } = this.bodies[block.index];
      if (head.insts === insts || this.needLanes.has(block) || block.successors.length !== 1) continue;
      if (!isShortAndHarmless(insts)) continue;
      const writesAllLanes = insts.some(
        ({ marks, defs }) => marks !== 0 || defs.some((def) => !isVirtual(def) && isIn('s', def)),
      );
      if (!writesAllLanes && insts.at(-1)?.target === head.insts.at(-1)?.target) head.insts.pop();
    }
  }

  private variableOf(owner: Node | Block): Register {
    const { s } = this;
    let variable = this.variables.get(owner);
    if (!variable) {
      variable =
        'op' in owner && owner.size !== BOOL ? s.variable(owner.file, owner.size) : s.variable('s', s.func.maskSize);
      this.variables.set(owner, variable);
    }
    return variable;
  }

  private setMask(block: Block): void {
    const { s } = this;
    const { source, anchor } = this.plans[block.index];
    if (source === MaskSource.Inherited || !anchor) return;
    if (source === MaskSource.Accumulated) {
      s.copy(s.exec, this.variableOf(block));
      return;
    }
    const saved = this.savedMasks.get(anchor) as Register;
    if (source === MaskSource.Restored || !anchor.condition) s.copy(s.exec, saved);
    else s.combine(anchor.successors[0] === block ? 's_and' : 's_and_not1', saved, s.operand(anchor.condition), s.exec);
  }

  /** The wave may reach these blocks without passing any predecessor, so their scalars get a start here. */
  private prepareAnchored(anchor: Block): void {
    const { s } = this;
    for (const block of this.anchored[anchor.index]) {
      if (this.plans[block.index].source !== MaskSource.Accumulated) {
        if (!this.savedMasks.has(anchor)) this.savedMasks.set(anchor, s.temp('s', s.func.maskSize));
      } else if (!anchor.successors.includes(block)) s.copy(this.variableOf(block), ZERO);
      if (anchor.successors.includes(block)) continue;
      for (const phi of block.phis) if (phi.file === 's') s.push(UNDEFINE, [this.variableOf(phi)], []);
    }
  }

  private addLanes(block: Block, successor: Block): void {
    const { s } = this;
    const { source, anchor } = this.plans[successor.index];
    if (source !== MaskSource.Accumulated) return;
    const variable = this.variableOf(successor);
    const lanes = block.condition ? activeLanes(s, block.condition, block.successors[0] === successor) : s.exec;
    if (anchor === block) s.copy(variable, lanes);
    else s.combine('s_or', variable, lanes, variable);
  }

  /** Merging a mask changes SCC, so that is done before the condition is put there, and copying after. */
  private passPhis(block: Block, successor: Block, merges: boolean): void {
    const { s } = this;
    if (successor.phis.length === 0) return;
    const at = successor.predecessors.indexOf(block);
    const keepsOthers = this.flow.isJoin[successor.index] === 1 && this.plans[successor.index].anchor !== block;
    for (const phi of successor.phis) {
      if (merges !== (phi.size === BOOL && keepsOthers)) continue;
      const variable = this.variableOf(phi);
      const value = phi.args[at];
      if (merges) mergeLanes(s, variable, value);
      else if (value.op === Op.Undef) s.push(UNDEFINE, [variable], []);
      else if (value.op !== Op.Tuple) s.copy(variable, s.operand(value));
      else for (let i = 0; i < value.size; i++) s.copy(part(variable, i), s.word(value, i));
      if (!merges && phi.file === 's') this.needLanes.add(block);
    }
  }

  /** Saves the mask if a later block needs it, and leaves the lanes that go to one successor, if `edge` names one. */
  private narrow(block: Block, edge: number): void {
    const { s } = this;
    const saved = this.savedMasks.get(block);
    const both = s.maskOp(edge === 0 ? 's_and_saveexec' : 's_and_not0_saveexec');
    if (edge >= 0 && saved && s.has(both)) {
      s.emit(both, [saved], [s.operand(block.condition as Node)]);
      return;
    }
    if (saved) s.copy(saved, s.exec);
    if (edge >= 0) s.combine(edge === 0 ? 's_and' : 's_and_not1', s.exec, s.operand(block.condition as Node), s.exec);
  }

  private branch(op: IsaOp, from: MachineBlock, to: Block): void {
    const { s } = this;
    const target = this.heads[to.index];
    s.push(s.operation(op), [], [constant(0)]).target = target;
    target.wavePredecessors.push(from);
  }
}
