/** Decides which variables of a replacement are those of the old code object, and not copies of them. */
import { readable, sameBytes } from '../../core/text/text.js';
import { SectionFlag } from '../../elf/constants.js';
import { FOLDED_BYTES, rivalOf } from '../read/data-address.js';
import type { Program } from '../read/program.js';
import { isVariable, type SourceSymbol } from '../read/section.js';
import { isPadding, isSymbol, type Need, type Piece, type Pieces } from '../select/pieces.js';

export interface Side {
  readonly program: Program;
  readonly pieces: Pieces;
}

/** Only the loader writes to these. */
const RELOCATED_CONSTANTS = /^\.(got|data\.rel\.ro)$/;

const isWritable = ({ section }: Piece): boolean =>
  (section.header.flags & SectionFlag.Write) !== 0 && !RELOCATED_CONSTANTS.test(section.name);

const within = <T>({ offset, end }: Piece, entries: ReadonlyMap<number, T>): [number, T][] =>
  [...entries].filter(([at]) => offset <= at && at < end);

const hasLabels = (piece: Piece): boolean => within(piece, piece.section.labels).length > 0;

/** The name of a label holds its address, which differs from file to file. */
const pointersIn = (piece: Piece): string =>
  piece.needs.length === 0
    ? ''
    : within(piece, piece.section.references)
        .map(([at, { asData }]) => `${at - piece.offset} ${asData?.replace(/\.L_\w+/, '')}`)
        .sort()
        .join();

const contentsOf = ({ section, offset, end }: Piece): Uint8Array =>
  section.isZeros ? new Uint8Array(end - offset) : section.bytes.subarray(offset, end);

const isSame = (a: Piece, b: Piece): boolean =>
  a.end - a.offset === b.end - b.offset &&
  isWritable(a) === isWritable(b) &&
  pointersIn(a) === pointersIn(b) &&
  ((a.section.isZeros && b.section.isZeros) || sameBytes(contentsOf(a), contentsOf(b)));

const describePiece = ({ section, offset, symbol }: Piece): string =>
  symbol ? readable(symbol.name) : `${readable(section.name)}+0x${offset.toString(16)}`;

/** The old variable of the same name. A local one of the replacement has nothing to do with an exported one. */
export function namesakeOf({ symbol }: Piece, old: Side): Piece | undefined {
  const other = symbol && isVariable(symbol) ? old.program.symbolNamed(symbol.name) : undefined;
  const piece = other && isVariable(other) && other.isLocal === symbol?.isLocal ? old.pieces.at(other) : undefined;
  return piece?.symbol === other ? piece : undefined;
}

export class Variables {
  /** The old variable that stands for each of these pieces of the replacement. */
  readonly shared = new Map<Piece, Piece>();

  /** `inUse` is what the kernels that stay lead to, and `outgoing` what those that go lead to. */
  constructor(
    private readonly old: Side,
    private readonly code: Side,
    inUse: ReadonlySet<Piece>,
    outgoing: ReadonlySet<Piece>,
  ) {
    const data = code.pieces.all.filter(({ section }) => section.isLoaded && !section.isCode);
    const isState = (piece: Piece) => isWritable(piece) || piece.symbol?.isLocal === false;
    this.shareState(data.filter(isState), inUse);
    this.shareConstants(data.filter((piece) => !isState(piece)));
    this.refuseNamelessState([...outgoing].filter((piece) => inUse.has(piece)));
  }

  /** `kept` is what the result has of the replacement. */
  warningsFor(kept: ReadonlySet<Piece>): string[] {
    const { shared, code } = this;
    const leftOut = [...code.pieces.reach(shared.keys(), kept)].filter((each) => !shared.has(each) && !isPadding(each));
    return [
      ...[...kept].flatMap(({ needs }) => needs.flatMap((need) => this.separation(need))),
      ...leftOut.map((each) => `${describePiece(each)} keeps its old contents, since a shared variable points to it`),
    ];
  }

  /** An address within a variable may be meant for the next, which it finds only if both come from the same place. */
  private separation(need: Need): string[] {
    const { shared, code } = this;
    const rival = isSymbol(need) ? undefined : rivalOf(need);
    const [own, next] = [need, rival].map((each) => each && code.pieces.at(each));
    if (!own || !next || next.offset - need.offset > FOLDED_BYTES) return [];
    const [a, b] = [shared.get(own) ?? own, shared.get(next) ?? next];
    if (a.section === b.section && b.offset - a.offset === next.offset - own.offset) return [];
    return [`an address in ${describePiece(own)} may be meant for ${describePiece(next)}, which no longer follows it`];
  }

  /** What the host or a kernel can write must exist once. One that has changed can only take the old one's place. */
  private shareState(state: readonly Piece[], inUse: ReadonlySet<Piece>): void {
    const { old, code, shared } = this;
    const changed = new Map<Piece, Piece>();
    for (const piece of state) {
      const other = namesakeOf(piece, old);
      if (other) (!hasLabels(piece) && isSame(piece, other) ? shared : changed).set(piece, other);
    }
    const pointedTo = old.pieces.reach(shared.values());
    for (const [piece, other] of changed) {
      if (!inUse.has(other) && !pointedTo.has(other)) continue;
      const cause = hasLabels(piece) ? 'is used by its address and not by its name' : 'has another size or value';
      code.program.elf.fail(`its variable ${describePiece(piece)} ${cause}, and what stays may use it too`);
    }
  }

  /** A copy of a constant is always right, but a host binary has no room for copies of large tables. */
  private shareConstants(constants: readonly Piece[]): void {
    for (const section of new Set(constants.map((piece) => piece.section))) {
      const tables = constants.filter((piece) => piece.section === section && piece.symbol && isVariable(piece.symbol));
      const pairs = tables.map((piece) => [piece, namesakeOf(piece, this.old)] as const);
      const isUnchanged = ([piece, other]: (typeof pairs)[number]) =>
        other && piece.needs.length === 0 && isSame(piece, other);
      // Neighbours stay together, so it is all of a section's tables or none.
      const isNextToTable = (offset: number) => tables.some((table) => table.offset <= offset && offset <= table.end);
      if (!pairs.every(isUnchanged) || [...section.labels.keys()].some(isNextToTable)) continue;
      for (const [piece, other] of pairs) this.shared.set(piece, other as Piece);
    }
  }

  /** Without a name, as in a stripped file, a variable of the replacement cannot be matched to an old one. */
  private refuseNamelessState(common: readonly Piece[]): void {
    const { old, code, shared } = this;
    const isState = (piece: Piece) => isWritable(piece) && (!isPadding(piece) || hasLabels(piece));
    const matched = new Set(shared.values());
    const theirs = common.filter((piece) => isState(piece) && !matched.has(piece));
    const ours = code.pieces.all.filter((piece) => isState(piece) && !namesakeOf(piece, old));
    const [own, other] = [ours, theirs].map((list) => list.find(({ symbol }) => !symbol) ?? list.at(0));
    if (!own || !other || (own.symbol && other.symbol)) return;
    code.program.elf.fail(
      `cannot tell whether its data at ${describePiece(own)} is that at ${describePiece(other)} of the old code, ` +
        'which kernels that stay may write too',
    );
  }
}

export const symbolsOf = (pieces: Iterable<Piece>): SourceSymbol[] => [...pieces].flatMap(({ symbol }) => symbol ?? []);
