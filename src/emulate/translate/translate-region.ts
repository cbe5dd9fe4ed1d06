/**
 * Translates blocks into one function. A wave must be able to resume at any block, and its registers are in memory, so
 * there is nothing for structured loops to gain: a branch forward is direct, and one backward goes through a table.
 */
import { hex } from '../../core/text/text.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { unitOf } from '../../isa/roles.js';
import { ModeBit } from '../../semantics/float/mode.js';
import { word } from '../../semantics/lanes/word.js';
import type { Expr } from '../../wasm/expression.js';
import type { Label } from '../../wasm/function-writer.js';
import { i32, i64 } from '../../wasm/instructions.js';
import type { Linker } from '../../wasm/linker.js';
import { IMAGE_BASE } from '../state/address-space.js';
import { Field } from '../state/layout.js';
import { type CodeLayout, Fault, unsupported } from '../state/plan.js';
import { allocate } from './allocation.js';
import { PointMap, type Step } from './blocks.js';
import { TERMINATORS, type Ways } from './instructions/control.js';
import { modeAfter } from './modes.js';
import { type Exit, ExitKind, type Point, type Region, type Running } from './region.js';
import { findTranslator, leftOutAs } from './support.js';
import { type Placed, type Style, Translation } from './translation.js';

class RegionWriter {
  readonly translation: Translation;
  readonly exits: Exit[] = [];
  private readonly numbers = new PointMap<number>();
  private readonly labels: Label[] = [];
  private dispatch: Label = 0;
  private current = 0;

  constructor(
    isa: InstructionSet,
    private readonly layout: CodeLayout,
    private readonly blocks: readonly Step[][],
    style: Style,
  ) {
    this.translation = new Translation(isa, layout, style);
    for (const [number, [first]] of blocks.entries()) this.numbers.set(first, number);
  }

  write(): void {
    const { writer } = this.translation;
    writer.loop((dispatch) => {
      this.dispatch = dispatch;
      for (let number = this.blocks.length - 1; number >= 0; number--) this.labels[number] = writer.openBlock();
      writer.branchTable(writer.params[1], this.labels);
      for (const [number, block] of this.blocks.entries()) {
        writer.end();
        this.current = number;
        this.block(block);
      }
    });
    writer.unreachable();
  }

  private block(steps: readonly Step[]): void {
    const { translation } = this;
    const { writer, state } = translation;
    writer.run(i32.store(state, Field.Fuel, i32.sub(i32.load(state, Field.Fuel), steps.length)));
    for (const [i, step] of steps.entries()) {
      try {
        const instruction = this.instruction(step);
        if (i === steps.length - 1) this.finish(step, instruction);
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        translation.fail(step, error);
        return;
      }
    }
  }

  private instruction({ decoded, pc, end, mode }: Step): Placed {
    if (!decoded) throw this.noInstruction(pc);
    const { translation } = this;
    const { definition } = decoded;
    const translate = findTranslator(definition);
    if (!translate) throw unsupported(`the instructions for ${leftOutAs(definition) ?? definition.op}`);
    const { op, defs, uses, modifiers, dual } = allocate(decoded.instruction, mode, translation.isa, this.layout);
    const placed = { op, defs, uses, modifiers, dual, definition, pc, end, mode };
    const unit = unitOf(definition);
    const isSkipped =
      (mode >> ModeBit.SkipVectors) & 1 && !translation.isa.has('wave32') && unit !== 'salu' && unit !== 'smem';
    if (!isSkipped) translate(translation, placed);
    return placed;
  }

  private noInstruction(pc: number): Fault {
    const isCode = this.layout.executable.some(([start, end]) => pc >= start && pc < end);
    return new Fault({
      rule: 'illegal-instruction',
      message: isCode ? `these bytes are no instruction of ${this.layout.processor}` : 'the wave ran out of the code',
      fix: 'end every path with s_endpgm, and check where each jump goes',
    });
  }

  private finish(step: Step, instruction: Placed): void {
    const { translation } = this;
    const { next, target, end, mode } = step;
    translation.loop.flush();
    const jumpTo = (address: Expr, newMode = word(mode)) => {
      translation.setBase(address);
      translation.store([Field.Mode, [newMode]]);
      this.leave(ExitKind.Computed, step, step);
    };
    const ways: Ways = {
      jump: () => this.go(target ?? step, step, true),
      branch: (condition) => {
        translation.writer.if(condition, () => this.go(target ?? step, step, false));
        this.go({ pc: end, mode }, step, true);
      },
      jumpTo,
      leave: (kind, barrier) => this.leave(kind, { pc: end, mode }, step, barrier),
    };
    const terminator = TERMINATORS[instruction.op];
    if (terminator) terminator.translate(ways, translation, instruction);
    else if (next) this.go(next, step, true);
    else
      jumpTo(
        i64.const(IMAGE_BASE + end),
        modeAfter(instruction, mode, (source) => translation.scalarWords(source, 1)[0]),
      );
  }

  private go(to: Point, from: Step, mayFallThrough: boolean): void {
    const { writer, state } = this.translation;
    const number = this.translation.stops === 'none' ? this.numbers.get(to) : undefined;
    if (number === undefined) this.leave(ExitKind.Continue, to, from);
    else if (number <= this.current) {
      // Any loop has such a branch, so no wave keeps its thread for long.
      writer.if(i32.le_s(i32.load(state, Field.Fuel), 0), () => this.leave(ExitKind.Yield, to, from));
      writer.set(writer.params[1], number);
      writer.branch(this.dispatch);
    } else if (number > this.current + 1 || !mayFallThrough) writer.branch(this.labels[number]);
  }

  private leave(
    kind: ExitKind,
    { pc, mode }: Point,
    from: Step,
    { barrier, signals } = { barrier: 0, signals: false },
  ): void {
    this.translation.writer.return(this.exits.length);
    this.exits.push({ kind, pc, mode, from: from.pc, barrier, signals, entry: undefined });
  }
}

export function translateRegion(
  isa: InstructionSet,
  layout: CodeLayout,
  blocks: readonly Step[][],
  style: Style,
  linker: Linker<Running>,
): Region {
  const region = new RegionWriter(isa, layout, blocks, style);
  region.write();
  const { writer, services } = region.translation;
  return {
    run: linker.compile(writer, `code at ${hex(blocks[0][0].pc)}`),
    size: writer.code.length,
    exits: region.exits,
    services,
    onRun: undefined,
  };
}
