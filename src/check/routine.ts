import type { Region } from '../program/image.js';
import type { PrintingDecoder } from '../syntax/printers.js';

/** A basic block: instructions from `start` up to `end`. A call does not end one. */
export class Block {
  readonly successors: Block[] = [];
  /** Its place in `Routine.blocks`. */
  order = -1;
  /** The routine that it may go on into, never to come back. */
  tail: Routine | undefined = undefined;
  /** It ends in a jump to an address that is not known, which is how a function returns. */
  returns = false;

  constructor(
    readonly start: number,
    readonly end: number,
  ) {}
}

/** Where control leaves a routine with no instruction that says so. */
export interface LooseEnd {
  /** The last instruction before it, or -1 if there is none. */
  readonly after: number;
  readonly into: 'nothing' | 'padding' | 'data' | 'other-code';
}

/** The code that an entry reaches without a call: a kernel's or a function's. */
export class Routine {
  /** Its instructions are those from `start` up to `end`. */
  start = 0;
  end = 0;
  /** In reverse postorder, so that only the edge of a loop goes backwards. */
  blocks: readonly Block[] = [];
  /** The known callees, by the instruction that calls. */
  readonly calls = new Map<number, Routine>();
  /** Every routine that it is known to call or go on into. */
  readonly callees = new Set<Routine>();
  /** The functions whose addresses it makes. A call that could not be followed may be to any of them. */
  readonly mentioned = new Set<Routine>();
  hasUnknownCall = false;
  /** Code below this address is known to be another's, and `reach` is where its own last instruction ends. */
  floor = 0;
  reach = 0;
  readonly looseEnds: LooseEnd[] = [];

  constructor(
    readonly entry: number,
    readonly region: Region,
    readonly decoder: PrintingDecoder,
    readonly name: string | undefined,
    /** Where its symbol says that it ends, if it says. */
    readonly limit: number | undefined,
  ) {}
}

/** Every node that `roots` lead to, each after those that it leads to unless they form a cycle. */
export function postorder<T>(roots: Iterable<T>, next: (node: T) => readonly T[]): T[] {
  const order: T[] = [];
  const seen = new Set<T>();
  const stack: { node: T; left: T[] }[] = [];
  function enter(node: T): void {
    if (seen.has(node)) return;
    seen.add(node);
    stack.push({ node, left: [...next(node)] });
  }
  for (const root of roots) {
    for (enter(root); stack.length > 0; ) {
      const { node, left } = stack[stack.length - 1];
      const child = left.pop();
      if (child !== undefined) enter(child);
      else {
        order.push(node);
        stack.pop();
      }
    }
  }
  return order;
}
