/** The connection to the editor: its life cycle, its documents and its settings. */
import { isAbsolute } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  type ClientCapabilities,
  createConnection,
  DidChangeConfigurationNotification,
  MessageType,
  ShowMessageNotification,
  StreamMessageReader,
  StreamMessageWriter,
  TextDocumentSyncKind,
  TextDocuments,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import manifest from '../../package.json' with { type: 'json' };
import { nameOf, Uris } from './convert.js';
import { answerRequests, CAPABILITIES } from './requests.js';
import { Runner } from './runner.js';
import { readSettings, SECTION, type Settings, sectionOf } from './settings.js';
import { Workspace } from './workspace.js';

/** Serves on standard input and output until the client goes. */
export function serve(workerScript: string): void {
  const connection = createConnection(new StreamMessageReader(process.stdin), new StreamMessageWriter(process.stdout));
  process.stdin.on('close', () => process.exit()).on('end', () => process.exit());
  process.stdout.on('error', () => process.exit());

  const documents = new TextDocuments(TextDocument);
  const uris = new Uris();
  const log = (error: Error) => connection.console.error(error.stack ?? error.message);
  const workspace = new Workspace(new Runner(workerScript), {
    log,
    publish(name, marks) {
      const uri = uris.of(name);
      void connection.sendDiagnostics({
        uri,
        version: documents.get(uri)?.version,
        diagnostics: marks.map(uris.diagnostic),
      });
    },
  });

  let client: ClientCapabilities['workspace'];
  let initial: Settings = {};
  let markReady = () => {};
  const ready = new Promise<void>((resolve) => {
    markReady = resolve;
  });
  const warned = new Set<string>();
  function warn(problem: string): void {
    const message = `wavesmith: ${problem}`;
    if (!warned.has(problem))
      void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
    warned.add(problem);
  }

  /** Hints depend on the settings and on other files, whose changes give the client no reason to ask again. */
  function refreshHints(): void {
    if (client?.inlayHint?.refreshSupport) connection.languages.inlayHint.refresh().catch(log);
  }

  /**
   * `pushed` is the section that came with a notification. Without it, the settings are requested from a client that
   * supports that.
   */
  async function configure(pushed?: unknown): Promise<void> {
    const section =
      pushed ?? (client?.configuration ? await connection.workspace.getConfiguration(SECTION).catch(log) : undefined);
    const settings = { ...initial, ...readSettings(section, warn) };
    if (isDeepStrictEqual(settings, workspace.settings)) return;
    if (workspace.settings) refreshHints();
    workspace.settings = settings;
    workspace.update();
    markReady();
  }

  connection.onInitialize(({ capabilities, initializationOptions, workspaceFolders, rootUri }) => {
    client = capabilities.workspace;
    initial = readSettings(sectionOf(initializationOptions) ?? initializationOptions, warn);
    const root = nameOf(workspaceFolders?.[0]?.uri ?? rootUri ?? '');
    if (isAbsolute(root)) workspace.root = root;
    const textDocumentSync = { openClose: true, change: TextDocumentSyncKind.Incremental, save: true } as const;
    return {
      capabilities: { ...CAPABILITIES, textDocumentSync },
      serverInfo: { name: 'wavesmith', version: manifest.version },
    };
  });
  connection.onInitialized(() => {
    if (client?.didChangeConfiguration?.dynamicRegistration) {
      connection.client.register(DidChangeConfigurationNotification.type, { section: SECTION }).catch(log);
    }
    configure().catch(log);
  });
  connection.onDidChangeConfiguration(({ settings }) => configure(sectionOf(settings)).catch(log));
  connection.onDidChangeWatchedFiles(() => workspace.update());

  documents.onDidChangeContent(({ document }) => {
    const name = nameOf(document.uri);
    uris.open.set(name, document.uri);
    // The client counts a byte order mark as a column and the assembler does not, but both count a space.
    const file = { name, text: document.getText().replace(/^\ufeff/, ' ') };
    workspace.buffers.set(name, file);
    if (workspace.unitsOf(file).some(({ input }) => input.main !== file)) refreshHints();
  });
  documents.onDidSave(() => workspace.update());
  documents.onDidClose(({ document }) => {
    const name = nameOf(document.uri);
    workspace.buffers.delete(name);
    workspace.update();
    uris.open.delete(name);
  });

  answerRequests(connection, workspace, uris, ready);
  documents.listen(connection);
  connection.listen();
}
