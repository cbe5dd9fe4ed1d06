import { byteString } from '../core/text/text.js';

/** Reads a SHT_STRTAB. It is decoded once, so that each name is a slice. */
export class StringTableView {
  private readonly text: string;

  constructor(
    bytes: Uint8Array,
    private readonly fail: (cause: string) => never,
  ) {
    this.text = byteString(bytes);
  }

  /** A byte string. */
  at(offset: number): string {
    if (offset === 0) return '';
    const end = this.text.indexOf('\0', offset);
    if (end < 0) this.fail(`holds no terminated string at offset ${offset}`);
    return this.text.slice(offset, end);
  }
}
