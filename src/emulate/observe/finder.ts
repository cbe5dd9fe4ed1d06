import type { Block, Executed, GroupObserver } from '../state/observer.js';

/** Notes the addresses of one kind of instruction, as waves come to them. */
export class Finder implements GroupObserver {
  private readonly addresses = new Set<number>();
  private readonly searched = new Set<Block>();

  constructor(private readonly matches: (executed: Executed) => boolean) {}

  enter(_: unknown, block: Block): void {
    if (this.searched.has(block)) return;
    this.searched.add(block);
    for (const executed of block) if (this.matches(executed)) this.addresses.add(executed.pc);
  }

  has(pc: number): boolean {
    return this.addresses.has(pc);
  }
}
