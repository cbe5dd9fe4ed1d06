/** Answers the requests about a document. Those that the text decides never wait for the worker. */
import { setTimeout as delay } from 'node:timers/promises';
import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Connection,
  LSPErrorCodes,
  MarkupKind,
  ResponseError,
  type ServerCapabilities,
  type TextDocumentIdentifier,
  type TextDocumentPositionParams,
} from 'vscode-languageserver/node';
import { completionsAt } from '../language/assist/completions.js';
import { liveHints } from '../language/assist/hints.js';
import { hover } from '../language/assist/hover.js';
import { covers, findDefinitions, findReferences, outline } from '../language/assist/navigate.js';
import { fixAll, needsGuard, type QuickFix, quickFixes } from '../language/assist/quick-fixes.js';
import { isIr, type Project, type SourceFile } from '../language/project.js';
import { includesIn } from '../language/text/definitions.js';
import { lineAt } from '../language/text/text.js';
import { COMPLETION_KINDS, nameOf, offsetOf, positionOf, rangeOf, symbolOf, type Uris } from './convert.js';
import type { Unit } from './unit.js';
import type { Workspace } from './workspace.js';

export const CAPABILITIES: ServerCapabilities = {
  completionProvider: { triggerCharacters: ['.', '\\'] },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  documentSymbolProvider: true,
  inlayHintProvider: true,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.SourceFixAll] },
};

/** How long a hover waits for the worker before it answers from the text alone. */
const HOVER_WAIT_MS = 400;

interface Context {
  readonly file: SourceFile;
  /** The first unit that has the file. */
  readonly unit: Unit | undefined;
  readonly project: Project;
  /** The files of every unit that has it. */
  readonly files: readonly SourceFile[];
}

export function answerRequests(connection: Connection, workspace: Workspace, uris: Uris, ready: Promise<void>): void {
  /**
   * Wraps a handler. It answers null for a document that is not open, and `ContentModified` for one that changes
   * meanwhile.
   */
  const about =
    <Params extends { textDocument: TextDocumentIdentifier }, Answer>(
      answer: (context: Context, params: Params) => Answer | Promise<Answer>,
    ) =>
    async (params: Params): Promise<Answer | null> => {
      const name = nameOf(params.textDocument.uri);
      const file = workspace.buffers.get(name);
      if (!file) return null;
      const units = workspace.unitsOf(file);
      const project = units[0]?.projectAt(file) ?? { main: file, gpu: '', others: [] };
      const files = [...new Set([file, ...units.flatMap((unit) => unit.files)])];
      const result = await answer({ file, unit: units[0], project, files }, params);
      if (workspace.buffers.get(name) === file) return result;
      throw new ResponseError(LSPErrorCodes.ContentModified, 'the document has changed');
    };
  const cursorOf = (file: SourceFile, { position }: TextDocumentPositionParams) => ({
    file,
    offset: offsetOf(file, position),
  });

  /** Waits for the survey of the file's unit, and starts again if an include changes meanwhile. */
  async function currentSurvey(file: SourceFile) {
    await ready;
    for (;;) {
      const [unit] = workspace.unitsOf(file);
      const survey = await unit?.survey();
      if (!unit?.isOutdated) return survey;
    }
  }

  connection.onCompletion(
    about(({ file, project }, params) => {
      const { offset } = cursorOf(file, params);
      const { from, offers } = completionsAt(project, offset);
      // Editors differ in whether a dot is part of a word, so each item says what it replaces.
      const range = rangeOf(file, { from, to: offset });
      return offers.map(({ label, detail, kind }) => ({
        label,
        detail,
        kind: COMPLETION_KINDS[kind],
        textEdit: { range, newText: label },
      }));
    }),
  );

  connection.onHover(
    about(async ({ file, project }, params) => {
      const survey = await Promise.race([currentSurvey(file), delay(HOVER_WAIT_MS, undefined)]);
      const found = hover(project, cursorOf(file, params).offset, survey);
      return found && { range: rangeOf(file, found), contents: { kind: MarkupKind.Markdown, value: found.markdown } };
    }),
  );

  connection.onDefinition(
    about(({ file, files }, params) => {
      const cursor = cursorOf(file, params);
      const path = includesIn(file).find((each) => covers(each, cursor.offset))?.path;
      const included = path && workspace.include(path, file);
      return (included ? [{ file: included, from: 0, to: 0 }] : findDefinitions(files, cursor)).map(uris.location);
    }),
  );

  connection.onReferences(
    about(({ file, files }, params) =>
      findReferences(files, cursorOf(file, params), params.context.includeDeclaration).map(uris.location),
    ),
  );

  connection.onDocumentSymbol(about(({ file }) => outline(file).map(symbolOf)));

  connection.languages.inlayHint.on(
    about(async ({ file }, { range }) => {
      const survey = await currentSurvey(file);
      const hints = survey ? liveHints(file, survey, range.start.line + 1, range.end.line + 1) : [];
      return hints.map(({ offset, label, tooltip }) => ({
        position: positionOf(file, offset),
        label,
        tooltip,
        paddingLeft: true,
      }));
    }),
  );

  async function codeActions({ file, unit, project }: Context, { range, context, textDocument }: CodeActionParams) {
    if (!unit || isIr(file)) return [];
    const isWanted = (kind: string) => context.only?.some((each) => `${kind}.`.startsWith(`${each}.`));
    // An editor asks for this when it saves, which may be before the check has ended.
    const fixesAll = isWanted(CodeActionKind.SourceFixAll) === true;
    const marks = (isWanted(CodeActionKind.QuickFix) === false ? [] : (unit.marks ?? [])).filter(
      (mark) =>
        mark.file === file && lineAt(file, mark.to) > range.start.line && lineAt(file, mark.from) <= range.end.line + 1,
    );
    const plans = file === unit.input.main && (fixesAll || marks.some(needsGuard));
    const guards = (plans && (await unit.guards())) || [];
    const action = ({ title, changes, isPreferred }: QuickFix, kind: string): CodeAction => ({
      title,
      kind,
      isPreferred,
      edit: {
        changes: { [textDocument.uri]: changes.map((each) => ({ range: rangeOf(file, each), newText: each.insert })) },
      },
    });
    const actions: CodeAction[] = marks.flatMap((mark) =>
      quickFixes(project, mark, guards).map((fix) => ({
        ...action(fix, CodeActionKind.QuickFix),
        diagnostics: [uris.diagnostic(mark)],
      })),
    );
    if (guards.length > (fixesAll ? 0 : 1)) {
      actions.push(action(fixAll(guards), fixesAll ? CodeActionKind.SourceFixAll : CodeActionKind.QuickFix));
    }
    // Two findings on a line may have the same fix.
    return [...new Map(actions.map((each) => [JSON.stringify([each.title, each.edit]), each])).values()];
  }
  connection.onCodeAction(about(codeActions));
}
