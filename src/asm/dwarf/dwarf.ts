import { byteString, utf8Bytes } from '../../core/text/text.js';
import type { Assembler } from '../assembler.js';
import type { DirectiveTable, Extension } from '../extension.js';
import { FrameDirectives } from './frame-directives.js';
import { LineDirectives } from './line-directives.js';
import { LineTable } from './line-table.js';
import { SourceUnit } from './source-unit.js';

const DEFAULT_VERSION = 4;

/** Debug information: that which the source's directives give, or else, on request, the source's own lines. */
export class Dwarf implements Extension {
  readonly directives: DirectiveTable;
  readonly label: Extension['label'];
  private readonly table: LineTable;
  private readonly lines: LineDirectives;
  private readonly frames: FrameDirectives;
  private sourceUnit: SourceUnit | undefined;

  constructor(assembler: Assembler) {
    const { recordLines, dwarfVersion = DEFAULT_VERSION, compilationDirectory = '' } = assembler.options;
    this.table = new LineTable(assembler.object, dwarfVersion, byteString(utf8Bytes(compilationDirectory)));
    this.sourceUnit = recordLines ? new SourceUnit(assembler, this.table) : undefined;
    this.label = recordLines ? (symbol) => this.sourceUnit?.label(symbol) : undefined;
    this.lines = new LineDirectives(assembler, this.table, () => this.stopRecordingLines());
    this.frames = new FrameDirectives(assembler);
    this.directives = { '.file': () => this.lines.file(), '.loc': () => this.lines.loc(), ...this.frames.directives };
  }

  instruction(): void {
    this.lines.placePending();
    this.sourceUnit?.instruction();
  }

  ignoresInstructions(): boolean {
    return !this.sourceUnit && !this.lines.hasPending;
  }

  finish(): void {
    const { table } = this;
    this.frames.finish(table.version);
    if (!this.lines.finish()) return;
    this.sourceUnit?.write();
    if (!table.files.isEmpty) table.write();
  }

  /** A source that numbers its own files came from a compiler, whose lines are the better ones. */
  private stopRecordingLines(): void {
    if (this.sourceUnit) this.table.clear();
    this.sourceUnit = undefined;
  }
}
