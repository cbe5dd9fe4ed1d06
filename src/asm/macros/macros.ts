import { Sink } from '../../core/bytes/sink.js';
import { Char } from '../../core/text/chars.js';
import { readable } from '../../core/text/text.js';
import type { Assembler } from '../assembler.js';
import type { DirectiveTable, Extension } from '../extension.js';
import type { Location } from '../parse/source.js';
import { Arguments, readAlternate, readArgument, readRest } from './arguments.js';
import { brackets, skipBody, startBody } from './body.js';
import { Template } from './template.js';

interface Parameter {
  readonly name: string;
  readonly required: boolean;
  readonly vararg: boolean;
  readonly fallback: Uint8Array;
}

interface Macro {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly body: Location;
  readonly end: number;
  template: Template | undefined;
  calls: number;
}

const MACRO_BRACKETS = brackets(['.macro'], ['.endm', '.endmacro']);

/** `.macro`, and the calls of what it defines. */
export class Macros implements Extension {
  /** Whether `.altmacro` is on. */
  alternate = false;
  usedAlternate = false;
  /** The value of `\@`. */
  serial = 0;
  private readonly args = new Arguments();
  /** Whether the present call has given each parameter a value. */
  private readonly given: boolean[] = [];

  readonly directives: DirectiveTable = {
    '.macro': () => this.define(),
    '.purgem': () => this.purge(),
    '.exitm': () => this.exit('.exitm'),
    '.endm': () => this.exit('.endm'),
    '.endmacro': () => this.exit('.endmacro'),
    '.altmacro': () => {
      this.alternate = true;
      this.usedAlternate = true;
    },
    '.noaltmacro': () => {
      this.alternate = false;
    },
  };

  constructor(private readonly assembler: Assembler) {}

  /** Copies one argument, in the syntax that is on. Returns whether there was one. */
  readValue(out: Sink): boolean {
    const { parser } = this.assembler;
    return (this.alternate && readAlternate(parser, out)) || readArgument(parser, out);
  }

  private define(): void {
    const { assembler } = this;
    const { parser, scanner, input, macros } = assembler;
    const name = parser.name("expected the macro's name");
    const parameters: Parameter[] = [];
    for (scanner.accept(Char.Comma); !scanner.atEnd(); scanner.accept(Char.Comma)) {
      parameters.push(this.readParameter(readable(name), parameters));
    }
    const body = input.locate(startBody(assembler));
    const end = skipBody(assembler, MACRO_BRACKETS, 'this .macro has no .endm');
    if (macros.get(name))
      parser.fail(`there is already a macro '${readable(name)}': remove it first with .purgem`, input.statementStart);
    const macro = { name, parameters, body, end, template: undefined, calls: 0 };
    macros.set(name, () => this.call(macro));
    assembler.listing?.unreadNewline(scanner);
  }

  private readParameter(macro: string, earlier: readonly Parameter[]): Parameter {
    const { parser, scanner } = this.assembler;
    const last = earlier.at(-1);
    if (last?.vararg) parser.fail(`no parameter can follow '${last.name}', since :vararg takes the rest of the line`);
    const name = parser.name("expected a parameter's name");
    if (earlier.some((other) => other.name === name)) {
      parser.fail(`the macro '${macro}' already has a parameter '${name}'`);
    }
    let qualifier: string | undefined;
    if (scanner.accept(Char.Colon)) {
      const at = parser.position();
      qualifier = parser.name(`expected req or vararg after '${name}:' in the macro '${macro}'`);
      if (qualifier !== 'req' && qualifier !== 'vararg') {
        parser.fail(`the parameter '${name}' of the macro '${macro}' can be :req or :vararg, not :${qualifier}`, at);
      }
    }
    const fallback = new Sink(0);
    if (scanner.accept(Char.Equals)) {
      const at = parser.position();
      readArgument(parser, fallback);
      if (qualifier === 'req') {
        this.assembler.warn(`the macro '${macro}' never uses the default of '${name}', which is :req`, at);
      }
    }
    return { name, required: qualifier === 'req', vararg: qualifier === 'vararg', fallback: fallback.view() };
  }

  private purge(): void {
    const { parser, macros, input } = this.assembler;
    const name = parser.name('expected the name of the macro to purge');
    if (!macros.get(name)) parser.fail(`there is no macro '${readable(name)}' to purge`, input.statementStart);
    macros.set(name, undefined);
  }

  /** Leaves the innermost macro or repeat. */
  private exit(directive: string): void {
    const { parser, input, scanner } = this.assembler;
    parser.end();
    const { source } = input;
    if (source.kind === 'file') parser.fail(`this ${directive} is outside any macro`);
    input.conditionals.length = Math.min(input.conditionals.length, source.openConditionals);
    source.repetition = undefined;
    scanner.pos = source.end;
  }

  private call(macro: Macro): void {
    const { input } = this.assembler;
    const { args } = this;
    this.readArguments(macro);
    const template = this.templateOf(macro);
    template.expand(input.beginExpansion(template.size(args, 0)), args, 0, this.serial++, macro.calls++);
    input.enterExpansion('macro', macro.body, input.statementStart);
  }

  private templateOf(macro: Macro): Template {
    const alternate = this.substitutesBareNames;
    if (macro.template?.syntax.alternate !== alternate) {
      const parameters = macro.parameters.map(({ name }) => name);
      macro.template = new Template(macro.body, macro.end, { parameters, alternate, serial: true });
    }
    return macro.template;
  }

  /** LLVM 14's `.altmacro` had `%` and `<>`, but replaced a parameter only after a backslash. */
  get substitutesBareNames(): boolean {
    return this.alternate && !this.assembler.options.oldAltmacro;
  }

  private readArguments(macro: Macro): void {
    const { parser, scanner } = this.assembler;
    const { args, given } = this;
    const { parameters } = macro;
    args.reset(parameters.length);
    for (let i = 0; i < parameters.length; i++) given[i] = false;
    let named = false;
    for (let position = 0; !scanner.atEnd(); position++) {
      if (position >= parameters.length)
        parser.fail(`too many arguments: the macro '${readable(macro.name)}' takes ${parameters.length}`);
      const keyword = this.readKeyword(macro);
      if (named && keyword < 0)
        parser.fail('after an argument of the form name=value, the others need their names too');
      named = keyword >= 0;
      const index = named ? keyword : position;
      const out = args.begin(index);
      if (!parameters[position].vararg) given[index] = this.readValue(out);
      else if (!this.alternate || !readAlternate(parser, out)) readRest(parser, out);
      args.commit(index);
      given[index] ||= args.size(index) > 0;
      scanner.accept(Char.Comma);
    }
    for (let i = 0; i < parameters.length; i++) if (!given[i]) this.useDefault(macro, i);
  }

  /** Consumes `name=`, if that comes next, and returns the parameter's index. Otherwise -1. */
  private readKeyword({ name, parameters }: Macro): number {
    const { parser, scanner } = this.assembler;
    const start = scanner.pos;
    if (!scanner.word() || !scanner.accept(Char.Equals) || scanner.bytes[scanner.pos] === Char.Equals) {
      scanner.pos = start;
      return -1;
    }
    for (let i = 0; i < parameters.length; i++) if (scanner.wordIs(parameters[i].name)) return i;
    return parser.fail(`the macro '${readable(name)}' has no parameter '${scanner.wordText()}'`, start);
  }

  private useDefault(macro: Macro, index: number): void {
    const { name, required, fallback } = macro.parameters[index];
    if (required) {
      this.assembler.parser.fail(`the macro '${readable(macro.name)}' needs an argument for '${name}'`);
    }
    this.args.begin(index).copy(fallback, 0, fallback.length);
    this.args.commit(index);
  }
}
