/** What the compiler refuses of one function, with all that is inlined into it. Past these, time would grow with its square. */

/** Nodes of the SSA form that all the passes together make. */
export const MOST_NODES = 3_000_000;
export const MOST_LOOP_DEPTH = 200;
/** The blocks at which lanes may be waiting at one time. */
export const MOST_WAITING = 1000;
/** The edges into one block. */
export const MOST_PREDECESSORS = 20_000;

/** Its message follows the function's name. */
export class TooLarge extends Error {}
