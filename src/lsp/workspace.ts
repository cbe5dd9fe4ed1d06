/** The open documents, grouped into units that are analysed anew whenever something that they read has changed. */
import { resolve } from 'node:path';
import { type Mark, marksOf } from '../language/assist/marks.js';
import type { SourceFile } from '../language/project.js';
import { includesIn } from '../language/text/definitions.js';
import { chosenGpu } from '../language/text/named-target.js';
import { DiskCache, findInclude } from './files.js';
import type { Runner } from './runner.js';
import type { Settings } from './settings.js';
import { Unit } from './unit.js';

export interface Listener {
  /** All the marks that a file now has. */
  publish(name: string, marks: readonly Mark[]): void;
  log(error: Error): void;
}

export class Workspace {
  /** By name, in the order in which they were opened. Call `update` after a change to it or to the two below. */
  readonly buffers = new Map<string, SourceFile>();
  /** Missing until the client has given them, and nothing is analysed before that. */
  settings: Settings | undefined = undefined;
  root = process.cwd();
  /** By the name of the main file. */
  private units = new Map<string, Unit>();
  /** The files that the assembler last included for each unit. The text does not show an include that a macro names. */
  private readonly included = new Map<string, readonly string[]>();
  /** The files in which each unit last had marks. */
  private readonly marked = new Map<string, readonly string[]>();
  private readonly disk = new DiskCache();

  constructor(
    private readonly runner: Runner,
    private readonly listener: Listener,
  ) {}

  private get folders(): string[] {
    return ['.', ...(this.settings?.includeDirs ?? [])].map((folder) => resolve(this.root, folder));
  }

  private read(name: string): SourceFile | undefined {
    return this.buffers.get(name) ?? this.disk.read(name);
  }

  include(path: string, from: SourceFile): SourceFile | undefined {
    const name = findInclude(path, from.name, this.folders, [...this.buffers.keys()]);
    return name === undefined ? undefined : this.read(name);
  }

  /** The units that an open file is part of, as they are on the disk now. */
  unitsOf(file: SourceFile): Unit[] {
    this.update();
    return [...this.units.values()].filter(({ files }) => files.includes(file));
  }

  update(): void {
    const { settings } = this;
    if (!settings) return;
    const all = Array.from(this.buffers.values(), (file) => this.filesOf(file));
    // Of documents that include each other, the one that was opened first stands for all.
    const isIncluded = (files: SourceFile[], at: number) =>
      all.some((other, i) => i !== at && other.includes(files[0]) && (i < at || !files.includes(other[0])));
    const before = this.units;
    this.units = new Map();
    for (const files of all.filter((each, at) => !isIncluded(each, at))) {
      const unit = before.get(files[0].name);
      const isCurrent =
        unit?.input.settings === settings &&
        unit.files.length === files.length &&
        unit.files.every((file, i) => file === files[i]);
      this.units.set(files[0].name, isCurrent ? unit : this.start(files, settings));
    }
    for (const [name, unit] of before) {
      if (this.units.get(name) !== unit) unit.outdate();
      if (this.units.has(name)) continue;
      this.included.delete(name);
      this.publish(name, []);
    }
    this.disk.keepOnly(new Set(all.flat().map(({ name }) => name)));
  }

  private filesOf(main: SourceFile): SourceFile[] {
    const reached = new Set([main]);
    for (const file of reached) for (const { path } of includesIn(file)) reached.add(this.include(path, file) ?? main);
    for (const name of this.included.get(main.name) ?? []) reached.add(this.read(name) ?? main);
    return [...reached];
  }

  private start(files: readonly SourceFile[], settings: Settings): Unit {
    const [main, ...others] = files;
    const { gpu } = chosenGpu({ main, others, gpu: settings.gpu ?? '' });
    const buffers = [...this.buffers.values()].filter((file) => file !== main);
    const unit = new Unit(
      { main, gpu, buffers, folders: this.folders, settings },
      files,
      this.runner,
      this.listener.log,
    );
    this.finish(unit).catch(this.listener.log);
    return unit;
  }

  private async finish(unit: Unit): Promise<void> {
    const result = await unit.checked;
    if (!result || unit.isOutdated) return;
    const { main } = unit.input;
    this.included.set(main.name, result.included);
    // An include that only the assembler found, or a change on the disk, outdates the result.
    this.update();
    if (unit.isOutdated) return;
    unit.marks = marksOf(result.problems, unit.projectAt(main), (name) =>
      unit.files.find((file) => file.name === name),
    );
    const open = unit.files.filter(({ name }) => this.buffers.has(name));
    this.publish(
      main.name,
      [...open, ...unit.marks.map(({ file }) => file)].map(({ name }) => name),
    );
    // It is then ready for the next hover.
    await unit.survey();
  }

  /** A file that several sources include has the marks of all, and each once. */
  private publish(main: string, names: readonly string[]): void {
    const marks = [...this.units.values()].flatMap((unit) => unit.marks ?? []);
    for (const name of new Set([...names, ...(this.marked.get(main) ?? [])])) {
      const own = marks.filter(({ file }) => file.name === name);
      this.listener.publish(name, [...new Map(own.map((mark) => [`${mark.from} ${mark.message}`, mark])).values()]);
    }
    if (names.length > 0) this.marked.set(main, names);
    else this.marked.delete(main);
  }
}
