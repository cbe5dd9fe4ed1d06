import { utf8Bytes } from '../../core/text/text.js';
import { xxh3 } from '../../link/layout/xxh3.js';

const FIRST_SIZE = 16;

/**
 * The order in which LLVM lists the entries of a binary bundle, which is that of its hash table of their IDs: open
 * addressing with growing steps, in a table that doubles when it is over three quarters full.
 */
export function inHashOrder<Item extends { id: string }>(items: readonly Item[]): Item[] {
  type Slot = { item: Item; hash: number } | undefined;
  let table = new Array<Slot>(FIRST_SIZE).fill(undefined);
  function insert(slot: Slot): void {
    if (!slot) return;
    let at = slot.hash % table.length;
    for (let step = 1; table[at]; step++) at = (at + step) % table.length;
    table[at] = slot;
  }
  let count = 0;
  for (const item of new Map(items.map((each) => [each.id, each])).values()) {
    insert({ item, hash: Number(BigInt.asUintN(32, xxh3(utf8Bytes(item.id)))) });
    if (4 * ++count <= 3 * table.length) continue;
    const old = table;
    table = new Array<Slot>(2 * old.length).fill(undefined);
    old.forEach(insert);
  }
  return table.flatMap((slot) => (slot ? [slot.item] : []));
}
