import { hashOf, NameIndex, NO_NAME } from './name-index.js';
import type { Scanner } from './scanner.js';

/** A map from byte strings that can look up a scanned word without making a string of it. */
export class NameTable<T> {
  /** In insertion order. */
  readonly names: string[] = [];
  readonly values: T[] = [];
  private readonly index = new NameIndex();

  constructor(entries: Iterable<readonly [string, T]> = []) {
    for (const [name, value] of entries) this.set(name, value);
  }

  /** The value of the word that `scanner` scanned last. */
  find(scanner: Scanner): T | undefined {
    const id = this.index.findWord(scanner);
    return id === NO_NAME ? undefined : this.values[id];
  }

  get(name: string): T | undefined {
    const id = this.index.find(name);
    return id === NO_NAME ? undefined : this.values[id];
  }

  set(name: string, value: T): void {
    const hash = hashOf(name);
    let id = this.index.find(name, hash);
    if (id === NO_NAME) {
      id = this.index.add(name, hash);
      this.names.push(name);
    }
    this.values[id] = value;
  }

  /** `set` for the last scanned word, which `find` has not found and whose text is `name`. */
  addWord(scanner: Scanner, name: string, value: T): void {
    this.index.addWord(scanner);
    this.names.push(name);
    this.values.push(value);
  }
}
