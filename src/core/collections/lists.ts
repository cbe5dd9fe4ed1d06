/**
 * Short lists of exactly their length, all of one kind to V8. Once `Array.prototype.map` is optimised, it gives lists of
 * another kind, and all the code that reads them is deoptimised. A list that grows by `push` has room for 17.
 */
export function mapShort<T, U>(list: readonly T[], change: (each: T) => U): U[] {
  switch (list.length) {
    case 0:
      return [];
    case 1:
      return [change(list[0])];
    case 2:
      return [change(list[0]), change(list[1])];
    case 3:
      return [change(list[0]), change(list[1]), change(list[2])];
    default: {
      const changed = [change(list[0])];
      for (let i = 1; i < list.length; i++) changed.push(change(list[i]));
      return changed;
    }
  }
}

const itself = <T>(each: T): T => each;

export const copyShort = <T>(list: readonly T[]): T[] => mapShort(list, itself);
