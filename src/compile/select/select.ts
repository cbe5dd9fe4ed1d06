/** Chooses instructions for a body that has been made ready for them. The body is left as it is. */
import type { Register } from '../../isa/instruction.js';
import type { Preloads } from '../../object/abi/preloads.js';
import type { WaveFlow } from '../analyze/wave-flow.js';
import type { Body } from '../ir/body.js';
import { BOOL, type Node, Op } from '../ir/node.js';
import { type MachineFunction, part, wordOf } from '../machine/code.js';
import { removeDeadInstructions } from '../machine/dead-code.js';
import { selectAddress, selectCall } from './calls.js';
import { activeLanes, selectChoice, selectComparison, selectKeptCondition, selectMaskLogic } from './conditions.js';
import { Control } from './control.js';
import { Entry } from './entry.js';
import { selectFloat } from './floats.js';
import { selectInstruction } from './instructions.js';
import { selectHalves, selectInteger } from './integers.js';
import { selectAccess } from './memory.js';
import { type Custom, Selector } from './selector.js';

export interface SelectOptions {
  /** What a kernel must have the hardware fill. */
  readonly inputs: ReadonlySet<string>;
  readonly hasScratch: boolean;
  /** Registers are short, so constants are made again where they are needed. */
  readonly savesRegisters: boolean;
}

function selectPart(s: Selector, node: Node): void {
  const whole = s.operand(node.args[0]);
  s.define(node, whole.kind === 'register' ? part(whole, node.imm, node.size) : wordOf(whole, node.imm));
}

function selectCopy(s: Selector, node: Node): void {
  const [arg] = node.args;
  if (node.size === BOOL) selectKeptCondition(s, node);
  else if (arg.op === Op.Tuple) s.define(node, s.gather(node.file, s.words(arg)));
  else s.copy(s.result(node), s.operand(arg));
}

const SELECTORS: Partial<Record<Op, (s: Selector, node: Node) => void>> = {
  [Op.Address]: selectAddress,
  [Op.Tuple]: (s, node) => s.define(node, s.gather(node.file, s.words(node))),
  [Op.Extract]: selectPart,
  [Op.Halves]: selectHalves,
  [Op.ICmp]: selectComparison,
  [Op.FCmp]: selectComparison,
  [Op.Select]: selectChoice,
  [Op.PreferScalar]: selectCopy,
  [Op.Opaque]: selectCopy,
  [Op.FlagOf]: (s, node) => s.define(node, s.flags.get(node.args[0]) as Register),
  [Op.FromMask]: (s, node) => s.define(node, s.operandIn('s', node.args[0])),
  [Op.Ballot]: (s, node) => s.copy(s.result(node), activeLanes(s, node.args[0])),
  [Op.Machine]: selectInstruction,
  [Op.Load]: selectAccess,
  [Op.Store]: selectAccess,
  [Op.Atomic]: selectAccess,
  [Op.Call]: selectCall,
  [Op.Custom]: (s, node) => (node.detail as Custom).select(s, node),
};

function selectNode(s: Selector, node: Node): void {
  const { op } = node;
  if (op >= Op.Add && op <= Op.MulWide) (node.size === BOOL ? selectMaskLogic : selectInteger)(s, node);
  else if (op >= Op.FAdd && op <= Op.FAbs) selectFloat(s, node);
  else {
    const selector = SELECTORS[op];
    if (!selector) throw new Error(`no instruction is known for ${Op[op]}`);
    selector(s, node);
  }
}

/** Gives what a kernel has preloaded. */
export function select(
  func: MachineFunction,
  body: Body,
  flow: WaveFlow,
  options: SelectOptions,
): Preloads | undefined {
  const s = new Selector(func, body, options.savesRegisters);
  const control = new Control(s, flow);
  const entry = new Entry(s);
  for (const block of body.blocks) {
    control.begin(block);
    if (block.index === 0) entry.begin(options.inputs, options.hasScratch);
    const { nodes } = block;
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      s.origin = node.origin;
      if (node.op === Op.Return) entry.end(node);
      else if (node.op !== Op.Input) selectNode(s, node);
    }
    s.origin = block.origin ?? s.origin;
    control.end(block);
  }
  control.finish();
  removeDeadInstructions(func);
  control.removeSkips();
  return entry.preloads;
}
