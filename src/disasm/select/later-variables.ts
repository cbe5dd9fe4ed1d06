/**
 * The index that a compiler folds into an address has no limit, so `B[n - 1000]` may start from exactly where another
 * variable does. Any variable after an address may thus be the one that it is meant for.
 */
import { readable } from '../../core/text/text.js';
import type { SectionOffset, SourceSection } from '../read/section.js';
import { isData, isSymbol, type Piece, type Pieces } from './pieces.js';

/** Whether an index can apply to it. */
const isArray = (piece: Piece): boolean => isData(piece) && piece.symbol !== undefined && piece.end - piece.offset > 1;

/** The lowest address that `kept` has in each section of data. What lies after another lies after this one too. */
function lowestAddresses(pieces: Pieces, kept: ReadonlySet<Piece>): SectionOffset[] {
  const lowest = new Map<SourceSection, SectionOffset>();
  for (const need of [...kept].flatMap(({ needs }) => needs)) {
    const piece = pieces.at(need);
    if (isSymbol(need) || !piece || !isData(piece)) continue;
    if (need.offset < (lowest.get(need.section)?.offset ?? Infinity)) lowest.set(need.section, need);
  }
  return [...lowest.values()];
}

const piecesAfter = ({ all }: Pieces, { section, offset }: SectionOffset): Piece[] =>
  all.filter((piece) => piece.section === section && piece.offset > offset);

/**
 * What `root` leads to. A local variable that no address lies in can be used only through a folded one, so each of
 * those after an address is kept as well, with the data in between.
 */
export function reachWithLaterVariables(pieces: Pieces, root: Piece | undefined): Set<Piece> {
  const addressed = new Set(pieces.all.flatMap(({ needs }) => needs.map((need) => pieces.at(need))));
  const isOrphan = (piece: Piece) => isArray(piece) && piece.symbol?.isLocal && !addressed.has(piece);
  for (let kept = pieces.reach([root]); ; ) {
    const later = lowestAddresses(pieces, kept).flatMap((place) => {
      const after = piecesAfter(pieces, place);
      return after.slice(0, after.findLastIndex(isOrphan) + 1).filter(isData);
    });
    if (later.every((piece) => kept.has(piece))) return kept;
    kept = pieces.reach([...kept, ...later]);
  }
}

/** For an address that may be meant for a variable which is left out, or which comes nearer to it. */
export function laterVariableWarnings(pieces: Pieces, kept: ReadonlySet<Piece>): string[] {
  return lowestAddresses(pieces, kept).flatMap((place) => {
    const { section, offset } = place;
    const after = piecesAfter(pieces, place);
    const gap = after.findIndex((piece) => !kept.has(piece));
    // An object's sections have no addresses, so nothing in it leads from one to another.
    const isLeftOutBeyond = (piece: Piece) => piece.section.address > section.address && !kept.has(piece);
    const variable = [...(gap < 0 ? [] : after.slice(gap)), ...pieces.all.filter(isLeftOutBeyond)].find(isArray);
    if (!variable?.symbol) return [];
    return (
      `cannot tell whether the address ${section.describe(offset)} has a constant index folded in and is meant for a ` +
      `later variable, such as ${readable(variable.symbol.name)}, which ${kept.has(variable) ? 'moves' : 'is left out'}`
    );
  });
}
