/** An opened file: its code objects, and their kernels and functions in the order of the file. */
import { type ByteSource, readAll } from '../../../core/bytes/byte-source.js';
import { InputError } from '../../../core/errors.js';
import { readable } from '../../../core/text/text.js';
import { ElfFile } from '../../../elf/file.js';
import { disassemble, inspect } from '../../../index.js';
import { KernelInspector } from '../../../inspect/kernels/inspector.js';
import { counted } from '../../../inspect/report/table.js';
import { memberFileName } from '../../../object/containers/file-name.js';
import { findMembers } from '../../../object/containers/find-members.js';
import { formatOf } from '../../../object/containers/formats.js';
import { fileOffset, IR_NAMES, type IrKind, type Member } from '../../../object/containers/member.js';
import { Symbols } from '../../../program/symbols.js';
import type { Disassembly, LibraryRow, Opened, Progress, Query } from '../../protocol/library.js';
import type { Problem } from '../../protocol/listing.js';
import type { KernelReport } from '../../protocol/report.js';
import { reportOf } from '../report.js';
import { blobSource } from './blob-source.js';
import { CallGraph, type Entry } from './call-graph.js';
import { findPlaces, type Place, problemsIn } from './findings.js';
import { type CodeListing, listCode } from './listing.js';
import { functionsOf, selectRows, type TableRow } from './rows.js';
import { requireEditable, textOf } from './text-file.js';

/** How often rows are sent while a file is read. Between batches the worker answers the page. */
const BATCH_MS = 150;
const BITCODE_ADVICE =
  "LLVM bitcode, not machine code. Compile it with 'wavesmith build' and open the result, or open its text (.ll) to edit it here";

/** The row that was last asked about. */
interface Current {
  readonly index: number;
  readonly graph: CallGraph;
  readonly entry: Entry;
  readonly listing: CodeListing;
}

async function fetchBlob(name: string, address: string): Promise<Blob> {
  if (new URL(address).origin !== location.origin) throw new InputError(`${name}: not on the page's own host`);
  try {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await response.blob();
  } catch (error) {
    throw new InputError(`cannot fetch ${name}: ${error instanceof Error ? error.message : error}`);
  }
}

export class Library {
  private readonly members = new Map<number, Member>();
  private readonly rows: TableRow[] = [];
  /** The checker takes a whole code object, so what it finds is kept for the next kernel. */
  private readonly places = new Map<Member, readonly Place[]>();
  private current: Current | undefined;
  private sent = 0;

  constructor(private readonly onProgress: (progress: Progress) => void) {}

  readText(name: string, file: Blob): string | undefined {
    return textOf(name, blobSource(name, file));
  }

  async open(name: string, file: Blob | string): Promise<Opened> {
    return this.openSource(name, blobSource(name, typeof file === 'string' ? await fetchBlob(name, file) : file));
  }

  async openSource(name: string, source: ByteSource): Promise<Opened> {
    const text = textOf(name, source);
    if (text !== undefined) return { kind: 'source', text };
    if (formatOf(source) === 'bitcode') throw new InputError(`${name}: ${BITCODE_ADVICE}`);
    const notices = await this.read(name, source);
    if (this.rows.length === 0 && notices.length === 0) {
      const lack = this.members.size > 0 ? 'its code objects have no kernels or functions' : 'holds no AMD GPU code';
      notices.push(`${name}: ${lack}`);
    }
    return { kind: 'binary', size: source.size, codeObjects: this.members.size, notices };
  }

  query(query: Query): Uint32Array {
    return selectRows(this.rows, query);
  }

  /** Details are read only now, since they are most of a library's metadata. */
  report(index: number): KernelReport {
    const { object, kernel, isFunction } = this.rows[index];
    if (isFunction) return reportOf({ object, kernel });
    const { kernels } = inspect(this.memberOf(index), { details: true });
    return reportOf({ object, kernel: kernels[object.kernels.indexOf(kernel)] });
  }

  disassemble(index: number): Disassembly {
    const { text, instructions, links } = this.select(index).listing;
    return { text, instructions, links };
  }

  check(index: number): Problem[] {
    const { graph, entry, listing } = this.select(index);
    const member = this.memberOf(index);
    const places = this.places.get(member) ?? findPlaces(graph.image);
    this.places.set(member, places);
    return problemsIn(graph.image, places, entry, listing);
  }

  /** A shader or a function has no settings of its own to take along, so it comes with its whole code object. */
  kernelSource(index: number): string {
    const { object, kernel } = this.rows[index];
    const header = object.os === 'amdhsa' ? this.select(index).entry.kernel?.symbol : undefined;
    const { source } = disassemble(this.memberOf(index), { kernel: header && readable(header.name) });
    requireEditable(kernel.name, source.length);
    return source;
  }

  codeObject(index: number): { name: string; bytes: Uint8Array } {
    const { object, member: label } = this.rows[index];
    const member = this.memberOf(index);
    const name = member.layers.length === 0 ? object.file : memberFileName(label.name ?? object.file, member);
    // A copy, since posting a view would send all of a decompressed bundle.
    return { name, bytes: readAll(member.contents).slice() };
  }

  private select(index: number): Current {
    const { current, rows } = this;
    if (current?.index === index) return current;
    const { object, kernel, isFunction } = rows[index];
    const { name, contents } = this.memberOf(index);
    const isSameObject = current && rows[current.index].object === object;
    const graph = isSameObject ? current.graph : new CallGraph(new ElfFile(name, contents));
    const isNamesake = (row: TableRow) =>
      row.object === object && row.isFunction === isFunction && row.kernel.name === kernel.name;
    const entry = graph.entryOf({
      name: kernel.name,
      occurrence: rows.filter(isNamesake).indexOf(rows[index]),
      isFunction,
      wavefrontSize: kernel.wavefrontSize === 32 ? 32 : 64,
    });
    this.current = { index, graph, entry, listing: listCode(graph, entry) };
    return this.current;
  }

  private memberOf(index: number): Member {
    return this.members.get(this.rows[index].object.member) as Member;
  }

  /** Returns what there is to say of the parts that could not be listed. */
  private async read(name: string, source: ByteSource): Promise<string[]> {
    const inspector = new KernelInspector();
    const notices: string[] = [];
    const modules = new Map<IrKind, number>();
    let due = performance.now() + BATCH_MS;
    for await (const found of findMembers(name, source)) {
      if (found.kind === 'damage') notices.push(found.message);
      else if (found.kind !== 'code-object') modules.set(found.kind, (modules.get(found.kind) ?? 0) + 1);
      else {
        notices.push(...this.add(name, found, inspector));
        if (performance.now() < due) continue;
        this.send(fileOffset(found) / source.size);
        await new Promise((resume) => setTimeout(resume));
        due = performance.now() + BATCH_MS;
      }
    }
    this.send(1);
    for (const [kind, count] of modules)
      notices.push(`${name}: holds ${counted(count, 'module')} of ${IR_NAMES[kind]}, not machine code`);
    return notices;
  }

  private add(file: string, found: Member, inspector: KernelInspector): string[] {
    const { index, name, contents, layers } = found;
    try {
      const elf = new ElfFile(name, contents);
      const symbols = new Symbols(elf);
      const info = inspector.inspect(elf, symbols);
      const object = { file, member: index, location: name, sizeBytes: contents.size, ...info };
      const member = { index, name: layers.find((layer) => layer.format === 'archive')?.name };
      for (const kernel of object.kernels) this.rows.push({ object, kernel, member, isFunction: false });
      for (const kernel of functionsOf(object, symbols)) this.rows.push({ object, kernel, member, isFunction: true });
      this.members.set(index, found);
      return [];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return [error.message];
    }
  }

  private send(fraction: number): void {
    const rows = this.rows
      .slice(this.sent)
      .map(
        ({ object: { target, maxOccupancy }, ...row }): LibraryRow => ({ object: { target, maxOccupancy }, ...row }),
      );
    this.sent = this.rows.length;
    this.onProgress({ rows, fraction });
  }
}
