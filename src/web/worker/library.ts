/** An opened file: its code objects, and their kernels in the order of the file. */

import { check } from '../../check/check.js';
import { type ByteSource, readAll } from '../../core/byte-source.js';
import { InputError } from '../../core/errors.js';
import { utf8Text } from '../../core/text.js';
import { ElfFile } from '../../elf/file.js';
import { disassemble, type Finding, inspect } from '../../index.js';
import { KernelInspector } from '../../inspect/kernels/inspector.js';
import { gpuName, ORDERS, type Row, rowsOf } from '../../inspect/report/kernel-table.js';
import { counted } from '../../inspect/report/table.js';
import { isText, LARGEST_SOURCE } from '../../language/source-file.js';
import { findMembers } from '../../object/containers/find-members.js';
import { fileOffset, IR_NAMES, type IrKind, type Member } from '../../object/containers/member.js';
import type { Disassembly, Opened, Progress, Query, SortKey } from '../protocol/library.js';
import type { Problem } from '../protocol/listing.js';
import type { KernelReport, KernelRow } from '../protocol/report.js';
import { blobSource } from './blob-source.js';
import { listKernel } from './listing.js';
import { problemOfFinding } from './problems.js';
import { reportOf } from './report.js';

/** How often rows are sent while a file is read. Between batches the worker answers the page. */
const BATCH_MS = 150;

type Order = (a: Row, b: Row) => number;

const OWN_ORDERS: Partial<Record<SortKey, Order>> = {
  wave: (a, b) => b.kernel.wavefrontSize - a.kernel.wavefrontSize,
  limit: (a, b) => (b.kernel.occupancyLimit ?? '').localeCompare(a.kernel.occupancyLimit ?? ''),
};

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

function requireEditable(name: string, size: number): void {
  if (size > LARGEST_SOURCE) throw new InputError(`${name}: the editor takes sources of up to 16 MiB`);
}

export class Library {
  private readonly members = new Map<number, Member>();
  private readonly rows: Row[] = [];
  private readonly findings = new Map<Member, readonly Finding[]>();
  private sent = 0;

  constructor(private readonly onProgress: (progress: Progress) => void) {}

  async open(name: string, file: Blob | string): Promise<Opened> {
    const source = blobSource(name, typeof file === 'string' ? await fetchBlob(name, file) : file);
    if (source.size > 0 && isText(source)) {
      requireEditable(name, source.size);
      return { kind: 'source', text: utf8Text(readAll(source)) };
    }
    const notices = await this.read(name, source);
    if (this.rows.length === 0 && notices.length === 0) {
      notices.push(`${name}: ${this.members.size > 0 ? 'its code objects have no kernels' : 'holds no AMD GPU code'}`);
    }
    return { kind: 'binary', size: source.size, codeObjects: this.members.size, notices };
  }

  query({ search, gpu, sort }: Query): Uint32Array {
    const { rows } = this;
    const words = (search.match(/\S+/g) ?? []).map((word) => new RegExp(word.replace(/\W/g, '\\$&'), 'i'));
    const matches = ({ object, kernel }: Row) =>
      (gpu === '' || gpuName(object.target) === gpu) &&
      words.every((word) => word.test(kernel.demangledName) || word.test(kernel.name));
    const chosen = [...rows.keys()].filter((index) => matches(rows[index]));
    if (sort) {
      const order = OWN_ORDERS[sort.key] ?? ORDERS[sort.key];
      chosen.sort((a, b) => (sort.reversed ? -1 : 1) * order(rows[a], rows[b]));
    }
    return Uint32Array.from(chosen);
  }

  /** Details are read only now, since they are most of a library's metadata. */
  report(index: number): KernelReport {
    const { object, kernel } = this.rows[index];
    const { kernels } = inspect(this.memberOf(index), { details: true });
    return reportOf({ object, kernel: kernels[object.kernels.indexOf(kernel)] });
  }

  disassemble(index: number): Disassembly {
    const { name, contents } = this.memberOf(index);
    return listKernel(new ElfFile(name, contents), this.rows[index]);
  }

  /** The checker takes a whole code object, so its findings are kept for the next kernel. */
  check(index: number): Problem[] {
    const member = this.memberOf(index);
    const all = this.findings.get(member) ?? check(member.name, readAll(member.contents));
    this.findings.set(member, all);
    const { name } = this.rows[index].kernel;
    const own = all.filter(({ symbol }) => symbol === undefined || symbol === name);
    const listed = own.length > 0 ? this.disassemble(index).instructions : [];
    const lines = new Map<number | undefined, number>(listed.map(({ address, line }) => [address, line]));
    return own.map((each) =>
      problemOfFinding(each, (site) => (site.instruction ? lines.get(site.address) : undefined)),
    );
  }

  /** A shader's settings are not its own to take along, so it comes with its whole code object. */
  kernelSource(index: number): string {
    const { object, kernel } = this.rows[index];
    const { source } = disassemble(this.memberOf(index), { kernel: object.os === 'amdhsa' ? kernel.name : undefined });
    requireEditable(kernel.name, source.length);
    return source;
  }

  codeObject(index: number): Uint8Array {
    // A copy, since posting a view would send all of a decompressed bundle.
    return readAll(this.memberOf(index).contents).slice();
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

  private add(file: string, member: Member, inspector: KernelInspector): string[] {
    const { index, name, contents } = member;
    try {
      const info = inspector.inspect(new ElfFile(name, contents));
      const object = { file, member: index, location: name, sizeBytes: contents.size, ...info };
      for (const row of rowsOf([object])) this.rows.push(row);
      this.members.set(index, member);
      return [];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return [error.message];
    }
  }

  private send(fraction: number): void {
    const rows = this.rows
      .slice(this.sent)
      .map(({ object: { target, maxOccupancy }, kernel }): KernelRow => ({ object: { target, maxOccupancy }, kernel }));
    this.sent = this.rows.length;
    this.onProgress({ rows, fraction });
  }
}
