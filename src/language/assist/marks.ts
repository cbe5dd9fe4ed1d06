/** Places a project's problems in its files, for an editor that shows many files and links between them. */
import { NO_GPU } from '../../asm/amdgpu/target-choice.js';
import type { Severity, SourcePlace } from '../../core/diagnostics.js';
import type { Problem } from '../problems.js';
import { isIr, type Project, type SourceFile } from '../project.js';
import { codeOf, type FileSpan, lineAt, lineSpan, statementSpan, textOf } from '../text/text.js';
import { findReferences } from './navigate.js';

export interface Mark extends FileSpan {
  readonly severity: Severity;
  readonly message: string;
  readonly rule?: string;
  readonly related: readonly (FileSpan & { readonly message: string })[];
}

const CHOOSE_GPU =
  'no GPU is chosen, so nothing is checked: start the source with a line such as ' +
  '.amdgcn_target "amdgcn-amd-amdhsa--gfx942", or set "gpu" in the settings of the language server';

const TOKEN = /^(?:"[^"]*"|[\w.$]+(?:\[[^\]]*\])?|.)/u;
const REPEAT = /^\s*\.(?:rept?|irpc?)\b/i;
const UNDEFINED = /^no input defines the (?:\w+ )?symbol '([\w.$]+)'/;
/** The linker's count of the errors that it has left out, which may all be symbols of other objects. */
const MORE_ERRORS = /^\d+ more errors$/;
const DECLARATION = /^\.(?:extern|globl|global|hidden|protected|weak|type)\b/i;

const wholeLine = (file: SourceFile, line: number): FileSpan => ({ file, ...statementSpan(file, line) });

class Marker {
  constructor(
    private readonly project: Project,
    private readonly fileNamed: (name: string) => SourceFile | undefined,
  ) {}

  /** A column refers to the line after macro expansion, so it is used only if nothing before it was replaced. */
  private spanOf(place: SourcePlace | undefined, isWhole: boolean): FileSpan | undefined {
    const file = place && this.fileNamed(place.file);
    if (!file) return undefined;
    const line = lineSpan(file, place.line);
    const text = textOf(file, line);
    const at = place.column - 1;
    const token = TOKEN.exec(text.slice(at))?.[0];
    if (isWhole || !token?.trim() || !text.startsWith(place.text.slice(0, at + 1))) return wholeLine(file, place.line);
    return { file, from: line.from + at, to: line.from + at + token.length };
  }

  /** The linker knows no lines, and another object may define a symbol, which is certain if the source declares it. */
  private undefinedSymbol(name: string): Mark[] {
    const files = [this.project.main, ...this.project.others];
    const word = new RegExp(`(?<![\\w.$])${name.replace(/[.$]/g, '\\$&')}(?![\\w.$])`);
    const file = files.find((each) => word.test(codeOf(each)));
    const uses = file ? findReferences(files, { file, offset: codeOf(file).search(word) }, false) : [];
    const declares = ({ file, from }: FileSpan) => DECLARATION.test(textOf(file, wholeLine(file, lineAt(file, from))));
    if (uses.some(declares)) return [];
    const message = `nothing here defines '${name}': if another object does, declare it with .extern`;
    return [{ ...(uses[0] ?? wholeLine(files[0], 1)), severity: 'warning', message, related: [] }];
  }

  marksOf({ severity, message: summary, rule, details, ...problem }: Problem): Mark[] {
    const { main } = this.project;
    const { place, callers = [], others = [] } = details ?? {};
    const missing = place || isIr(main) ? undefined : UNDEFINED.exec(summary)?.[1];
    if (missing) return this.undefinedSymbol(missing);
    const message = [summary, ...others.filter((note) => !note.place).map((note) => note.message)].join('\n');
    const related = [...others, ...callers].flatMap((note) => {
      const span = this.spanOf(note.place, true);
      return span ? { ...span, message: note.message } : [];
    });
    const span = this.spanOf(place, rule !== undefined) ?? wholeLine(main, problem.relatedLine ?? problem.line ?? 1);
    const mark = { ...span, severity, message, rule, related };
    // The mistake is as often in a macro's arguments as in its body, and an included file may not be open.
    const outermost = callers.findLast((note) => note.place?.file === main.name && !REPEAT.test(note.place.text));
    const call = isIr(main) ? undefined : this.spanOf(outermost?.place, true);
    if (!call || (call.file === span.file && call.from <= span.from && span.to <= call.to)) return [mark];
    const rest = related.filter(({ file, from }) => file !== call.file || from !== call.from);
    return [mark, { ...mark, ...call, related: [{ ...span, message: 'the problem is here' }, ...rest] }];
  }
}

/** A problem that a repeat or a macro gives many times is marked once in each place. */
export function marksOf(
  problems: readonly Problem[],
  project: Project,
  fileNamed: (name: string) => SourceFile | undefined,
): Mark[] {
  const marker = new Marker(project, fileNamed);
  let shown = problems.filter(({ message }) => !MORE_ERRORS.test(message));
  if (problems.some(({ message }) => message === NO_GPU)) {
    // The other errors follow from it, except one in the directive that was meant to name the GPU.
    shown = problems.filter(
      ({ message, details }) => message !== NO_GPU && /amdgcn_target/i.test(details?.place?.text ?? ''),
    );
    if (shown.length === 0) shown = [{ severity: 'warning', message: CHOOSE_GPU, notes: [] }];
  }
  const marks = new Map<string, Mark>();
  for (const mark of shown.flatMap((problem) => marker.marksOf(problem))) {
    const key = `${mark.from} ${mark.file.name} ${mark.message}`;
    if (!marks.has(key)) marks.set(key, mark);
  }
  return [...marks.values()];
}
