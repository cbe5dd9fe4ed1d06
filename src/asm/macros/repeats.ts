import { Char } from '../../core/text/chars.js';
import { byteStringBytes } from '../../core/text/text.js';
import type { Assembler } from '../assembler.js';
import type { DirectiveTable } from '../extension.js';
import type { Input } from '../parse/input.js';
import type { Repetition, Source } from '../parse/source.js';
import { Arguments } from './arguments.js';
import { brackets, skipBody, startBody } from './body.js';
import type { Macros } from './macros.js';
import { Template } from './template.js';

const REPEAT_BRACKETS = brackets(['.rep', '.rept', '.irp', '.irpc'], ['.endr']);
const UNCLOSED = 'this repeat has no .endr';

interface Body {
  /** Where its `.endr` starts, and where that statement ends. */
  readonly end: number;
  readonly after: number;
  readonly template: Template;
}

/** A body with nothing to replace is read again where it lies. */
class Rereading implements Repetition {
  /** Those of the repeats inside it, by their start, which so are searched only on the first pass. */
  bodies: Map<number, Body> | undefined = undefined;

  constructor(
    private readonly input: Input,
    private passesLeft: number,
  ) {}

  advance(source: Source): boolean {
    if (this.passesLeft === 0) return false;
    this.passesLeft--;
    this.input.foresee(0);
    this.input.scanner.pos = source.start;
    return true;
  }
}

/** Expands one pass at a time, so that a long repeat takes no more memory than a short one. */
class Reexpansion implements Repetition {
  private pass = 0;
  private readonly calledAt: number;

  constructor(
    private readonly input: Input,
    private readonly bodyStart: number,
    private readonly template: Template,
    private readonly values: Arguments,
    private readonly passes: number,
    private readonly serial: number,
  ) {
    this.calledAt = input.statementStart;
  }

  advance(): boolean {
    if (this.pass === this.passes) return false;
    this.input.leave();
    this.enter();
    return true;
  }

  enter(): void {
    const { input, template, values, pass } = this;
    input.statementStart = this.calledAt;
    template.expand(input.beginExpansion(template.size(values, pass)), values, pass, this.serial, pass);
    input.enterExpansion('repeat', { source: input.source, offset: this.bodyStart }, this.calledAt).repetition = this;
    this.pass++;
  }
}

/** Moves past the body at `start`, where the scanner stands. */
function readBody(assembler: Assembler, start: number, alternate: boolean, parameter?: string): Body {
  const { input, scanner } = assembler;
  const { source } = input;
  const outer = source.repetition instanceof Rereading ? source.repetition : undefined;
  const known = outer?.bodies?.get(start);
  if (known?.template.syntax.alternate === alternate) {
    scanner.pos = known.after;
    return known;
  }
  const end = skipBody(assembler, REPEAT_BRACKETS, UNCLOSED);
  const syntax = { parameters: parameter === undefined ? [] : [parameter], alternate, serial: parameter !== undefined };
  const body = { end, after: scanner.pos, template: new Template({ source, offset: start }, end, syntax) };
  if (outer) outer.bodies = (outer.bodies ?? new Map()).set(start, body);
  return body;
}

/** Reads the body that follows, and starts the first of `passes`. Pass `n` gives `parameter` the value `n`. */
function repeat(assembler: Assembler, macros: Macros, passes: number, parameter?: string, values?: Arguments): void {
  const { input } = assembler;
  const start = startBody(assembler);
  const { end, template } = readBody(assembler, start, macros.substitutesBareNames, parameter);
  if (passes === 0) return;
  const { source } = input;
  input.foresee(passes * (end - start + 1));
  if (template.hasHoles) {
    new Reexpansion(input, start, template, values ?? new Arguments(), passes, macros.serial).enter();
    return;
  }
  input.charge(passes * (end - start + 1));
  let lineStart = end;
  while (lineStart > start && source.bytes[lineStart - 1] !== Char.Newline) lineStart--;
  input.enterInPlace(start, lineStart).repetition = new Rereading(input, passes - 1);
}

function readParameter({ parser }: Assembler, directive: string): string {
  const name = parser.name(`expected a parameter's name after ${directive}`);
  parser.expect(Char.Comma);
  return name;
}

export function repeatDirectives(macros: Macros): DirectiveTable {
  const rept = (assembler: Assembler): void => {
    const at = assembler.parser.position();
    const count = assembler.parser.absolute();
    if (count < 0) assembler.parser.fail(`cannot repeat ${count} times: the count must be 0 or more`, at);
    repeat(assembler, macros, count);
  };
  return {
    '.rept': rept,
    '.rep': rept,
    '.irp': (assembler) => {
      const { scanner } = assembler;
      const parameter = readParameter(assembler, '.irp');
      const values = new Arguments();
      let passes = 0;
      for (let index = 0; !scanner.atEnd(); index++) {
        if (macros.readValue(values.begin(index))) passes = index + 1;
        values.commit(index);
        scanner.accept(Char.Comma);
      }
      repeat(assembler, macros, passes, parameter, values);
    },
    '.irpc': (assembler) => {
      const { parser, scanner } = assembler;
      const parameter = readParameter(assembler, '.irpc');
      const text = scanner.peek() === Char.Quote ? parser.rawString() : parser.rest();
      const values = new Arguments();
      for (const [index, char] of byteStringBytes(text).entries()) {
        values.begin(index).u8(char);
        values.commit(index);
      }
      repeat(assembler, macros, text.length, parameter, values);
    },
    '.endr': ({ parser }) => parser.fail('this .endr has no .rept, .irp or .irpc before it'),
  };
}
