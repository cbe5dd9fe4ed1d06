/** Tidies branches, and keeps each within its reach. */
import { constant, instruction, type Op } from '../../isa/instruction.js';
import { type Line, lineOf } from './substitute.js';

const OPPOSITES: Readonly<Record<Op, Op>> = {
  s_cbranch_scc1: 's_cbranch_scc0',
  s_cbranch_scc0: 's_cbranch_scc1',
  s_cbranch_execz: 's_cbranch_execnz',
  s_cbranch_execnz: 's_cbranch_execz',
};

const branch = (op: Op, target: number, origin?: Line['origin']): Line =>
  lineOf(instruction(op, [], [constant(0)]), origin, target);

/** A branch to the next instruction goes, and one over a jump becomes its opposite. */
export function tidyBranches(blocks: Line[][]): void {
  // By block, the first from it on that has an instruction. Those after the present one are final.
  const filled = new Int32Array(blocks.length + 1).fill(blocks.length);
  const goesNext = (line: Line | undefined, from: number) =>
    line?.target !== undefined && line.target > from && filled[line.target] === filled[from + 1];
  for (let index = blocks.length - 1; index >= 0; index--) {
    const lines = blocks[index];
    while (goesNext(lines.at(-1), index)) lines.pop();
    const first = lines.at(-2);
    const last = lines.at(-1);
    if (first?.instruction && last?.instruction?.op === 's_branch' && goesNext(first, index)) {
      lines.splice(-2, 2, branch(OPPOSITES[first.instruction.op], last.target as number, first.origin));
    }
    filled[index] = lines.length > 0 ? index : filled[index + 1];
  }
}

interface Piece {
  readonly lines: Line[];
  /** How many cuts come before it. */
  readonly segment: number;
}

function cut(blocks: readonly Line[][], spacing: number): { pieces: Piece[]; firstPieces: number[] } {
  const pieces: Piece[] = [];
  const firstPieces: number[] = [];
  let [segment, length, awaited] = [0, 0, 0];
  for (const lines of blocks) {
    firstPieces.push(pieces.push({ lines: [], segment }) - 1);
    for (let i = 0; i < lines.length; i++) {
      const line = lines[i];
      // The two halves of an address count from an instruction in their own block.
      if (length >= spacing && awaited <= 0) {
        [segment, length] = [segment + 1, 0];
        pieces.push({ lines: [], segment });
      }
      if (line.instruction?.op === 's_get_pc_i64') awaited = 2;
      else if (line.reference) awaited--;
      pieces[pieces.length - 1].lines.push(line);
      length++;
    }
    awaited = 0;
  }
  return { pieces, firstPieces };
}

/** It replaces the branches in the list, and leaves their lines as they are. */
function retarget(lines: Line[], to: (target: number) => number): void {
  for (let i = 0; i < lines.length; i++) {
    const { target } = lines[i];
    if (target !== undefined) lines[i] = { ...lines[i], target: to(target) };
  }
}

/**
 * Cuts the code every `spacing` instructions, and sends a branch that would cross two cuts through a jump at each. That
 * needs no register, unlike a jump to a computed address.
 */
export function addIslands(blocks: readonly Line[][], spacing: number): Line[][] {
  const { pieces, firstPieces } = cut(blocks, spacing);
  // By segment, the jumps before its start, by the piece that they are bound for. Each has a number after the pieces'.
  const islands = Array.from(
    { length: pieces[pieces.length - 1].segment + 1 },
    () => new Map<number, { id: number; next: number }>(),
  );
  let ids = pieces.length;
  const hop = (from: number, piece: number): number => {
    const to = pieces[piece].segment;
    if (Math.abs(to - from) <= 1) return piece;
    let next = piece;
    const [first, end, step] = to > from ? [to, from, -1] : [to + 1, from + 1, 1];
    for (let at = first; at !== end; at += step) {
      const jump = islands[at].get(piece) ?? { id: ids++, next };
      islands[at].set(piece, jump);
      next = jump.id;
    }
    return next;
  };
  for (const { lines, segment } of pieces) retarget(lines, (target) => hop(segment, firstPieces[target]));
  const result: Line[][] = [];
  const places: number[] = [];
  for (const [piece, { lines, segment }] of pieces.entries()) {
    const jumps = piece > 0 && pieces[piece - 1].segment !== segment ? [...islands[segment].values()] : [];
    if (jumps.length > 0) result.push([branch('s_branch', piece)]);
    for (const { id, next } of jumps) places[id] = result.push([branch('s_branch', next)]) - 1;
    places[piece] = result.push(lines) - 1;
  }
  for (const lines of result) retarget(lines, (target) => places[target]);
  return result;
}
