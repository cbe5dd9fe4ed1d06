/** Removes the instructions whose results nothing uses, such as those that a later one took in. */
import { type Inst, isVirtual, type MachineFunction, Mark } from './code.js';

export function removeDeadInstructions({ blocks, wordCount }: MachineFunction): void {
  const uses = new Int32Array(wordCount);
  const count = ({ uses: operands }: Inst, by: number) => {
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      if (operand.kind === 'register') for (let word = 0; word < operand.size; word++) uses[operand.index + word] += by;
    }
  };
  const isUsed = ({ defs }: Inst): boolean => {
    for (let i = 0; i < defs.length; i++) {
      const def = defs[i];
      if (!isVirtual(def)) {
        // A carry that nothing reads goes to VCC or to null.
        if (i === 0) return true;
      } else for (let word = 0; word < def.size; word++) if (uses[def.index + word] > 0) return true;
    }
    return false;
  };
  for (const { insts } of blocks) for (let i = 0; i < insts.length; i++) count(insts[i], 1);
  for (let index = blocks.length - 1; index >= 0; index--) {
    const { insts } = blocks[index];
    // Those that stay gather at the end.
    let first = insts.length;
    let isSccLive = false;
    for (let i = insts.length - 1; i >= 0; i--) {
      const inst = insts[i];
      const { isPure, writesScc, readsScc } = inst.operation;
      if (isPure && !(inst.marks & Mark.Kept) && !(writesScc && isSccLive) && !isUsed(inst)) count(inst, -1);
      else {
        isSccLive = readsScc || (isSccLive && !writesScc);
        insts[--first] = inst;
      }
    }
    if (first > 0) insts.splice(0, first);
  }
}
