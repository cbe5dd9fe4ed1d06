import type { Diagnostic, Severity, SourcePlace } from '../../core/diagnostics.js';
import type { AssemblerOptions } from '../options.js';
import type { Location } from './source.js';

/** Thrown to give up a statement. It is no `Error`, since capturing a stack costs more than the statement did. */
export class StatementError {
  constructor(
    readonly message: string,
    readonly location: Location | undefined,
    /** Nothing more is read. */
    readonly fatal = false,
  ) {}
}

/** Of a longer chain of macros, the two ends say enough. */
const SHOWN_CALLS = 20;

/** A warning inside a long repeat says nothing new after this many times. */
const MOST_WARNINGS = 100_000;

/** With a note for each macro call and include that led there. */
export function diagnosticAt(
  severity: Severity,
  message: string,
  location: Location | undefined,
  placeOf = ({ source, offset }: Location): SourcePlace => source.place(offset),
): Diagnostic {
  const notes: Diagnostic[] = [];
  for (let source = location?.source; source?.parent; source = source.parent) {
    const place = placeOf({ source: source.parent, offset: source.calledAt });
    const message =
      source.kind === 'file' ? 'in the file included here' : 'in the macro or repeat that is expanded here';
    notes.push({ severity: 'note', message, place });
  }
  notes.splice(SHOWN_CALLS / 2, notes.length - SHOWN_CALLS);
  return { severity, message, place: location && placeOf(location), notes };
}

/** Collects the diagnostics of one run. */
export class Reporter {
  readonly diagnostics: Diagnostic[] = [];
  errorCount = 0;

  constructor(private readonly options: AssemblerOptions) {}

  error(message: string, location?: Location): void {
    this.errorCount++;
    this.add('error', message, location);
  }

  warning(message: string, location?: Location): void {
    if (this.options.warnings === 'fatal') this.error(message, location);
    else if (this.options.warnings !== 'ignore' && this.diagnostics.length < MOST_WARNINGS)
      this.add('warning', message, location);
  }

  /** Runs `step`, and reports the `StatementError` that it may throw. Says whether to go on. */
  attempt(step: () => void): boolean {
    try {
      step();
      return true;
    } catch (error) {
      if (!(error instanceof StatementError)) throw error;
      this.error(error.message, error.location);
      return !error.fatal;
    }
  }

  private add(severity: Severity, message: string, location: Location | undefined): void {
    this.diagnostics.push(diagnosticAt(severity, message, location, (each) => this.place(each)));
  }

  private place({ source, offset }: Location): SourcePlace {
    const place = source.place(offset);
    if (source.kind === 'file' || this.options.dialect === 'native') return place;
    return { ...place, file: '<instantiation>', line: source.linesBefore(offset) + 1 };
  }
}
