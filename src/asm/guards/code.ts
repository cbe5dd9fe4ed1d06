/** An assembled object's code beside its statements: where guards must go, and whether they do harm there. */
import { ElfFile } from '../../elf/file.js';
import type { Instruction } from '../../isa/instruction.js';
import { immediateOf } from '../../isa/summary/summary.js';
import { AddressEvaluator, takesCarry } from '../../program/addresses.js';
import { ControlFlow } from '../../program/flow/control-flow.js';
import { findGuards, type GuardOptions } from '../../program/flow/guards.js';
import type { Routine } from '../../program/flow/routine.js';
import { Image, lastAtOrBefore } from '../../program/image.js';
import { findKernels } from '../../program/kernels.js';
import type { Section } from '../layout/section.js';
import { StatementError } from '../parse/reporter.js';
import type { Statement, Statements } from './statements.js';

const CLAUSE_LENGTH = 0x3f;

/** What an instruction makes of the program counter. */
interface Reference {
  readonly at: number;
  readonly value: number;
  /** A `gap` is the distance from a literal that the linker fills in to the program counter that is added to it. */
  readonly kind: 'branch' | 'address' | 'gap';
}

/** Its methods throw a `StatementError` where no guard can go. */
export class AssembledCode {
  readonly flow: ControlFlow;
  readonly routines: readonly Routine[];
  private readonly bases = new Map<Section, number>();
  /** The last statement that starts at each address is the one that has the bytes. */
  private readonly owners = new Map<number, number>();
  private readonly starts: readonly number[];

  /** `wavefrontSize` is that of code with no kernel to say it. */
  constructor(
    object: Uint8Array,
    readonly statements: Statements,
    wavefrontSize?: 32 | 64,
  ) {
    const image = new Image(new ElfFile('', object));
    const named = new Map<string, number[]>();
    for (const { section, start } of image.regions)
      named.set(section.name, [...(named.get(section.name) ?? []), start]);
    for (const section of statements.sections) this.bases.set(section, named.get(section.name)?.shift() ?? Number.NaN);
    for (const [number, statement] of statements.all.entries()) this.owners.set(this.startOf(statement), number);
    this.owners.delete(Number.NaN);
    this.starts = [...this.owners.keys()].sort((a, b) => a - b);
    this.flow = new ControlFlow(image, findKernels(image));
    for (const kernel of statements.autoKernels)
      this.flow.trace(this.startOf(statements.all[kernel.first]), kernel.wavefrontSize);
    this.routines = this.flow.traceAll(wavefrontSize ?? statements.autoKernels[0]?.wavefrontSize);
  }

  /** With its guards. */
  startOf({ section, start }: Statement): number {
    return (this.bases.get(section) ?? Number.NaN) + section.addressOf(start);
  }

  addressOf({ section, own }: Statement): number {
    return (this.bases.get(section) ?? Number.NaN) + section.addressOf(own);
  }

  /** The number of the statement that made the bytes at an address, or the guards there. */
  statementAt(address: number): number {
    return this.owners.get(lastAtOrBefore(this.starts, address, (start) => start) ?? Number.NaN) ?? -1;
  }

  fail(address: number, message: string): never {
    throw new StatementError(message, this.statements.all[this.statementAt(address)].location);
  }

  /** Adds what a routine lacks to `plan`, by statement. Code that two routines share gets the guards of the first. */
  planGuards(routine: Routine, options: GuardOptions, plan: Map<number, readonly Instruction[]>): void {
    for (const [index, guards] of findGuards(this.flow, routine, options)) {
      const address = this.flow.addresses[this.outsideClause(routine, index)];
      const number = this.statementAt(address);
      if (address > this.addressOf(this.statements.all[number])) {
        this.fail(address, 'a wait or a guard must go between the instructions that this statement makes');
      }
      if (!plan.has(number)) plan.set(number, guards);
    }
  }

  /** Fails if the guards that `later` has added have changed where a branch goes, or an address that is computed. */
  compareWith(later: AssembledCode): void {
    const [before, after] = [this.statements.all, later.statements.all];
    const astray = before.findIndex(({ location }, i) => location.offset !== after[i]?.location.offset);
    if (astray >= 0 && before.length !== after.length) {
      const message = 'what is assembled from here on depends on the size of the code, which waits and guards change';
      throw new StatementError(message, before[astray].location);
    }
    const moved = (address: number, from: (statement: Statement) => number, to: (statement: Statement) => number) => {
      const number = this.statementAt(address);
      return number < 0 ? Number.NaN : address - from(before[number]) + to(after[number]);
    };
    const values = new Map(later.references().map(({ at, value }) => [at, value]));
    for (const { at, value, kind } of this.references()) {
      const now = values.get(
        moved(
          at,
          (each) => this.addressOf(each),
          (each) => later.addressOf(each),
        ),
      );
      const wanted =
        kind === 'gap'
          ? value
          : moved(
              value,
              (each) => this.startOf(each),
              (each) => later.startOf(each),
            );
      if (now === wanted || Number.isNaN(wanted) || (kind !== 'gap' && this.isSamePlace(later, value, now))) continue;
      this.fail(
        at,
        kind === 'branch'
          ? 'this branch goes by a distance that waits and guards would change: use a label'
          : 'waits and guards would change the address that this computes: write those near it by hand, and count their bytes in its offset',
      );
    }
  }

  /** A label before an alignment that had no bytes stays before it when it gets some. */
  private isSamePlace(later: AssembledCode, was: number, now: number | undefined): boolean {
    const [before, after] = [this.statements.all, later.statements.all];
    for (let number = this.statementAt(was); number >= 0 && this.startOf(before[number]) === was; number--) {
      if (later.startOf(after[number]) === now) return true;
    }
    return false;
  }

  /** No wait may stand in a clause, so that of its first instruction goes before the `s_clause`. */
  private outsideClause(routine: Routine, index: number): number {
    const { instructions, addresses } = this.flow;
    for (let at = index - 1; at >= Math.max(routine.start, index - 1 - CLAUSE_LENGTH); at--) {
      if (instructions[at].kind.definition.op !== 's_clause') continue;
      if (at === index - 1) return at;
      if (index - at - 1 > (immediateOf(instructions[at]) & CLAUSE_LENGTH)) break;
      this.fail(
        addresses[index],
        'a wait or a guard must go before this, but none may stand in a clause: end the clause earlier',
      );
    }
    return index;
  }

  private references(): Reference[] {
    const { instructions, addresses, image } = this.flow;
    const found: Reference[] = [];
    for (const { machine, blocks } of this.routines) {
      const evaluator = new AddressEvaluator(machine, image);
      for (const { start, end } of blocks) {
        evaluator.restore([]);
        for (let index = start; index < end; index++) {
          const [next, at] = [instructions[index], addresses[index]];
          const { flow, tags } = next.kind;
          if (flow !== 'next' && flow !== 'end')
            found.push({ at, value: evaluator.destination(next, at), kind: 'branch' });
          const isSum = (tags.has('add') || tags.has('subtract')) && flow === 'next' && !takesCarry(next.kind);
          const counter = isSum
            ? [0, 1].map((i) => evaluator.source(next, at, i)).find((term) => term?.isAddress)
            : undefined;
          const made = evaluator.step(next, at);
          if (counter && made) found.push({ at, value: made.value, kind: 'address' });
          else if (counter && image.distances.has(at + 4)) found.push({ at, value: at - counter.value, kind: 'gap' });
        }
      }
    }
    return found.filter(({ value }) => !Number.isNaN(value));
  }
}
