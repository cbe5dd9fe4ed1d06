/** A source with the files that it may include, and how the library is given them. */
import type { SourceOptions } from '../api/build/build.js';
import type { Limits } from '../asm/options.js';

export interface SourceFile {
  readonly name: string;
  readonly text: string;
}

/** A document to build, and those that it may include. */
export interface Project {
  readonly main: SourceFile;
  /** A processor or a target ID. It is empty if none is known. */
  readonly gpu: string;
  readonly others: readonly SourceFile[];
  /** What an editor on a file system has in place of the page's options, such as its own search for includes. */
  readonly options?: SourceOptions;
  /** Also report every guard that LLVM would insert. */
  readonly strict?: boolean;
}

/** Far below the command's, since a half-typed `.rept` or `.fill` is built too and must not hold up the next key. */
const LIMITS: Partial<Limits> = { expansionSize: 2 ** 25, sectionSize: 2 ** 25, errors: 1000 };

export const isIr = ({ name }: Pick<SourceFile, 'name'>): boolean => /\.ll$/i.test(name);

/** Documents have no folders, so a path that matches no name is looked up by its last component. */
function findIncluded(path: string, files: readonly SourceFile[]): SourceFile | undefined {
  const named = (wanted: string) => files.find(({ name }) => name === wanted);
  return named(path) ?? named(path.replace(/^.*[\\/]/, ''));
}

/** The path is missing where only the assembler can tell what it is, as when a macro's argument gives it. */
const INCLUDE = /\.inc(?:lude|bin)\b[ \t]*(?:"([^"\\\n]*)")?/gi;

/** The files that `main` may include, directly or not. It errs towards too many. */
export function includedFiles<File extends SourceFile>(main: SourceFile, files: readonly File[]): File[] {
  const reached = new Set(isIr(main) ? [] : [main]);
  for (const { text } of reached) {
    for (const [, path] of text.matchAll(INCLUDE)) {
      if (path === undefined) return [...files];
      reached.add(findIncluded(path, files) ?? main);
    }
  }
  return files.filter((file) => reached.has(file));
}

export function isSameProject(a: Project, b: Project): boolean {
  const [own, other] = [a, b].map(({ main, others }) => [main, ...others]);
  const isSameFile = ({ name, text }: SourceFile, i: number) => name === other[i].name && text === other[i].text;
  return a.gpu === b.gpu && own.length === other.length && own.every(isSameFile);
}

const inputOf = ({ name, text }: SourceFile) => ({ name, contents: text });

/** The first two arguments of `build`, `check` or `run`. */
export function libraryInput({ main, gpu, others, options }: Project): {
  input: { name: string; contents: string };
  options: SourceOptions;
} {
  function include(path: string) {
    const file = findIncluded(path, [main, ...others]);
    return file && inputOf(file);
  }
  return { input: inputOf(main), options: { mcpu: gpu || undefined, include, limits: LIMITS, ...options } };
}
