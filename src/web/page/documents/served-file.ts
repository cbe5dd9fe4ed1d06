/** The source that `explore` was given, as its server lets the page read and replace it. */
import { sameBytes, utf8Bytes } from '../../../core/text/text.js';
import { FILE_ID_HEADER } from '../../../language/source-file.js';
import { withLineFeeds } from './document.js';

/** What the file holds at one moment. */
export interface FileVersion {
  /** The server's entity tag. */
  readonly tag: string;
  readonly text: string;
  /** Gives a text this version's line ends and byte order mark. Undefined if the file is not UTF-8. */
  readonly encode: ((text: string) => string) | undefined;
}

const BYTE_ORDER_MARK = '\ufeff';

function versionOf(tag: string, bytes: ArrayBuffer): FileVersion {
  const contents = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  const mark = contents.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const lineEnd = /\r\n?|\n/.exec(contents)?.[0] ?? '\n';
  // A byte that is not UTF-8 has become a replacement character, and writing that back would damage the file.
  const isUtf8 = sameBytes(utf8Bytes(contents), new Uint8Array(bytes));
  return {
    tag,
    text: withLineFeeds(contents.slice(mark.length)),
    encode: isUtf8 ? (text) => mark + text.replaceAll('\n', lineEnd) : undefined,
  };
}

async function ask(address: string, request: RequestInit): Promise<Response> {
  const response = await fetch(address, request).catch(() => undefined);
  if (!response) throw new Error('explore is no longer running');
  // After a restart the file has another address.
  if (response.status === 404) throw new Error('explore has been restarted, so open the address that it printed');
  if (response.status >= 400) throw new Error(await response.text());
  return response;
}

export class ServedFile {
  private known: FileVersion | undefined;

  private constructor(
    readonly id: string,
    readonly name: string,
    private readonly address: string,
  ) {}

  /** Undefined for a binary, a pipe, or a file of a static host. */
  static async find(name: string, address: string): Promise<ServedFile | undefined> {
    if (new URL(address).origin !== location.origin) return undefined;
    const response = await fetch(address, { method: 'HEAD' }).catch(() => undefined);
    const id = response?.headers.get(FILE_ID_HEADER);
    return id ? new ServedFile(id, name, address) : undefined;
  }

  async read(): Promise<FileVersion> {
    const { known } = this;
    const response = await ask(this.address, { headers: known && { 'If-None-Match': known.tag } });
    if (known && response.status === 304) return known;
    const tag = response.headers.get('ETag');
    if (tag === null) throw new Error('it is no longer a source of up to 16 MiB');
    this.known = versionOf(tag, await response.arrayBuffer());
    return this.known;
  }

  /** The server refuses if the file is no longer `version`. */
  async replace(version: FileVersion, text: string): Promise<void> {
    if (!version.encode) throw new Error('it is not UTF-8, and saving would change its other bytes');
    await ask(this.address, { method: 'PUT', headers: { 'If-Match': version.tag }, body: version.encode(text) });
  }
}
