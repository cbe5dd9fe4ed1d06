import { InputError } from '../../core/errors.js';
import { ElfFile } from '../../elf/file.js';
import type { KernelInspector } from '../../inspect/kernels/inspector.js';
import type { ListedObject, Origin } from '../../inspect/report/kernel-table.js';
import type { IrKind, Member } from '../../object/containers/member.js';
import { inputName } from './files.js';
import { type Choice, NothingFound, openMembers } from './open-input.js';
import type { Progress } from './terminal.js';

export interface ListedIr extends Origin {
  readonly target: string | null;
}

/** Reads files for `info`. A fault is reported when it is met, and the reading goes on. */
export class Inventory {
  readonly ir: Readonly<Record<IrKind, ListedIr[]>> = { bitcode: [], spirv: [] };
  readonly errors: string[] = [];

  constructor(
    private readonly inspector: KernelInspector,
    private readonly choice: Choice,
    private readonly progress: Progress,
  ) {}

  /** A file with nothing that was asked for is a fault only if all the files are like that. */
  async *objects(paths: readonly string[]): AsyncGenerator<ListedObject> {
    const empty: string[] = [];
    for (const path of paths) {
      const file = inputName(path);
      try {
        for await (const found of openMembers(path, this.choice, (fraction) => this.progress.update(file, fraction))) {
          if (found.kind === 'damage') this.fail(found.message);
          else yield* this.read(file, found);
        }
      } catch (error) {
        if (error instanceof NothingFound) empty.push(error.message);
        else this.caught(error);
      }
    }
    this.progress.clear();
    if (empty.length === paths.length) for (const message of empty) this.fail(message);
  }

  fail(message: string): void {
    this.progress.clear();
    this.errors.push(message);
    process.stderr.write(`info: error: ${message}\n`);
  }

  private read(file: string, { kind, index, name, target, contents }: Member): ListedObject[] {
    const origin = { file, member: index, location: name, sizeBytes: contents.size };
    try {
      if (kind === 'code-object') {
        const info = this.inspector.inspect(new ElfFile(name, contents));
        return [{ ...origin, ...info, target: info.target ?? target ?? null }];
      }
      this.ir[kind].push({ ...origin, target: target ?? null });
    } catch (error) {
      this.caught(error);
    }
    return [];
  }

  private caught(error: unknown): void {
    if (!(error instanceof InputError)) throw error;
    this.fail(error.message);
  }
}
