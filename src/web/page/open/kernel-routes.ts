/** The addresses `#open/KERNEL` and `#open/KERNEL/LINE`, by which each jump in a listing is a step in the history. */

/** Kept with an entry of the history. */
interface Visit {
  /** A number in the address means nothing once another file is open. */
  readonly file: string;
  readonly isJump: boolean;
}

const currentVisit = (): Partial<Visit> => history.state ?? {};

export function currentRoute(file: string): { index: number; line: number | undefined } | undefined {
  const match = /^#open\/(\d+)(?:\/([1-9]\d*))?$/.exec(location.hash);
  if (!match || (currentVisit().file ?? file) !== file) return undefined;
  return { index: Number(match[1]), line: match[2] ? Number(match[2]) : undefined };
}

export function pushKernel(file: string, index: number): void {
  history.pushState({ file, isJump: false } satisfies Visit, '', `#open/${index}`);
}

export function pushJump(from: number, to: number): void {
  const kernel = location.hash.split('/', 2).join('/');
  history.replaceState(currentVisit(), '', `${kernel}/${from}`);
  history.pushState({ ...currentVisit(), isJump: true }, '', `${kernel}/${to}`);
}

/** Unlike Back, it never leaves the kernel. */
export function undoJump(): void {
  if (currentVisit().isJump) history.back();
}
