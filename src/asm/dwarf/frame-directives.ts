/** The `.cfi_*` directives, which say how to find a function's caller. */

import { sleb, uleb } from '../../core/bytes/leb128.js';
import { Char, isWordStart } from '../../core/text/chars.js';
import { FrameOp, INLINE_OPERANDS } from '../../object/dwarf.js';
import type { Assembler } from '../assembler.js';
import type { Directive, DirectiveTable } from '../extension.js';
import { DATA_ALIGNMENT, type Frame, PC_REGISTER, writeFrames } from './frames.js';

/** DWARF's numbers for the registers, from AMDGPUUsage. LLVM takes those of wave64 whatever the target. */
function registerNumber(name: string): number | undefined {
  const [, bank, digits] = /^([sva])(\d+)$/.exec(name) ?? [];
  const index = Number(digits);
  if (bank === 's' && index < 106) return index < 64 ? 32 + index : 1024 + index;
  if (bank === 'v' && index < 256) return 2560 + index;
  if (bank === 'a' && index < 256) return 3072 + index;
  return new Map(Object.entries({ exec_lo: 1, pc: PC_REGISTER, exec: 17 })).get(name);
}

/** A directive that adds one instruction to the frame. */
interface Rule {
  readonly operands: readonly ('register' | 'number')[];
  encode(frame: Frame, ...operands: number[]): number[];
}

const factored = (offset: number): number => Math.trunc(offset / DATA_ALIGNMENT);

function savedAt(register: number, offset: number): number[] {
  const slots = factored(offset);
  if (slots < 0) return [FrameOp.OffsetExtendedSf, ...uleb(register), ...sleb(slots)];
  if (register < INLINE_OPERANDS) return [FrameOp.Offset | register, ...uleb(slots)];
  return [FrameOp.OffsetExtended, ...uleb(register), ...uleb(slots)];
}

function setCfaOffset(frame: Frame, offset: number): number[] {
  frame.cfaOffset = offset;
  return uleb(offset);
}

const onRegisters = (op: FrameOp, ...operands: 'register'[]): Rule => ({
  operands,
  encode: (_, ...registers) => [op, ...registers.flatMap(uleb)],
});

const RULES: Readonly<Record<string, Rule>> = {
  '.cfi_def_cfa': {
    operands: ['register', 'number'],
    encode: (frame, register, offset) => [FrameOp.DefCfa, ...uleb(register), ...setCfaOffset(frame, offset)],
  },
  '.cfi_llvm_def_aspace_cfa': {
    operands: ['register', 'number', 'number'],
    encode: (frame, register, offset, space) =>
      [FrameOp.LlvmDefAspaceCfa, uleb(register), setCfaOffset(frame, offset), uleb(space)].flat(),
  },
  '.cfi_def_cfa_offset': {
    operands: ['number'],
    encode: (frame, offset) => [FrameOp.DefCfaOffset, ...setCfaOffset(frame, offset)],
  },
  '.cfi_adjust_cfa_offset': {
    operands: ['number'],
    encode: (frame, change) => [FrameOp.DefCfaOffset, ...setCfaOffset(frame, frame.cfaOffset + change)],
  },
  '.cfi_offset': { operands: ['register', 'number'], encode: (_, register, offset) => savedAt(register, offset) },
  '.cfi_rel_offset': {
    operands: ['register', 'number'],
    encode: (frame, register, offset) => savedAt(register, offset - frame.cfaOffset),
  },
  '.cfi_val_offset': {
    operands: ['register', 'number'],
    encode: (_, register, offset) =>
      factored(offset) < 0
        ? [FrameOp.ValOffsetSf, ...uleb(register), ...sleb(factored(offset))]
        : [FrameOp.ValOffset, ...uleb(register), ...uleb(factored(offset))],
  },
  '.cfi_restore': {
    operands: ['register'],
    encode: (_, register) =>
      register < INLINE_OPERANDS ? [FrameOp.Restore | register] : [FrameOp.RestoreExtended, ...uleb(register)],
  },
  '.cfi_def_cfa_register': onRegisters(FrameOp.DefCfaRegister, 'register'),
  '.cfi_undefined': onRegisters(FrameOp.Undefined, 'register'),
  '.cfi_same_value': onRegisters(FrameOp.SameValue, 'register'),
  '.cfi_register': onRegisters(FrameOp.Register, 'register', 'register'),
  '.cfi_remember_state': onRegisters(FrameOp.RememberState),
  '.cfi_restore_state': onRegisters(FrameOp.RestoreState),
};

const FRAME_SECTIONS = ['.eh_frame', '.debug_frame'] as const;

export class FrameDirectives {
  readonly directives: DirectiveTable;
  private readonly frames: Frame[] = [];
  /** A function may be interrupted by another in another section. */
  private readonly open: Frame[] = [];
  private sections: readonly (typeof FRAME_SECTIONS)[number][] = ['.eh_frame'];

  constructor(private readonly assembler: Assembler) {
    const directives: Record<string, Directive> = {
      '.cfi_sections': () => this.chooseSections(),
      '.cfi_startproc': () => this.start(),
      '.cfi_endproc': () => this.end(),
      '.cfi_escape': () => this.escape(),
      '.cfi_return_column': () => this.returnColumn(),
      '.cfi_signal_frame': () => this.signalFrame(),
    };
    for (const name in RULES) directives[name] = () => this.apply(name, RULES[name]);
    this.directives = directives;
  }

  finish(version: number): void {
    const { object, reporter } = this.assembler;
    for (const { location } of this.open) reporter.error('this .cfi_startproc has no .cfi_endproc', location);
    if (this.frames.length === 0 || this.open.length > 0) return;
    for (const section of this.sections) writeFrames(object, section, this.frames, version);
  }

  private list(name: string, operands: readonly (string | number)[] = []): void {
    this.assembler.listing?.line(`\t${name} ${operands.join(', ')}`.trimEnd());
  }

  private current(): Frame {
    const { parser, input } = this.assembler;
    const message = 'no frame is open here: start one with .cfi_startproc';
    return this.open.at(-1) ?? parser.fail(message, input.statementStart);
  }

  private register(): number {
    const { parser, scanner } = this.assembler;
    const at = parser.position();
    const number = isWordStart(scanner.peek()) ? registerNumber(parser.name()) : parser.absolute();
    return number !== undefined && number >= 0 ? number : parser.fail('expected a register or its DWARF number', at);
  }

  private chooseSections(): void {
    const { parser } = this.assembler;
    const message = '.cfi_sections takes .eh_frame, .debug_frame or both';
    const names: string[] = [];
    parser.list(() => {
      const at = parser.position();
      const name = parser.name(message);
      names.push(FRAME_SECTIONS.find((known) => known === name) ?? parser.fail(message, at));
    });
    this.sections = FRAME_SECTIONS.filter((name) => names.includes(name));
    this.list('.cfi_sections', this.sections);
  }

  private start(): void {
    const { parser, scanner, object, input } = this.assembler;
    const at = parser.position();
    const simple = !scanner.atEnd();
    const message = "only 'simple' may follow .cfi_startproc";
    if (simple && parser.name(message) !== 'simple') parser.fail(message, at);
    if (this.open.at(-1)?.start.section === object.section.id) {
      parser.fail('the open frame needs its .cfi_endproc before another starts in this section', input.statementStart);
    }
    const start = object.mark();
    const frame = { location: input.locate(), start, end: start, instructions: [], cfaOffset: 0, simple };
    this.frames.push(frame);
    this.open.push(frame);
    this.list('.cfi_startproc', simple ? ['simple'] : []);
  }

  private end(): void {
    const frame = this.current();
    this.open.pop();
    frame.end = this.mark(frame);
    this.list('.cfi_endproc');
  }

  private mark({ start }: Frame) {
    const { object, parser, input } = this.assembler;
    input.chargeRecord();
    if (start.section === object.section.id) return object.mark();
    return parser.fail('this directive must be in the section of its .cfi_startproc', input.statementStart);
  }

  private apply(name: string, rule: Rule): void {
    const { parser } = this.assembler;
    const operands = rule.operands.map((kind, index) => {
      if (index > 0) parser.expect(Char.Comma);
      return kind === 'register' ? this.register() : parser.absolute();
    });
    const frame = this.current();
    frame.instructions.push({ label: this.mark(frame), bytes: rule.encode(frame, ...operands) });
    this.list(name, operands);
  }

  private escape(): void {
    const { parser, scanner, listing } = this.assembler;
    const bytes: number[] = [];
    do bytes.push(parser.absolute() & 0xff);
    while (scanner.accept(Char.Comma));
    const frame = this.current();
    frame.instructions.push({ label: this.mark(frame), bytes });
    // llvm-mc follows this one with a blank line.
    listing?.line(`\t.cfi_escape ${bytes.map((byte) => `0x${byte.toString(16).padStart(2, '0')}`).join(', ')}\n`);
  }

  private returnColumn(): void {
    const register = this.register();
    this.current().returnColumn = register;
    this.list('.cfi_return_column', [register]);
  }

  private signalFrame(): void {
    this.current().signal = true;
    this.list('.cfi_signal_frame');
  }
}
