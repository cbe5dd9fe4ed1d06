/** Two instructions with fewer wait states between them than the hardware needs, on any path. */
import { type Access, common, overlaps, Role, rangeOf } from '../access.js';
import { plural, type Report } from '../findings.js';
import type { Instructions } from '../instructions.js';
import { Flow, type Operation, perOperation } from '../operations.js';
import { type Program, registerName } from '../program.js';
import type { Block, Routine } from '../routine.js';
import { type HazardRule, hazardRules, type Pair } from './hazard-rules.js';
import { checkClauses } from './xnack-clause.js';

/** How far a search goes where only vector instructions count. */
const LONGEST_SEARCH = 32;

/** What an operation means to the rules. */
interface Part {
  /** The rules that it is the first instruction of, with the wait states that each asks after it. */
  readonly opens: readonly Opening[];
  /** For each rule, whether it can be the second. */
  readonly closes: Uint8Array;
  /** For each rule, whether it ends the hazard. */
  readonly ends: Uint8Array;
  readonly isVectorAlu: boolean;
  readonly isScalarAlu: boolean;
}

interface Opening {
  readonly rule: HazardRule;
  readonly number: number;
  readonly waitStates: number;
}

/** The worst hazard that an instruction is the second of. */
interface Shortfall extends Readonly<Pair> {
  readonly rule: HazardRule;
  readonly needed: number;
  readonly present: number;
  readonly isCertain: boolean;
}

/** Looks ahead from each instruction that opens a hazard, for no more than its wait states. */
class HazardSearch {
  readonly shortfalls = new Map<number, Shortfall>();
  private readonly part: (operation: Operation) => Part;
  private readonly pair: Pair = { first: 0, second: 0, firstAccess: 0, secondAccess: 0 };
  /** What the first instruction has opened, and with which access. Only the first `openCount` are in use. */
  private readonly open: Opening[] = [];
  private readonly openAccesses: Access[] = [];
  private openCount = 0;
  private reach = 0;
  private countsOnlyValu = false;
  /** The result of the first instruction, if it is an MFMA. */
  private product: Access = 0;
  /** The least distance at which the present search has entered each block. */
  private readonly entered = new Map<Block, number>();

  constructor(
    private readonly instructions: Instructions,
    rules: readonly HazardRule[],
    private readonly longestNop: number,
  ) {
    this.part = perOperation((operation) => ({
      opens: rules
        .map((rule, number) => ({
          rule,
          number,
          waitStates: rule.first.fits(operation) ? rule.waitStates(operation.passes) : 0,
        }))
        .filter(({ waitStates }) => waitStates > 0),
      closes: Uint8Array.from(rules, (rule) => Number(rule.second.fits(operation))),
      ends: Uint8Array.from(rules, ({ until }) => Number(until.some((tag) => operation.tags.has(tag)))),
      isVectorAlu: operation.tags.has('valu') || operation.tags.has('wmma'),
      isScalarAlu: operation.tags.has('salu'),
    }));
  }

  searchBlock(block: Block): void {
    for (let first = block.start; first < block.end; first++) {
      if (!this.begin(first)) continue;
      this.walk(block, first + 1, 0, 0, 0, 0);
      if (this.entered.size > 0) this.entered.clear();
    }
  }

  private begin(first: number): boolean {
    const { instructions } = this;
    const operation = instructions.operation(first);
    const { opens } = this.part(operation);
    if (opens.length === 0) return false;
    const start = instructions.accessStart(first);
    const end = instructions.accessEnd(first);
    this.openCount = this.reach = 0;
    for (let i = 0; i < opens.length; i++) {
      const opening = opens[i];
      const { takes } = opening.rule.first;
      if (!takes) this.add(opening, 0);
      else
        for (let at = start; at < end; at++)
          if (takes(instructions.accesses[at])) this.add(opening, instructions.accesses[at]);
    }
    this.pair.first = first;
    this.product = operation.passes > 0 ? instructions.find(first, Role.Write) : 0;
    return this.openCount > 0;
  }

  private add(opening: Opening, access: Access): void {
    this.open[this.openCount] = opening;
    this.openAccesses[this.openCount++] = access;
    this.reach = Math.max(this.reach, opening.waitStates);
    this.countsOnlyValu = opening.rule.countsOnlyValu;
  }

  /**
   * `present` is the wait states so far, one for each instruction. An MFMA also waits for the passes of the one
   * before it, which `stalls` adds up. `steps` counts instructions, and `ended` has a bit for each opening that is over.
   */
  private walk(block: Block, from: number, present: number, stalls: number, steps: number, ended: number): void {
    const { instructions, product } = this;
    for (let second = from; second < block.end; second++) {
      const operation = instructions.operation(second);
      const { closes, ends, isVectorAlu, isScalarAlu } = this.part(operation);
      for (let i = 0; i < this.openCount; i++) {
        const opening = this.open[i];
        if (ended & (1 << i) || present >= opening.waitStates) continue;
        if (closes[opening.number]) this.test(i, second, present, product !== 0 || operation.passes > 0 ? stalls : 0);
        if (ends[opening.number] || (isScalarAlu && this.replaces(second, this.openAccesses[i]))) ended |= 1 << i;
      }
      if (operation.passes > 0) {
        // A later product into the same registers takes over their hazards.
        if (overlaps(product, instructions.find(second, Role.Write))) return;
        stalls += Math.max(operation.passes, instructions.operation(this.pair.first).passes) - 1;
      }
      if (this.countsOnlyValu) present += Number(isVectorAlu);
      else present += operation.isNop ? (instructions.immediate(second) % this.longestNop) + 1 : 1;
      if (present >= this.reach || ++steps > LONGEST_SEARCH || operation.flow === Flow.Call) return;
    }
    for (const next of block.successors) {
      if ((this.entered.get(next) ?? Infinity) <= present) continue;
      this.entered.set(next, present);
      this.walk(next, next.start, present, stalls, steps, ended);
    }
  }

  /** Whether an instruction overwrites all of a result without reading it, so that the result is no longer awaited. */
  private replaces(index: number, result: Access): boolean {
    const { instructions } = this;
    const written = instructions.find(index, Role.Write);
    return (result & Role.Write) !== 0 && rangeOf(written) === rangeOf(result) && !(written & Role.Read);
  }

  private test(opened: number, second: number, present: number, stalls: number): void {
    const { instructions, pair } = this;
    const opening = this.open[opened];
    const { takes } = opening.rule.second;
    const firstAccess = this.openAccesses[opened];
    pair.second = second;
    pair.firstAccess = firstAccess;
    if (!takes) {
      this.record(opening, 0, present, stalls);
      return;
    }
    for (let at = instructions.accessStart(second), end = instructions.accessEnd(second); at < end; at++) {
      const access = instructions.accesses[at];
      if (overlaps(access, firstAccess) && takes(access)) this.record(opening, access, present, stalls);
    }
  }

  private record({ rule, waitStates: needed }: Opening, access: Access, present: number, stalls: number): void {
    const { pair, instructions } = this;
    pair.secondAccess = access;
    for (const { relations } of [rule.first, rule.second]) {
      if (!relations.every((holds) => holds(pair, instructions))) return;
    }
    const isCertain = rule.isCertain && present + stalls < needed;
    const known = this.shortfalls.get(pair.second);
    const order =
      known && (Number(isCertain) - Number(known.isCertain) || needed - present - (known.needed - known.present));
    if (order === undefined || order > 0)
      this.shortfalls.set(pair.second, { ...pair, rule, needed, present, isCertain });
  }
}

function remedy({ countsOnlyValu, until }: HazardRule, waitStates: number, longest: number): string {
  if (until.includes('drains-valu')) return "'s_waitcnt_depctr depctr_va_vdst(0)'";
  if (countsOnlyValu) return "'v_nop'";
  const whole = Math.floor(waitStates / longest);
  const lengths = [...new Array<number>(whole).fill(longest), waitStates % longest].filter(Boolean);
  return lengths.map((length) => `'s_nop ${length - 1}'`).join(' and ');
}

function describe(
  program: Program,
  routine: Routine,
  shortfall: Shortfall,
  count: number,
  longestNop: number,
): Parameters<Report> {
  const { rule, first, second, firstAccess, secondAccess, needed, present, isCertain } = shortfall;
  const { name } = program.instructions.operation(first).form.definition;
  const shared = firstAccess && secondAccess ? common(firstAccess, secondAccess) : firstAccess;
  const deed = shared ? ` ${firstAccess & Role.Write ? 'writes' : 'reads'} ${registerName(routine, shared)}` : '';
  const unit = rule.countsOnlyValu ? 'vector instruction' : 'wait state';
  let message = `this needs ${plural(needed, unit)} after ${name}${deed}, and has ${present}`;
  if (!rule.isCertain)
    message += `; LLVM keeps this rule, but no manual confirms it (${plural(count, 'place')} in all)`;
  else if (!isCertain) message += '; an MFMA between them may take up the rest';
  return [
    {
      case: rule.name,
      severity: isCertain ? 'error' : 'warning',
      message,
      fix: `insert ${remedy(rule, needed - present, longestNop)} before it`,
    },
    program.spot(routine, second),
    { ...program.spot(routine, first), message: `the first instruction is here (source of the rule: ${rule.source})` },
  ];
}

export function hazard(program: Program, report: Report): void {
  if (program.routines.length === 0) return;
  const { machine } = program.routines[0].decoder;
  const longestNop = machine.processor.major < 8 ? 8 : 16;
  const search = new HazardSearch(program.instructions, hazardRules(machine), longestNop);
  for (const routine of program.routines) {
    for (const block of routine.blocks) search.searchBlock(block);
    const doubtful = new Map<HazardRule, [first: Shortfall, count: number]>();
    for (const shortfall of search.shortfalls.values()) {
      const [first, count] = doubtful.get(shortfall.rule) ?? [shortfall, 0];
      if (shortfall.rule.isCertain) report(...describe(program, routine, shortfall, 1, longestNop));
      else doubtful.set(shortfall.rule, [first, count + 1]);
    }
    for (const [first, count] of doubtful.values()) report(...describe(program, routine, first, count, longestNop));
    search.shortfalls.clear();
  }
  checkClauses(program, report);
}
