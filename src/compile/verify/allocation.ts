/**
 * Proves an allocation right, without its live ranges. Each operand gives the need that a place holds a name. A need is
 * followed backwards through copies, spills and reloads, on every path, to the instruction that defines the name, which
 * must have written that place. A scalar's paths are the wave's, and a vector's are a lane's.
 */
import { Code } from '../../isa/registers.js';
import { isCalleeSaved } from '../abi/calling-convention.js';
import { FIRST_VIRTUAL, type MachineFunction, Mark } from '../machine/code.js';
import {
  DESTROYED,
  describePlace,
  FIRST_CONSTANT,
  FIRST_RESULT,
  laneOf,
  MOST_LANES,
  type Need,
  type Original,
  type Step,
  StepMaker,
  UNDEFINED,
  WrongAllocation,
} from './steps.js';

const unmet = ({ user }: Need, why: string): Error => new WrongAllocation(user, `reads a wrong value: ${why}`);

/** Whether it spills an SGPR, which leaves the other lanes alone. */
const writesLane = ({ inst, names }: Step): boolean => inst.operation.op === 'v_writelane_b32' && names.length === 0;

class Needs {
  private readonly byName = new Map<number, Set<Need>>();
  private readonly byPlace = new Map<number, Set<Need>>();

  /** Gives whether it is new. */
  add(need: Need): boolean {
    const { byName, byPlace } = this;
    const { name, place } = need;
    for (const other of this.of(name)) if (other.place === place) return false;
    byName.set(name, (byName.get(name) ?? new Set()).add(need));
    byPlace.set(place, (byPlace.get(place) ?? new Set()).add(need));
    return true;
  }

  delete(need: Need): void {
    this.byName.get(need.name)?.delete(need);
    this.byPlace.get(need.place)?.delete(need);
  }

  of(name: number): Iterable<Need> {
    return this.byName.get(name) ?? [];
  }

  in(place: number): Iterable<Need> {
    return this.byPlace.get(place) ?? [];
  }

  all(): Need[] {
    return [...this.byName.values()].flatMap((needs) => [...needs]);
  }
}

class Proof {
  /** By block, all that has been found to be needed at its start. */
  readonly atStarts: Needs[];

  constructor(
    private readonly func: MachineFunction,
    private readonly steps: readonly (readonly Step[])[],
    /** The VGPRs whose lanes are places. */
    private readonly carriers: ReadonlySet<number>,
    private readonly isScalar: boolean,
  ) {
    this.atStarts = func.blocks.map(() => new Needs());
  }

  run(): void {
    const { blocks } = this.func;
    const pending = blocks.map((): Need[] => []);
    for (let isFirst = true; isFirst || pending.some(({ length }) => length > 0); isFirst = false) {
      for (const block of blocks.toReversed()) {
        const { index } = block;
        if (!isFirst && pending[index].length === 0) continue;
        const needs = new Needs();
        for (const need of pending[index].splice(0)) needs.add(need);
        for (const step of this.steps[index].toReversed()) {
          this.undo(step, needs);
          if (isFirst) for (const need of step.needs) if (need.isScalar === this.isScalar) needs.add(need);
        }
        for (const need of needs.all().filter((each) => this.atStarts[index].add(each))) {
          for (const before of this.isScalar ? block.wavePredecessors : block.lanePredecessors)
            pending[before.index].push(need);
        }
      }
    }
    // A virtual register that a path leaves undefined may hold anything.
    for (const need of this.atStarts[0].all()) {
      const isGiven = need.name < FIRST_VIRTUAL || need.name >= FIRST_CONSTANT;
      if (isGiven && need.place !== need.name) throw unmet(need, `${describePlace(need.name)} does not reach it`);
    }
  }

  /** Turns the needs after a step into those before it. */
  private undo(step: Step, needs: Needs): void {
    const names = new Map(step.names);
    const places = this.placesWritten(step);
    const changed = new Set<Need>();
    for (const name of names.keys()) for (const need of needs.of(name)) changed.add(need);
    for (const place of places.keys()) for (const need of needs.in(place)) changed.add(need);
    for (const need of changed) needs.delete(need);
    for (const need of changed) {
      const name = names.get(need.name) ?? need.name;
      const place = places.get(need.place) ?? need.place;
      if (name === UNDEFINED || (name === place && (name <= FIRST_RESULT || name >= FIRST_CONSTANT))) continue;
      if (name <= FIRST_RESULT) {
        const fate = need.place === DESTROYED ? 'is overwritten' : `is not in ${describePlace(need.place)}`;
        throw unmet(need, `word ${need.name}, which ${step.inst.operation.op} defines, ${fate}`);
      }
      needs.add({ ...need, name, place: place < 0 ? DESTROYED : place });
    }
  }

  private placesWritten(step: Step): Map<number, number> {
    const { inst, places } = step;
    const written = new Map<number, number>();
    if (inst.marks & Mark.Call) for (const code of this.destroyedByCalls()) written.set(code, DESTROYED);
    for (const [to, from] of places) written.set(to, from);
    if (writesLane(step)) return written;
    for (const code of this.carriers) {
      if (written.has(code)) for (let lane = 0; lane < MOST_LANES; lane++) written.set(laneOf(code, lane), DESTROYED);
    }
    return written;
  }

  private *destroyedByCalls(): Iterable<number> {
    const { buffer } = this.func.frame;
    for (let code = buffer?.size ?? 0; code < Code.Vcc + 2; code++)
      if (code >= Code.Vcc || !isCalleeSaved('s', code)) yield code;
    for (let index = 0; index < Code.Agpr - Code.Vgpr; index++) {
      if (!isCalleeSaved('v', index)) yield Code.Vgpr + index;
      if (!isCalleeSaved('a', index)) yield Code.Agpr + index;
    }
  }
}

/** `codeOf` gives the real register of a virtual word. Throws if any operand may then have another value than it had. */
export function verifyAllocation(func: MachineFunction, original: Original, codeOf: (word: number) => number): void {
  const maker = new StepMaker(func, original, codeOf);
  const steps = func.blocks.map((block) => maker.stepsOf(block));
  const carriers = new Set(steps.flat().flatMap((step) => (writesLane(step) ? maker.placesOf(step.inst.defs[0]) : [])));
  const [scalars, vectors] = [true, false].map((isScalar) => new Proof(func, steps, carriers, isScalar));
  scalars.run();
  vectors.run();
  // What is written in all lanes also reaches those that wait elsewhere.
  for (const { index, waiting } of func.blocks) {
    for (const step of steps[index].filter((each) => each.inst.marks & Mark.AllLanes || writesLane(each))) {
      const held = waiting.flatMap((block) => step.places.flatMap(([to]) => [...vectors.atStarts[block.index].in(to)]));
      const lost = held.find(({ name }) => !step.names.some(([to]) => to === name));
      if (lost)
        throw unmet(lost, `${step.inst.operation.op} overwrites ${describePlace(lost.place)} in lanes that wait`);
    }
  }
}
