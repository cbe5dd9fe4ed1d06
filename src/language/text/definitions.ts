/** Finds what a file defines. It reads the text and does not assemble, so errors elsewhere do not matter. */
import { isIr, type SourceFile } from '../project.js';
import { codeOf, type FileSpan, perFile, type Span, uncommented } from './text.js';

export type DefinitionKind = 'label' | 'symbol' | 'register' | 'macro' | 'parameter' | 'kernel' | 'argument';

/** Its span is that of its name. */
export interface Definition extends FileSpan {
  /** As a use spells it: `arg.x` for a kernel's argument, and `\x` for a macro's parameter. */
  readonly name: string;
  readonly kind: DefinitionKind;
  /** Its parameters, its type or its value, as written. */
  readonly detail: string;
  /** From its statement to the end of its body, if it has one. */
  readonly extent: { readonly from: number; to: number };
  /** The macro or the kernel that it is in. */
  readonly parent?: Definition;
  /** The span in which its name is visible, if not everywhere. */
  readonly scope?: Span;
}

const LINE = /[^\r\n]+/g;
const FIRST_WORD = /[ \t]*([\w.$]+)[ \t]*(:(?!:)|=(?!=))?/y;
const NAMED = /^([ \t]*)([\w.$]+)(?![\w.$]*\\)[ \t]*,?(.*)/;
const PARAMETER = /([\w.$]+)(?:[ \t]*:[ \t]*\w+)?(?:[ \t]*=[ \t]*(?:"[^"]*"|[^\s,]*))?/g;
/** A list of arguments that is not closed yet ends with its line. */
const ARGUMENTS = /[ \t]*\((?:((?:[^().]|\([^()]*\))*)\)|(.*))/y;
const ARGUMENT = /(\w+)[ \t]*:[ \t]*((?:[^,()\r\n]|\([^()]*\))*)/g;

const DEFINERS = new Map<string, DefinitionKind>([
  ...['.set', '.equ', '.equiv', '.comm', '.lcomm', '.amdgpu_lds'].map((name) => [name, 'symbol'] as const),
  ['.reg', 'register'],
  ['.mask', 'register'],
  ['.macro', 'macro'],
  ['.kernel', 'kernel'],
]);

/** In these, `name:` is no label and `name = 1` no symbol. */
export const DATA_BLOCKS = ['amdgpu_metadata', 'amdgpu_pal_metadata', 'amd_amdgpu_hsa_metadata', 'amd_kernel_code_t'];

class DefinitionReader {
  readonly found: Definition[] = [];
  /** Innermost last. One that is never closed runs to the end of the file. */
  private readonly open: Definition[] = [];
  private line: Span = { from: 0, to: 0 };
  private readonly code: string;
  private skipsTo = 0;

  constructor(private readonly file: SourceFile) {
    this.code = codeOf(file);
    for (const { 0: text, index } of this.code.matchAll(LINE)) {
      this.line = { from: index, to: index + text.length };
      if (index >= this.skipsTo) this.statement(index);
    }
  }

  private statement(start: number): void {
    for (let at = start; ; ) {
      FIRST_WORD.lastIndex = at;
      const match = FIRST_WORD.exec(this.code);
      if (!match) return;
      const [whole, word, sign] = match;
      const from = at + whole.indexOf(word);
      at += whole.length;
      if (sign === ':') {
        this.add('label', word, from, '');
        continue;
      }
      if (sign && word !== '.') this.add('symbol', word, from, this.written(at, this.line.to));
      else if (word[0] === '.') this.directive(word.toLowerCase(), at);
      return;
    }
  }

  private directive(word: string, at: number): void {
    const rest = this.code.slice(at, this.line.to);
    const kind = DEFINERS.get(word);
    const named = kind && NAMED.exec(rest);
    if (named) this.define(kind, named[2], at + named[1].length, this.line.to - named[3].length);
    else if (word === '.endm' || word === '.endmacro') this.close('macro');
    else if (word === '.end_kernel') this.close('kernel');
    else if (DATA_BLOCKS.includes(word.slice(1))) this.skipsTo = this.code.indexOf(`.end_${word.slice(1)}`, at);
    else if (word === '.inputs') {
      for (const { 0: name, index } of rest.matchAll(/\w+/g)) {
        this.add(name.startsWith('hidden_') ? 'argument' : 'register', name, at + index, 'an input of the kernel');
      }
    }
  }

  private define(kind: DefinitionKind, name: string, from: number, rest: number): void {
    if (kind === 'kernel') this.close('kernel');
    ARGUMENTS.lastIndex = rest;
    const list = kind === 'kernel' ? ARGUMENTS.exec(this.code) : undefined;
    const end = list ? rest + list[0].length : this.line.to;
    const definition = this.add(kind, name, from, this.written(rest, end));
    if (kind !== 'macro' && kind !== 'kernel') return;
    definition.extent.to = this.code.length;
    this.open.push(definition);
    this.line = { from: this.line.from, to: end };
    this.skipsTo = end;
    for (const { 0: whole, 1: own, 2: type, index } of this.code
      .slice(rest, end)
      .matchAll(list ? ARGUMENT : PARAMETER)) {
      const at = rest + index;
      this.add(list ? 'argument' : 'parameter', own, at, type?.trim() ?? this.written(at, at + whole.length));
    }
  }

  private close(kind: DefinitionKind): void {
    const at = this.open.findLastIndex((each) => each.kind === kind);
    if (at >= 0) for (const { extent } of this.open.splice(at)) extent.to = this.line.to;
  }

  private written(from: number, to: number): string {
    return uncommented(this.file).slice(from, to).replace(/\s+/g, ' ').trim();
  }

  private add(kind: DefinitionKind, word: string, from: number, detail: string): Definition {
    const parent = this.open.at(-1);
    const name = (kind === 'argument' ? 'arg.' : kind === 'parameter' ? '\\' : '') + word;
    const isLocal = kind === 'parameter' || kind === 'argument' || (kind === 'register' && parent?.kind === 'kernel');
    const scope = isLocal ? parent?.extent : undefined;
    const { file, line } = this;
    const definition = { file, name, kind, from, to: from + word.length, detail, extent: { ...line }, parent, scope };
    this.found.push(definition);
    return definition;
  }
}

/** In the order of the text. */
export const definitionsIn = perFile((file): readonly Definition[] =>
  isIr(file) ? [] : new DefinitionReader(file).found,
);

export interface Include extends Span {
  readonly path: string;
}

const INCLUDE = /\.include[ \t]*"([^"\\\r\n]+)"/gi;

/** The includes whose path is a plain string. */
export const includesIn = perFile((file): readonly Include[] =>
  isIr(file) || !/\.include/i.test(file.text)
    ? []
    : Array.from(uncommented(file).matchAll(INCLUDE), ({ 0: whole, 1: path, index }) => ({
        path,
        from: index,
        to: index + whole.length,
      })),
);
