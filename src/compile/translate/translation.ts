/** What is shared while one function, with all that is inlined into it, becomes the compiler's SSA form. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { type Func, IrError } from '../../llvm-ir/module.js';
import type { Target } from '../../target/target.js';
import { type Block, Body } from '../ir/body.js';
import { Builder } from '../ir/builder.js';
import { Effect, type Home, type Node, Op, VOID } from '../ir/node.js';
import type { Program } from '../program/program.js';
import type { Custom } from '../select/selector.js';
import type { Settings } from '../settings.js';

/** Where a function starts again for a `musttail` call. It has a phi for each scalar of its arguments. */
export interface Restart {
  readonly func: Func;
  readonly block: Block;
  readonly phis: readonly Node[];
}

export class Translation {
  readonly body = new Body();
  readonly b: Builder;
  readonly target: Target;
  /** It holds the inputs, and so dominates all that is translated. */
  readonly entry: Block;
  /** The hidden arguments that a kernel may read. */
  readonly hiddenInputs = new Set<string>();
  /** The inputs that stay in place for a callee, and so have no node. */
  readonly neededInputs = new Set<string>();
  /** The bytes at the start of the frame that the caller has filled. */
  incomingBytes = 0;
  hasDynamicStack = false;
  /** The functions that are being translated, the innermost last, and how many instructions have been inlined. */
  readonly stack: Func[] = [];
  inlinedSize = 0;
  /** Of the innermost function: the address of its variable arguments, and where its `musttail` calls can jump. */
  variableArguments: readonly Node[] | undefined = undefined;
  restarts: readonly Restart[] = [];
  /** The slot that says how far dynamic allocas have taken the stack. */
  stackTop: Node | undefined = undefined;
  /** By address space, the flat address at which it starts. */
  readonly apertures = new Map<number, Node>();
  private readonly inputs = new Map<string | Home, Node>();

  constructor(
    readonly program: Program,
    readonly func: Func,
    readonly settings: Settings,
    readonly isa: InstructionSet,
  ) {
    this.target = settings.target;
    this.entry = this.body.addBlock();
    this.b = new Builder(this.body, isa, this.body.addBlock(), program.referencesOf(func).size);
    this.entry.connect(this.b.block);
  }

  error(message: string): IrError {
    return new IrError(message, (this.b.origin ?? this.func).position);
  }

  /** Refuses the function unless this place turns out to be dead, as a library's code for other GPUs is. */
  refuseIfReached(message: string): void {
    const error = this.error(message);
    this.custom(VOID, [], {
      effect: Effect.Writes,
      select() {
        throw error;
      },
    });
  }

  custom(size: number, args: Node[], detail: Custom): Node {
    return this.b.node(Op.Custom, size, args, 0, 0, detail);
  }

  atEntry<T>(make: () => T): T {
    const { b } = this;
    const { block } = b;
    b.block = this.entry;
    const made = make();
    b.block = block;
    return made;
  }

  /** A register that the function starts with. */
  input(name: string | Home, size = 1, isVector = false): Node {
    const input =
      this.inputs.get(name) ?? this.atEntry(() => this.b.node(Op.Input, size, [], Number(isVector), 0, name));
    this.inputs.set(name, input);
    return input;
  }

  /** Ends the present block, and goes on in `next`. */
  jump(next: Block): void {
    this.b.block.connect(next);
    this.b.block = next;
  }

  /** Ends the present block. */
  branch(condition: Node, ifTrue: Block, ifFalse: Block): void {
    const { block } = this.b;
    block.condition = condition;
    block.connect(ifTrue);
    block.connect(ifFalse);
  }

  /** Gives what `make` does where the condition holds, and `otherwise` elsewhere. */
  when(condition: Node, make: () => readonly Node[], otherwise: readonly Node[] = []): Node[] {
    const { b, body } = this;
    const [inside, after] = [body.addBlock(), body.addBlock()];
    this.branch(condition, inside, after);
    b.block = inside;
    const values = make();
    this.jump(after);
    return otherwise.map((other, i) => body.addPhi(after, other.size, [other, values[i]]));
  }

  /** Gives what the first does where the condition holds, and what the second does elsewhere. */
  either(condition: Node, ...ways: [() => readonly Node[], () => readonly Node[]]): Node[] {
    const { b, body } = this;
    const [first, second, after] = [body.addBlock(), body.addBlock(), body.addBlock()];
    this.branch(condition, first, second);
    const [ifTrue, ifFalse] = [first, second].map((block, i) => {
      b.block = block;
      const values = ways[i]();
      this.jump(after);
      return values;
    });
    return ifTrue.map((value, i) => body.addPhi(after, value.size, [value, ifFalse[i]]));
  }

  /** A loop that runs at least once. `turn` gives whether to go on, and the next values. Gives the last ones. */
  repeat(initial: readonly Node[], turn: (values: Node[]) => { again: Node; next: readonly Node[] }): readonly Node[] {
    const { b, body } = this;
    const [header, after] = [body.addBlock(), body.addBlock()];
    this.jump(header);
    const phis = initial.map((value) => body.addPhi(header, value.size, [value]));
    const { again, next } = turn(phis);
    for (const [i, phi] of phis.entries()) phi.args.push(next[i]);
    this.branch(again, header, after);
    b.block = after;
    return next;
  }
}
