/** Converts between the language core's values and the protocol's. Both count columns in UTF-16 code units. */
import { isAbsolute } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import {
  CompletionItemKind,
  type Diagnostic,
  DiagnosticSeverity,
  type DocumentSymbol,
  type Location,
  type Position,
  type Range,
  SymbolKind,
} from 'vscode-languageserver/node';
import type { Severity } from '../core/diagnostics.js';
import type { Completion } from '../language/assist/complete.js';
import type { Mark } from '../language/assist/marks.js';
import type { OutlineEntry } from '../language/assist/navigate.js';
import type { SourceFile } from '../language/project.js';
import type { DefinitionKind } from '../language/text/definitions.js';
import { type FileSpan, lineAt, lineSpan, type Span } from '../language/text/text.js';

/** A URI that is no local path, such as that of an untitled document, is its own name. */
export function nameOf(uri: string): string {
  try {
    return fileURLToPath(uri);
  } catch {
    return uri;
  }
}

export function offsetOf(file: SourceFile, { line, character }: Position): number {
  const { from, to } = lineSpan(file, line + 1);
  return Math.min(from + character, to);
}

export function positionOf(file: SourceFile, offset: number): Position {
  const line = lineAt(file, offset);
  return { line: line - 1, character: offset - lineSpan(file, line).from };
}

export const rangeOf = (file: SourceFile, { from, to }: Span): Range => ({
  start: positionOf(file, from),
  end: positionOf(file, to),
});

const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
};

export const COMPLETION_KINDS: Record<Completion['kind'], CompletionItemKind> = {
  instruction: CompletionItemKind.Operator,
  directive: CompletionItemKind.Keyword,
  modifier: CompletionItemKind.Property,
  label: CompletionItemKind.Reference,
  symbol: CompletionItemKind.Constant,
  register: CompletionItemKind.Variable,
  macro: CompletionItemKind.Method,
  parameter: CompletionItemKind.TypeParameter,
  kernel: CompletionItemKind.Function,
  argument: CompletionItemKind.Field,
};

const SYMBOL_KINDS: Record<DefinitionKind, SymbolKind> = {
  label: SymbolKind.Key,
  symbol: SymbolKind.Constant,
  register: SymbolKind.Variable,
  macro: SymbolKind.Method,
  parameter: SymbolKind.TypeParameter,
  kernel: SymbolKind.Function,
  argument: SymbolKind.Field,
};

export function symbolOf({ definition, children }: OutlineEntry): DocumentSymbol {
  const { file, name, kind, detail, extent } = definition;
  const [range, selectionRange] = [rangeOf(file, extent), rangeOf(file, definition)];
  return { name, detail, kind: SYMBOL_KINDS[kind], range, selectionRange, children: children.map(symbolOf) };
}

/** Clients escape URIs in different ways, so an open file is always given the one that it came with. */
export class Uris {
  readonly open = new Map<string, string>();

  of(name: string): string {
    return this.open.get(name) ?? (isAbsolute(name) ? pathToFileURL(name).href : name);
  }

  readonly location = (span: FileSpan): Location => ({ uri: this.of(span.file.name), range: rangeOf(span.file, span) });

  readonly diagnostic = (mark: Mark): Diagnostic => ({
    range: rangeOf(mark.file, mark),
    severity: SEVERITIES[mark.severity],
    code: mark.rule,
    source: 'wavesmith',
    message: mark.message,
    relatedInformation: mark.related.map((each) => ({ location: this.location(each), message: each.message })),
  });
}
