const MOST_EDITS = 2;

/** Whether at most `edits` edits turn `a` from index `i` into `b` from index `j`. It branches only at an edit. */
function isWithin(edits: number, a: string, i: number, b: string, j: number): boolean {
  if (Math.abs(a.length - i - (b.length - j)) > edits) return false;
  let same = 0;
  while (i + same < a.length && a.charCodeAt(i + same) === b.charCodeAt(j + same)) same++;
  const nextA = i + same;
  const nextB = j + same;
  if (nextA === a.length || nextB === b.length) return true;
  return (
    edits > 0 &&
    (isWithin(edits - 1, a, nextA + 1, b, nextB + 1) ||
      isWithin(edits - 1, a, nextA + 1, b, nextB) ||
      isWithin(edits - 1, a, nextA, b, nextB + 1))
  );
}

/** The candidates that `name` is most likely a misspelling of. */
export function nearestNames(name: string, candidates: readonly string[]): string[] {
  let nearest: string[] = [];
  let near = candidates;
  for (let edits = MOST_EDITS; edits >= 0; edits--) {
    const nearer = near.filter((candidate) => isWithin(edits, name, 0, candidate, 0));
    if (nearer.length === 0) break;
    near = nearest = nearer;
  }
  return nearest;
}
