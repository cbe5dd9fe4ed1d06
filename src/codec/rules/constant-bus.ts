import { Code, Place } from '../../isa/registers.js';
import type { Rule } from '../form.js';
import type { Machine } from '../machine.js';
import type { RegisterSlot } from '../operands/register.js';

const ON_THE_BUS = (Place.Scalar & ~Place.Null) | Place.Literal;

export interface BusReaders {
  readonly sources: readonly RegisterSlot[];
  /** The code and size of a scalar that is read without being an operand. */
  readonly implied?: readonly [code: number, size: number];
  /** A literal always follows. */
  readonly literal?: boolean;
  /** What the second source may be without using the bus. */
  readonly exempt?: Place;
  readonly limit: number;
}

/** `s0` and `s[0:1]` are two reads. */
const readOf = (code: number, size: number): number => code * 4 + size;

/** A vector instruction gets its scalars and literals over one bus. Reading a value twice counts once. */
export function constantBus(
  { registers }: Machine,
  { sources, implied, literal, exempt = Place.None, limit }: BusReaders,
): Rule | undefined {
  const readers = sources.filter(({ places }) => places & ON_THE_BUS);
  const always = [...(implied ? [readOf(...implied)] : []), ...(literal ? [readOf(Code.Literal, 1)] : [])];
  if (readers.length + always.length <= limit) return undefined;
  const reads = new Int32Array(readers.length + always.length);
  reads.set(always);
  const message = `the constant bus is full: at most ${limit} of the sources may be scalar or literal`;
  return ({ words }) => {
    let count = always.length;
    for (let i = 0; i < readers.length; i++) {
      const operand = readers[i];
      const code = operand.code(words);
      const place = registers.places[code];
      if (!(place & ON_THE_BUS) || (i === 1 && place & exempt)) continue;
      const isLiteral = place === Place.Literal;
      const read = readOf(
        isLiteral ? Code.Literal : code,
        place === Place.Value || (isLiteral && literal) ? 1 : operand.size,
      );
      let seen = 0;
      while (seen < count && reads[seen] !== read) seen++;
      if (seen < count) continue;
      reads[count++] = read;
      if (count > limit) return { operand, message };
    }
    return undefined;
  };
}
