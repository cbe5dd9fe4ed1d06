/** Numbers the statements of a run, and puts planned guards before them. */
import type { Instruction } from '../../isa/instruction.js';
import type { Assembler } from '../assembler.js';
import type { Extension } from '../extension.js';
import type { Section } from '../layout/section.js';
import type { Location } from '../parse/source.js';

/** By the number of the statement that they go before. */
export type GuardPlan = ReadonlyMap<number, readonly Instruction[]>;

interface Position {
  readonly fragment: number;
  readonly offset: number;
}

/** An instruction or a directive. */
export interface Statement {
  readonly section: Section;
  /** Where its guards start, and where it does itself. */
  readonly start: Position;
  readonly own: Position;
  readonly location: Location;
  /** A directive has written it, so its location is that directive's. */
  readonly isGenerated: boolean;
  readonly isInstruction: boolean;
}

/** The statements of a kernel with `.auto_waits`, from its first instruction up to `.end_kernel`. */
export interface AutoKernel {
  readonly first: number;
  readonly last: number;
  readonly wavefrontSize: 32 | 64;
}

export class Statements implements Extension {
  readonly directives = {};
  readonly all: Statement[] = [];
  readonly autoKernels: AutoKernel[] = [];
  private isGuarding = false;

  constructor(
    private readonly assembler: Assembler,
    private readonly plan: GuardPlan,
  ) {}

  get sections(): readonly Section[] {
    return this.assembler.object.sections;
  }

  /** At its `.end_kernel`. */
  endAutoKernel(first: number, wavefrontSize: 32 | 64): void {
    this.autoKernels.push({ first, last: this.all.length - 1, wavefrontSize });
  }

  instruction(): void {
    if (!this.isGuarding) this.record(true);
  }

  directive(): void {
    this.record(false);
  }

  private record(isInstruction: boolean): void {
    const { assembler } = this;
    const { section } = assembler.object;
    const { source, statementStart } = assembler.input;
    const here = () => ({ fragment: section.fragments.length - 1, offset: section.data.length });
    const start = here();
    const guards = this.plan.get(this.all.length);
    if (guards) {
      this.isGuarding = true;
      try {
        assembler.insertInstructions(guards);
      } finally {
        this.isGuarding = false;
      }
    }
    const location = source.locate(statementStart);
    this.all.push({
      section,
      start,
      own: guards ? here() : start,
      location,
      isGenerated: source.kind === 'generated',
      isInstruction,
    });
  }
}
