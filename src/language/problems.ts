/** The assembler's diagnostics and the checker's findings, in the one form that an editor shows. */
import { type AnyFinding, fullName, type Site } from '../check/findings.js';
import type { Diagnostic, Severity, SourcePlace } from '../core/diagnostics.js';
import type { Compiled } from './analysis/compile.js';

export interface Problem {
  readonly severity: Severity;
  readonly message: string;
  /** The checker's rule. */
  readonly rule?: string;
  /** The included file that `line` and `column` are in. Without it they are in the main text. */
  readonly file?: string;
  /** Both count from 1. Without a column it is about the whole line, and without a line about the whole text. */
  readonly line?: number;
  readonly column?: number;
  /** A line of the main text, such as that of the macro call or the `.include` that led there. It is marked too. */
  readonly relatedLine?: number;
  /** Said in place of the line, where the text has no line numbers. */
  readonly location?: string;
  readonly notes: readonly string[];
  /** What `notes` puts into words, for an editor that links to places. */
  readonly details?: Details;
}

export interface Details {
  readonly place?: SourcePlace;
  /** The macro calls and includes that led there, innermost first. */
  readonly callers: readonly Note[];
  readonly others: readonly Note[];
}

type Note = Pick<Diagnostic, 'message' | 'place'>;

type Place = Pick<SourcePlace, 'file' | 'line'>;

export const describePlace = ({ file, line }: Pick<Problem, 'file' | 'line'>): string =>
  `${file === undefined ? '' : `${file}, `}line ${line}`;

const describe = ({ file, line }: Place, main: string): string =>
  describePlace({ file: file === main ? undefined : file, line });

/** `callers` are the macro calls and includes that led to `place`, innermost first. */
function locate(place: Place | undefined, callers: readonly (Place | undefined)[], main: string): Partial<Problem> {
  return {
    file: place?.file === main ? undefined : place?.file,
    line: place?.line,
    relatedLine: callers.findLast((caller) => caller?.file === main)?.line,
  };
}

/** `main` is the name of the file that was built. */
export function problemOfDiagnostic({ severity, message, place, notes = [] }: Diagnostic, main: string): Problem {
  const callers = notes.map((note) => note.place);
  return {
    severity,
    message,
    ...locate(place, callers, main),
    column: place?.column,
    details: { place, callers: notes.filter((note) => note.place), others: notes.filter((note) => !note.place) },
    // A macro that calls itself gives the same note at every level.
    notes: [...new Set(notes.map((note) => (note.place ? `${describe(note.place, main)}: ` : '') + note.message))],
  };
}

/** A finding of the checker or of a run, in code that was built from the source named `main`. */
export function problemOfSourceFinding(finding: AnyFinding, main: string): Problem {
  const { severity, message, fix, cause, otherSites = [], source: [place, ...callers] = [] } = finding;
  const where = ({ source, address }: Site) => (source?.[0] ? describe(source[0], main) : `at ${address.toString(16)}`);
  return {
    severity,
    message,
    rule: fullName(finding),
    details: {
      place,
      callers: callers.map((caller) => ({ message: 'from here', place: caller })),
      others: [
        ...(cause ? [{ message: cause.message, place: cause.source?.[0] }] : []),
        ...otherSites.flatMap(({ source }) =>
          source?.[0] ? { message: 'the same cause shows here', place: source[0] } : [],
        ),
        { message: `fix: ${fix}` },
      ],
    },
    ...locate(place, callers, main),
    notes: [...(cause ? [`${where(cause)}: ${cause.message}`] : []), `fix: ${fix}`],
  };
}

/** A problem on a line of what IR was compiled to, as one of that IR. */
export function problemOfIr(problem: Problem, { assembly, origins }: Compiled): Problem {
  const { line } = problem;
  const notes = problem.notes.map((note) => (/^line \d/.test(note) ? `${assembly.name}, ${note}` : note));
  return line === undefined ? problem : { ...problem, file: assembly.name, relatedLine: origins.get(line), notes };
}
