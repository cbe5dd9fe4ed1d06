/** Copies between real registers, as instructions. */
import { CONSTANT_TYPES } from '../../codec/constants.js';
import { type Instruction, instruction, type Op, type Operand, type Register } from '../../isa/instruction.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { isIn, NO_MODIFIERS, part, wordOf } from '../machine/code.js';
import { isInline } from '../select/emit/legalize.js';

const isVector = ({ file }: Register): boolean => file === 'v' || file === 'a';

const move = (op: Op, to: Register, from: Operand): Instruction => instruction(op, [to], [from], NO_MODIFIERS);

/** The two words as one source, if an instruction can take them so. */
function pairOf(low: Operand, high: Operand, isa: InstructionSet): Operand | undefined {
  if (low.kind === 'register' && high.kind === 'register') {
    const follows = low.file === high.file && high.index === low.index + 1 && low.index % 2 === 0;
    return follows ? part(low, 0, 2) : undefined;
  }
  if (low.kind !== 'constant' || high.kind !== 'constant') return undefined;
  const both = { kind: 'constant', value: low.value, high: high.value } as const;
  return isInline(both, { type: CONSTANT_TYPES.i64 }, isa) ? both : undefined;
}

/** It holds each word back, since the next may make a pair with it. */
export class CopyWriter {
  private held: { to: Register; from: Operand } | undefined = undefined;

  constructor(
    private readonly isa: InstructionSet,
    private readonly relay: Register | undefined,
    private readonly add: (made: Instruction) => void,
  ) {}

  copy(to: Register, from: Operand): void {
    const isSameFile = from.kind === 'register' && from.file === to.file;
    if (isSameFile && from.index === to.index) return;
    const goesDown = isSameFile && from.index < to.index && to.index < from.index + to.size;
    for (let i = 0; i < to.size; i++) {
      const at = goesDown ? to.size - 1 - i : i;
      this.word(part(to, at), wordOf(from, at));
    }
  }

  flush(): void {
    if (!this.held) return;
    const { to, from } = this.held;
    this.held = undefined;
    if (!isVector(to)) this.add(move(isIn('v', from) ? 'v_readfirstlane_b32' : 's_mov_b32', to, from));
    else if (to.file === 'v') this.add(move(isIn('a', from) ? 'v_accvgpr_read_b32' : 'v_mov_b32', to, from));
    else if (!isIn('a', from)) this.add(move('v_accvgpr_write_b32', to, from));
    else if (!this.relay) this.add(move('v_accvgpr_mov_b32', to, from));
    else {
      this.add(move('v_accvgpr_read_b32', this.relay, from));
      this.add(move('v_accvgpr_write_b32', to, this.relay));
    }
  }

  private word(to: Register, from: Operand): void {
    const { held, isa } = this;
    const both = held && pairOf(held.to, to, isa);
    const source = both && held && pairOf(held.from, from, isa);
    const isScalar = !isVector(to) && !isIn('v', from);
    if (source && (isScalar || (to.file === 'v' && !isIn('a', from) && isa.findOp('v_mov_b64')))) {
      this.held = undefined;
      this.add(move(isScalar ? 's_mov_b64' : 'v_mov_b64', both as Register, source));
      return;
    }
    this.flush();
    this.held = { to, from };
  }
}
