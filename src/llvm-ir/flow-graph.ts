/** The control-flow graph of a function's body, which the verifier and the compiler share. */
import { mapShort } from '../core/collections/lists.js';
import { Graph } from '../graph/graph.js';
import type { Block, Body, Instruction } from './module.js';

export const terminatorOf = ({ instructions }: Block): Instruction => instructions[instructions.length - 1];

/** Its nodes are the indices of the blocks. */
export function flowGraphOf(body: Body): Graph {
  const { blocks } = body;
  body.graph ??= Graph.from(blocks.length, (i) => mapShort(terminatorOf(blocks[i]).blocks, ({ index }) => index));
  return body.graph;
}
