/** Shortens long kernel names, keeping the parts that distinguish each from the others. */
import { firstIndexWhere } from '../../../core/collections/search.js';
import { safe } from '../../../inspect/report/table.js';

/** `base` is the name before its arguments, and `distinct` a word in which it differs from a similar name. */
export interface NamePiece {
  readonly text: string;
  readonly kind: 'base' | 'distinct' | 'common';
}

const SCOPES = /(?:\b\w+|\(anonymous namespace\))::/g;
const ELLIPSIS = '…';
/** Two words such as `unsigned int` read as one. A name with no arguments is mostly fields between underscores. */
const WORDS = { withArguments: /\w+(?: \w+)*/g, plain: /[a-z\d]+/gi };
/** The fewest characters to which each kind of piece is shortened. */
const LEAST_KEPT = { base: 12, distinct: 7, common: 0 };

const withoutResult = (name: string): string => safe(name).replace(/^void /, '');
const withoutScopes = (name: string): string => withoutResult(name).replace(SCOPES, '');

/** A name without its scopes and its arguments. */
export const baseName = (name: string): string => withoutScopes(name).replace(/(?!^)[<(].*/, '');

/** The offsets at which `name` diverges from names that share its prefix so far. */
function forksOf(name: string, sorted: readonly string[]): number[] {
  const forks: number[] = [];
  let [low, high] = [0, sorted.length];
  for (let at = 0; high - low > 1 && at < name.length; at++) {
    if (sorted[low][at] === sorted[high - 1][at]) continue;
    forks.push(at);
    low = firstIndexWhere(low, high, (index) => sorted[index].charAt(at) >= name[at]);
    high = firstIndexWhere(low, high, (index) => sorted[index].charAt(at) > name[at]);
  }
  return forks;
}

function cut(name: string, forks: readonly number[]): NamePiece[] {
  const argumentsAt = name.search(/(?!^)[<(]/);
  const words = [...name.matchAll(argumentsAt < 0 ? WORDS.plain : WORDS.withArguments)];
  const baseEnd = argumentsAt < 0 ? (words.at(0)?.[0].length ?? 0) : argumentsAt;
  const pieces: NamePiece[] = [{ text: name.slice(0, baseEnd), kind: 'base' }];
  let at = baseEnd;
  for (const fork of forks) {
    const word = words.find(({ index, 0: text }) => index <= fork && fork <= index + text.length);
    const [start, end] = word ? [word.index, word.index + word[0].length] : [fork, fork + 1];
    if (start < at) continue;
    pieces.push({ text: name.slice(at, start), kind: 'common' }, { text: name.slice(start, end), kind: 'distinct' });
    at = end;
  }
  return [...pieces, { text: name.slice(at), kind: 'common' }];
}

const lengthOf = (pieces: readonly NamePiece[]): number => pieces.reduce((total, { text }) => total + text.length, 0);

/** Keeps the punctuation around the common text, which shows where the arguments start. */
function shorten({ text, kind }: NamePiece, keep: number, isLast: boolean): NamePiece {
  if (text.length <= keep + 1) return { text, kind };
  const tail = isLast ? 0 : kind === 'common' ? 1 : Math.floor(keep / 3);
  return { text: text.slice(0, Math.max(0, keep - tail)) + ELLIPSIS + text.slice(text.length - tail), kind };
}

/** Shortens the end first, then the rest of the common text, and only then the words that distinguish the name. */
function fit(whole: readonly NamePiece[], room: number): NamePiece[] {
  let pieces = [...whole];
  const last = pieces.length - 1;
  const stages: ((piece: NamePiece, index: number) => boolean)[] = [
    (_, index) => index === last,
    ({ kind }) => kind === 'common',
    ({ kind }) => kind !== 'common',
  ];
  for (const yields of stages) {
    const keeping = (most: number) =>
      pieces.map((piece, index) =>
        yields(piece, index) ? shorten(piece, Math.max(most, LEAST_KEPT[piece.kind]), index === last) : piece,
      );
    pieces = keeping(firstIndexWhere(1, room + 1, (most) => lengthOf(keeping(most)) > room) - 1);
  }
  // The last difference is the one from the nearest names, so earlier ones give way to it.
  let dropped = 0;
  const without = (count: number): NamePiece[] =>
    count === 0 ? pieces : [pieces[0], { text: ELLIPSIS, kind: 'common' }, ...pieces.slice(2 * count + 2)];
  while (lengthOf(without(dropped)) > room && 2 * dropped + 4 <= last) dropped++;
  return without(dropped).filter(({ text }) => text !== '');
}

const textOf = (pieces: readonly NamePiece[]): string => pieces.map(({ text }) => text).join('');

function withLineBreak(pieces: readonly NamePiece[], offset: number): NamePiece[] {
  let end = 0;
  return pieces.map(({ text, kind }) => {
    const at = offset - end;
    end += text.length;
    return { text: at >= 0 && at < text.length ? `${text.slice(0, at)}\n${text.slice(at)}` : text, kind };
  });
}

/** The demangled names of one file. */
export class KernelNames {
  /** How each is spelled before it is shortened. Namespaces give way to arguments, unless nothing else differs. */
  private readonly spellings = new Map<string, string>();
  private readonly owners = new Map<string, string>();
  private sorted: string[] | undefined;

  add(name: string): void {
    if (this.spellings.has(name)) return;
    const short = withoutScopes(name);
    const other = this.owners.get(short);
    this.spellings.set(name, other === undefined ? short : withoutResult(name));
    if (other === undefined) this.owners.set(short, name);
    else this.spellings.set(other, withoutResult(other));
    this.sorted = undefined;
  }

  /** In up to two lines of `width` characters. It breaks between arguments where that hides no difference. */
  wrap(name: string, width: number): NamePiece[] {
    const full = this.abbreviate(name, 2 * width);
    const text = textOf(full);
    const start = text.slice(0, width + 1);
    const end = Math.max(start.lastIndexOf(', ', width - 2) + 2, start.lastIndexOf('<'), start.lastIndexOf('('));
    if (text.length <= width || end < width / 2) return full;
    const tighter = this.abbreviate(name, end + width);
    const differences = (pieces: NamePiece[]) => textOf(pieces.filter(({ kind }) => kind !== 'common'));
    const isAsGood = textOf(tighter).startsWith(text.slice(0, end)) && differences(tighter) === differences(full);
    return isAsGood ? withLineBreak(tighter, end) : full;
  }

  /** In at most `room` characters, unless that leaves no room for the base and one difference. */
  abbreviate(name: string, room: number): NamePiece[] {
    const spelling = this.spellings.get(name) ?? withoutScopes(name);
    if (spelling.length <= room && !/[<(]/.test(spelling)) return [{ text: spelling, kind: 'base' }];
    this.sorted ??= [...this.spellings.values()].sort();
    return fit(cut(spelling, forksOf(spelling, this.sorted)), room);
  }
}
