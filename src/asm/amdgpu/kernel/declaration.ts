/** Reading `.kernel NAME(ARGUMENTS)` and the settings on the lines after it. */
import { Char } from '../../../core/text/chars.js';
import { nearestNames } from '../../../core/text/suggestions.js';
import { readable } from '../../../core/text/text.js';
import type { Culprit, KernelRequest, Parameter } from '../../../object/abi/request.js';
import { DIRECTIVE_PREFIX } from '../../../object/headers/kernel-descriptor.js';
import type { Assembler } from '../../assembler.js';

export const SETTINGS = ['.inputs', '.workgroup_size', '.wavefront_size', '.lds', '.scratch', '.auto_waits', '.printf'];

/** A source may have had macros with these names before they were settings. */
const NEWER_SETTINGS = ['.auto_waits', '.printf'];
const ASSIGNMENTS = ['.set', '.equ', '.equiv'];
/** An ID, the number of arguments, the size of each, and the text. */
const PRINTF_FORMAT = /^\d+:(\d+):((?:\d+:)*)/;

export const PRINTF_BUFFER = 'hidden_printf_buffer';

export const LARGEST_WORKGROUP = 1024;

const FORM = 'as in .kernel scale(data: ptr, factor: f32)';

/** A value, and where its text starts. */
export interface Placed {
  readonly value: number;
  readonly at: number;
}

export class Declaration implements KernelRequest {
  name = '';
  readonly arguments: Parameter[] = [];
  readonly inputs: string[] = [];
  scratchBytes = 0;
  ldsBytes = 0;
  workgroupSize: readonly number[] | undefined = undefined;
  wavefrontSize: Placed | undefined = undefined;
  hasAutoWaits = false;
  /** As byte strings, each with where it starts. */
  readonly printfFormats: { readonly text: string; readonly at: number }[] = [];
  /** The `.amdhsa_` directives, without that prefix. They are placed at their names. */
  readonly fields = new Map<string, Placed>();
  private readonly argumentPlaces: number[] = [];
  /** Of each input, and of each setting's value. */
  private readonly places = new Map<string, number>();

  constructor(private readonly assembler: Assembler) {}

  /** Stops before the newline of the last setting. */
  read(): void {
    const { parser, scanner } = this.assembler;
    this.name = parser.name(`expected the kernel's name, ${FORM}`);
    if (scanner.accept(Char.OpenParen)) this.readArguments();
    if (!scanner.atEnd()) parser.fail(`expected the arguments in parentheses, ${FORM}`);
    for (;;) {
      const end = scanner.pos;
      // Assignments after the last setting are left to the body, where they can use the kernel's names.
      const assignments: number[] = [];
      let word = this.nextWord();
      for (; this.startsAssignment(word); word = this.nextWord()) {
        assignments.push(scanner.wordStart);
        parser.skipStatement();
      }
      if (!this.isSetting(word)) {
        if (assignments.length === 0) this.refuseMisspelling(word);
        scanner.pos = end;
        return;
      }
      const { wordStart, pos } = scanner;
      for (const start of assignments) this.assignAt(start);
      scanner.pos = pos;
      this.readSetting(word, wordStart);
      parser.end();
    }
  }

  private nextWord(): string {
    const { parser, scanner } = this.assembler;
    return parser.nextStatement() && scanner.word() ? scanner.wordText() : '';
  }

  private isSetting(word: string): boolean {
    if (NEWER_SETTINGS.includes(word) && this.assembler.macros.get(word)) return false;
    return SETTINGS.includes(word) || word.startsWith(DIRECTIVE_PREFIX);
  }

  private startsAssignment(word: string): boolean {
    const { scanner } = this.assembler;
    if (word === '' || word === '.') return false;
    return (
      ASSIGNMENTS.includes(word) || (scanner.peek() === Char.Equals && scanner.bytes[scanner.pos + 1] !== Char.Equals)
    );
  }

  private assignAt(start: number): void {
    const { input, scanner } = this.assembler;
    const { statementStart } = input;
    scanner.pos = start;
    try {
      this.assembler.statement();
    } finally {
      input.statementStart = statementStart;
    }
  }

  placeOf(culprit: Culprit): number | undefined {
    if (typeof culprit === 'string') return this.places.get(culprit === 'ldsBytes' ? '.lds' : '.scratch');
    return 'input' in culprit ? this.places.get(culprit.input) : this.argumentPlaces[culprit.argument];
  }

  /** The list may run over several lines, and end with a comma. */
  private readArguments(): void {
    const { parser, scanner } = this.assembler;
    while (parser.nextStatement() && !scanner.accept(Char.CloseParen)) {
      this.argumentPlaces.push(parser.position());
      const name = scanner.word() ? scanner.wordText() : parser.fail(`expected an argument's name or ')', ${FORM}`);
      parser.expect(Char.Colon, `expected ':' and a type after the argument's name, ${FORM}`);
      this.arguments.push({ name, type: this.readType() });
      const end = parser.position();
      if (scanner.accept(Char.Comma) || (parser.nextStatement() && scanner.peek() === Char.CloseParen)) continue;
      scanner.pos = end;
      parser.fail("expected ',' or ')' after the argument");
    }
    if (scanner.bytes[scanner.pos - 1] !== Char.CloseParen) parser.fail("expected ')' after the arguments");
  }

  private readType(): string {
    const { parser, scanner } = this.assembler;
    const type = scanner.word() ? scanner.wordText() : parser.fail('expected a type, such as ptr, u32 or f32');
    if (scanner.peek() === Char.Star)
      parser.fail('a pointer has the type ptr, whatever it points to', scanner.wordStart);
    if (!scanner.accept(Char.OpenBracket)) return type;
    const at = parser.position();
    const length = parser.absolute();
    if (length < 1) parser.fail('an array needs at least one element', at);
    parser.expect(Char.CloseBracket);
    return `${type}[${length}]`;
  }

  private readSetting(word: string, wordAt: number): void {
    const { parser } = this.assembler;
    if (word !== '.inputs' && word !== '.printf' && this.places.has(word))
      parser.fail(`the kernel already has a ${word}`, wordAt);
    const at = parser.position();
    this.places.set(word, at);
    if (word === '.inputs') this.readInputs();
    else if (word === '.workgroup_size') this.readWorkgroupSize(at);
    else if (word === '.wavefront_size') this.wavefrontSize = { value: parser.absolute(), at };
    else if (word === '.auto_waits') this.hasAutoWaits = true;
    else if (word === '.printf') this.readPrintf(at);
    else if (word === '.lds') this.ldsBytes = parser.absolute();
    else if (word === '.scratch') this.scratchBytes = parser.absolute();
    else this.fields.set(word.slice(DIRECTIVE_PREFIX.length), { value: parser.absolute(), at: wordAt });
  }

  private readInputs(): void {
    const { parser, scanner } = this.assembler;
    do {
      const at = parser.position();
      const input = readable(parser.name('expected an input, such as workgroup_id_y or dispatch_ptr'));
      this.inputs.push(input);
      this.places.set(input, at);
    } while (scanner.accept(Char.Comma));
  }

  private readPrintf(at: number): void {
    const { parser } = this.assembler;
    const text = parser.string();
    const [, count, sizes = ''] = PRINTF_FORMAT.exec(text) ?? [];
    if (count === undefined || sizes.split(':').length <= Number(count)) {
      parser.fail('a format has its ID, its number of arguments and the size of each, as in "1:2:4:8:%d %f"', at);
    }
    this.printfFormats.push({ text, at });
    if (this.inputs.includes(PRINTF_BUFFER)) return;
    this.inputs.push(PRINTF_BUFFER);
    this.places.set(PRINTF_BUFFER, at);
  }

  private readWorkgroupSize(at: number): void {
    const { parser, scanner } = this.assembler;
    const sizes = [1, 1, 1];
    let axis = 0;
    do sizes[axis++] = parser.absolute();
    while (axis < sizes.length && scanner.accept(Char.Comma));
    if (Math.min(...sizes) < 1 || sizes[0] * sizes[1] * sizes[2] > LARGEST_WORKGROUP) {
      parser.fail(
        `a work-group has from 1 to ${LARGEST_WORKGROUP} work-items, not ${sizes.slice(0, axis).join(' x ')}`,
        at,
      );
    }
    this.workgroupSize = sizes;
  }

  private refuseMisspelling(word: string): void {
    const { parser, scanner } = this.assembler;
    if (!word.startsWith('.') || this.assembler.knowsDirective(word)) return;
    const at = scanner.wordStart;
    if (scanner.peek() === Char.Colon || scanner.peek() === Char.Equals) return;
    const [meant] = nearestNames(word, SETTINGS);
    const help = meant ? `did you mean ${meant}?` : `a kernel's settings are ${SETTINGS.join(', ')}`;
    parser.fail(`unknown directive '${readable(word)}': ${help}`, at);
  }
}
