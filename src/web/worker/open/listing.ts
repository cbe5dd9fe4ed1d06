/** Code as it lies in the file: each instruction at its own address, and a link wherever a branch or a call goes. */
import { hex, readable } from '../../../core/text/text.js';
import { demangle } from '../../../demangle/demangle.js';
import { RELOCATION_NAMES, RelocationType } from '../../../elf/constants.js';
import { NONE } from '../../../graph/adjacency.js';
import { safe } from '../../../inspect/report/table.js';
import { printed, wordsOf } from '../../../language/assist/machine-code.js';
import type { Routine } from '../../../program/flow/routine.js';
import { PrintingDecoder } from '../../../syntax/printers.js';
import { shortTargetId } from '../../../target/target-id.js';
import type { Disassembly, Link } from '../../protocol/library.js';
import type { ListedInstruction } from '../../protocol/listing.js';
import type { CallGraph, Entry } from './call-graph.js';
import type { RelocatedField } from './relocations.js';

/** Marks the place in an instruction's text where a label or a symbol goes. */
const NAME_MARK = '\0';

interface Statement {
  /** In the image. */
  readonly at: number;
  readonly routine: Routine;
  readonly words: number[];
  readonly text: string;
  /** Where it branches, jumps or calls to. It is NaN for a call that could not be followed. */
  readonly destination: number | undefined;
  readonly field: RelocatedField | undefined;
}

export interface CodeListing extends Disassembly {
  /** The line of each instruction, by its address in the image. */
  readonly lines: ReadonlyMap<number, number>;
}

/** Where the calls and jumps of a routine go, as far as the tracer could follow them. */
function destinationsOf({ flow: { addresses, instructions } }: CallGraph, routine: Routine): Map<number, number> {
  const destinations = new Map<number, number>();
  for (const { start, end, target, tail } of routine.blocks) {
    for (let index = start; index < end; index++) {
      const { flow } = instructions[index].kind;
      const jump = target === NONE ? tail?.entry : addresses[routine.blocks[target].start];
      if (flow === 'call') destinations.set(addresses[index], routine.calls.get(index)?.entry ?? Number.NaN);
      else if (flow === 'jump' && jump !== undefined) destinations.set(addresses[index], jump);
    }
  }
  return destinations;
}

/** All that lies within the routine's symbol, whether it can run or not, and whatever else its branches reach. */
function* statementsOf(graph: CallGraph, routine: Routine): Generator<Statement> {
  const { bytes, start } = routine.region;
  const decoder = new PrintingDecoder(routine.machine);
  const destinations = destinationsOf(graph, routine);
  const traced = new Set(graph.flow.addresses.slice(routine.start, routine.end));

  function read(at: number): Statement {
    const decoded = decoder.decode(bytes, at - start, bytes.length);
    const addresses = Array.from({ length: decoded / 4 }, (_, word) => at + 4 * word);
    // Data between instructions may look like the start of one that would swallow the next.
    const isData = decoded === 0 || (!traced.has(at) && addresses.some((address) => traced.has(address)));
    const size = isData ? 4 : decoded;
    const words = wordsOf(bytes.subarray(at - start, at - start + size));
    const fieldAt = (isData ? undefined : addresses.find((address) => graph.relocations.has(address))) ?? at;
    const field = graph.relocations.get(fieldAt);
    if (isData) return { at, routine, words, text: `.long ${hex(words[0])}`, destination: undefined, field };
    const offset = decoder.branchOffset();
    const branch = offset === undefined ? undefined : at + (graph.image.distances.get(at) ?? size + 4 * offset);
    const hasName = field ? branch !== undefined || fieldAt === at + 4 * decoder.draft.size : branch !== undefined;
    const text = printed((sink) => {
      decoder.draft.printDeferred = hasName ? () => sink.text(NAME_MARK) : undefined;
      decoder.print(sink);
    });
    return { at, routine, words, text, destination: branch ?? destinations.get(at), field };
  }

  const end = graph.endOf(routine);
  let at = routine.entry;
  while (at + 4 <= end) {
    const statement = read(at);
    yield statement;
    at += 4 * statement.words.length;
  }
  const outside = [...traced].filter((address) => address >= at || address < routine.entry);
  const isBefore = (address: number) => Number(address < routine.entry);
  for (const address of outside.sort((a, b) => isBefore(a) - isBefore(b) || a - b)) yield read(address);
}

class ListingWriter {
  private readonly statements = new Map<number, Statement>();
  /** What is said above each function, by its entry. */
  private readonly headings = new Map<number, string[]>();

  constructor(
    private readonly graph: CallGraph,
    private readonly symbol: string,
    private readonly root: Routine,
  ) {
    const { called, possible } = graph.reach(root);
    for (const routine of called) this.add(routine, []);
    for (const routine of possible) this.add(routine, ['This function may be reached through a pointer.']);
  }

  write(): CodeListing {
    const { graph, statements, root } = this;
    const gpu = shortTargetId(graph.image.target);
    const targets = new Set(Array.from(statements.values(), ({ destination }) => destination));
    const text = [`${safe(this.symbol)}:`];
    const labelLines = new Map([[root.entry, 1]]);
    const lines = new Map<number, number>();
    const instructions: ListedInstruction[] = [];
    const uses: Link[] = [];
    let next = root.entry;
    for (const statement of statements.values()) {
      const { at, routine, words } = statement;
      const heading = at === root.entry ? undefined : this.headings.get(at);
      if (heading || at !== next) text.push('', ...(heading ?? []).map((comment) => `; ${safe(comment)}`));
      if ((heading || targets.has(at)) && at !== root.entry) labelLines.set(at, text.push(`${this.labelOf(at)}:`));
      const { before, name = '', after = '', address } = this.spell(statement);
      const line = text.push(`  ${before}${name}${after}`);
      const from = before.length + 2;
      if (address !== undefined) uses.push({ line, from, to: from + name.length, target: address });
      lines.set(at, line);
      const { wavefrontSize } = routine.machine;
      instructions.push({ line, address: this.shownAddress(at), words, gpu, wavefrontSize });
      next = at + 4 * words.length;
    }
    const links = uses.flatMap((use) => {
      const target = labelLines.get(use.target);
      return target === undefined ? [] : { ...use, target };
    });
    return { text: text.join('\n'), instructions, links, lines };
  }

  private add(routine: Routine, remarks: readonly string[]): void {
    const label = this.graph.labelAt(routine.entry) ?? '';
    const demangled = demangle(label);
    this.headings.set(routine.entry, demangled === label ? [...remarks] : [...remarks, readable(demangled)]);
    for (const statement of statementsOf(this.graph, routine)) {
      if (!this.statements.has(statement.at)) this.statements.set(statement.at, statement);
    }
  }

  /** A statement's text around the one name in it, and the address that the name stands for. */
  private spell(statement: Statement): { before: string; name?: string; after?: string; address?: number } {
    const { text, words, destination, field } = statement;
    const [before, after] = text.split(NAME_MARK);
    const isListed = destination !== undefined && this.statements.has(destination);
    if (field && !(isListed && field.type === RelocationType.Rel16)) {
      const named = { name: safe(field.expression), after, address: field.address };
      return { before: after === undefined ? `${text}  ; ${RELOCATION_NAMES[field.type]} ` : before, ...named };
    }
    if (after !== undefined) {
      const name = isListed ? this.labelOf(destination) : `${words[0] & 0xffff}`;
      return { before, name, after, address: destination };
    }
    if (!isListed) return { before: Number.isNaN(destination) ? `${text}  ; the callee is not known` : text };
    const label = this.graph.labelAt(destination);
    const name = label ? safe(readable(demangle(label))) : this.labelOf(destination);
    return { before: `${text}  ; `, name, address: destination };
  }

  private labelOf(address: number): string {
    if (address === this.root.entry) return safe(this.symbol);
    const label = this.graph.labelAt(address);
    if (label) return safe(readable(label));
    const { image } = this.graph;
    const region = image.regionAt(address);
    const section = image.isRelocatable && region !== this.root.region ? `${region?.section.index}_` : '';
    return `.L${section}${this.shownAddress(address).toString(16)}`;
  }

  /** In an unlinked object it is the offset in the section, as in a finding. */
  private shownAddress(address: number): number {
    const { image } = this.graph;
    return image.isRelocatable ? address - (image.regionAt(address)?.start ?? 0) : address;
  }
}

/** A kernel or a function, and after it every function that it may call. */
export function listCode(graph: CallGraph, { symbol, routine }: Entry): CodeListing {
  if (routine) return new ListingWriter(graph, symbol, routine).write();
  const text = `; The code object has no code for ${safe(symbol)}.`;
  return { text, instructions: [], links: [], lines: new Map() };
}
