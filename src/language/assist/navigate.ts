/** Definitions, references and the outline. `files` are a source and all that it includes. */
import type { SourceFile } from '../project.js';
import { type Definition, definitionsIn } from '../text/definitions.js';
import { codeOf, type FileSpan, type Span, wordAt } from '../text/text.js';

export interface Cursor {
  readonly file: SourceFile;
  readonly offset: number;
}

export const covers = ({ from, to }: Span, offset: number): boolean => from <= offset && offset <= to;

export const isNumbered = ({ name }: Definition): boolean => /^\d/.test(name);

/** A macro may be called from any kernel, so its body can name the arguments and registers of each. */
export function visibleAt(files: readonly SourceFile[], { file, offset }: Cursor): Definition[] {
  const isInMacro = definitionsIn(file).some(({ kind, extent }) => kind === 'macro' && covers(extent, offset));
  return files
    .flatMap(definitionsIn)
    .filter(
      (each) =>
        !each.scope || (each.file === file && covers(each.scope, offset)) || (isInMacro && each.kind !== 'parameter'),
    );
}

/** The name under the cursor, as a use spells it. */
export function nameAt({
  file,
  offset,
}: Cursor): (Span & { readonly name: string; readonly defines?: Definition }) | undefined {
  const found = wordAt(file, offset);
  const defines = definitionsIn(file).find(({ from }) => from === found?.from);
  return found && { from: found.from, to: found.to, name: defines?.name ?? found.word, defines };
}

/** A symbol has one for each assignment, and a macro one for each side of an `.if`. */
export function findDefinitions(files: readonly SourceFile[], cursor: Cursor): Definition[] {
  const name = nameAt(cursor)?.name ?? '';
  const [, number, direction] = /^(\d+)([bf])$/.exec(name) ?? [];
  if (number) {
    const labels = definitionsIn(cursor.file).filter((each) => each.name === number);
    const isBehind = ({ from }: Span) => from < cursor.offset;
    return direction === 'b' ? labels.filter(isBehind).slice(-1) : labels.filter((each) => !isBehind(each)).slice(0, 1);
  }
  return visibleAt(files, cursor).filter((each) => each.name === name && !isNumbered(each));
}

export function findReferences(files: readonly SourceFile[], cursor: Cursor, withDefinitions: boolean): FileSpan[] {
  const name = nameAt(cursor)?.name;
  if (!name || /^\d/.test(name)) return [];
  const definitions = findDefinitions(files, cursor);
  const isLocal = definitions.length > 0 && definitions.every(({ scope }) => scope);
  const start = name.startsWith('\\') ? '' : '(?<![\\w.$\\\\])';
  const pattern = new RegExp(`${start}${name.replace(/[.$\\]/g, '\\$&')}(?![\\w.$])`, 'g');
  return files.flatMap((file) => {
    const own = definitions.filter((each) => each.file === file);
    const defined = new Set(own.map(({ from }) => from));
    const macros = name.startsWith('\\') ? [] : definitionsIn(file).filter(({ kind }) => kind === 'macro');
    const scopes = isLocal
      ? [...own.flatMap(({ scope }) => scope ?? []), ...macros.map(({ extent }) => extent)]
      : undefined;
    const uses = Array.from(codeOf(file).matchAll(pattern), ({ index }) => ({
      file,
      from: index,
      to: index + name.length,
    })).filter(({ from }) => !defined.has(from) && (scopes?.some((scope) => covers(scope, from)) ?? true));
    return [...(withDefinitions ? own : []), ...uses].sort((a, b) => a.from - b.from);
  });
}

export interface OutlineEntry {
  readonly definition: Definition;
  readonly children: OutlineEntry[];
}

/** A symbol is listed where it is first assigned. What a macro's body defines is left out. */
export function outline(file: SourceFile): OutlineEntry[] {
  const top: OutlineEntry[] = [];
  const kernels = new Map<Definition | undefined, OutlineEntry[]>([[undefined, top]]);
  const assigned = new Set<string>();
  for (const definition of definitionsIn(file)) {
    const { name, kind, parent } = definition;
    const siblings = kernels.get(parent);
    if (!siblings || isNumbered(definition) || (kind === 'symbol' && assigned.has(name))) continue;
    if (kind === 'symbol') assigned.add(name);
    const children: OutlineEntry[] = [];
    if (kind === 'kernel') kernels.set(definition, children);
    siblings.push({ definition, children });
  }
  return top;
}
