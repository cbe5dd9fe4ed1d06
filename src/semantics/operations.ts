/** Finds the definition of an operation of the ALUs. */
import type { Op } from '../isa/instruction.js';
import type { ByOp, Operation } from './operation.js';
import { bitwiseOperations } from './operations/bitwise.js';
import { comparisons } from './operations/compare.js';
import { conversions } from './operations/convert.js';
import { crossLaneOperations } from './operations/cross-lane.js';
import { divisionSteps } from './operations/division.js';
import { floatOperations } from './operations/float.js';
import { integerOperations } from './operations/integer.js';
import { packedOperations } from './operations/packed.js';
import { scalarOperations } from './operations/scalar.js';
import { smallOperations } from './operations/small.js';
import { sharedScaleConversions, smallConversions } from './operations/small-convert.js';
import { transcendentals } from './operations/transcendental.js';

/** A table names some operations that no processor has, such as `s_subrev_f64`, which does no harm. */
const TABLES: readonly (() => ByOp)[] = [
  scalarOperations,
  integerOperations,
  bitwiseOperations,
  comparisons,
  floatOperations,
  conversions,
  transcendentals,
  divisionSteps,
  crossLaneOperations,
  () => packedOperations(elementOperation),
  sharedScaleConversions,
  smallConversions,
  smallOperations,
];

/** Each table is made when a search first reaches it. */
const made: ByOp[] = [];

export function findOperation(op: Op): Operation | undefined {
  for (const [i, make] of TABLES.entries()) {
    made[i] ??= make();
    if (Object.hasOwn(made[i], op)) return made[i][op];
  }
  return undefined;
}

/** Such an operation must see what earlier instructions left in every lane. */
export function readsOtherLanes(op: Op): boolean {
  return [crossLaneOperations, sharedScaleConversions].some((make) => {
    const index = TABLES.indexOf(make);
    made[index] ??= make();
    return Object.hasOwn(made[index], op);
  });
}

function elementOperation(op: Op): Operation {
  const operation = made.find((table) => table && Object.hasOwn(table, op))?.[op];
  if (!operation) throw new Error(`a packed operation is defined by ${op}, which has no definition`);
  return operation;
}
