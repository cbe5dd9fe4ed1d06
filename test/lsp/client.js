/** A client of the built server, over its real standard input and output. */
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { createProtocolConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { MAIN, Workspace } from '../cli/workspace.js';

export class Client extends EventEmitter {
  /** Every notification of diagnostics, in order. */
  published = [];
  messages = [];
  documents = new Map();
  configuration = null;

  static async start({ files, options, configuration } = {}) {
    const client = new Client();
    const { connection } = client.connect(files);
    client.configuration = configuration;
    await connection.sendRequest('initialize', {
      processId: process.pid,
      rootUri: pathToFileURL(client.space.folder).href,
      capabilities: { workspace: { configuration: configuration !== undefined } },
      initializationOptions: options,
    });
    await connection.sendNotification('initialized', {});
    return client;
  }

  connect(files) {
    this.space = new Workspace(files);
    this.server = spawn(process.execPath, [MAIN, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
    const { stdin, stdout } = this.server;
    this.connection = createProtocolConnection(new StreamMessageReader(stdout), new StreamMessageWriter(stdin));
    this.connection.onNotification('textDocument/publishDiagnostics', (params) => {
      this.published.push(params);
      this.emit(params.uri, params);
    });
    this.connection.onNotification('window/showMessage', ({ message }) => this.messages.push(message));
    this.connection.onRequest('workspace/configuration', () => [this.configuration]);
    this.connection.listen();
    onTestFinished(() => void this.server.kill());
    return this;
  }

  uri(name) {
    return name.includes(':') ? name : pathToFileURL(this.space.path(name)).href;
  }

  /** Opens the document, or replaces its text. */
  write(name, text = this.space.text(name)) {
    const uri = this.uri(name);
    const version = (this.documents.get(name)?.version ?? 0) + 1;
    this.documents.set(name, TextDocument.create(uri, 'asm', version, text));
    if (version === 1) this.notify('textDocument/didOpen', { textDocument: { uri, languageId: 'asm', version, text } });
    else this.notify('textDocument/didChange', { textDocument: { uri, version }, contentChanges: [{ text }] });
    return this;
  }

  notify(method, params) {
    void this.connection.sendNotification(method, params);
    return this;
  }

  /** The next that are published for a file. */
  async diagnostics(name) {
    return (await once(this, this.uri(name)))[0].diagnostics;
  }

  /** `at` is some of the document's text, with a `|` where the cursor is. */
  ask(method, name, at, params) {
    const document = this.documents.get(name);
    const position = document.positionAt(document.getText().indexOf(at.replace('|', '')) + at.indexOf('|'));
    const range = { start: position, end: position };
    return this.connection.sendRequest(`textDocument/${method}`, {
      textDocument: { uri: document.uri },
      position,
      range,
      ...params,
    });
  }

  hints(name) {
    const range = { start: { line: 0, character: 0 }, end: { line: this.documents.get(name).lineCount, character: 0 } };
    return this.ask('inlayHint', name, '|', { range });
  }

  textIn(name, range) {
    return this.documents.get(name).getText(range);
  }

  /** The text with a code action applied. */
  applied(name, { edit }) {
    return TextDocument.applyEdits(this.documents.get(name), edit.changes[this.uri(name)]);
  }
}
