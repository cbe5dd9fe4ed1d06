/** One reading of a source, which is all that LLVM's dialect takes. */
import type { Diagnostic } from '../core/diagnostics.js';
import { byteString, utf8Bytes } from '../core/text/text.js';
import { constant } from '../expr/expression.js';
import { formatName } from '../expr/print.js';
import { AmdgpuPlatform } from './amdgpu/platform.js';
import { Assembler } from './assembler.js';
import { ALIGNMENT_DIRECTIVES } from './directives/alignment.js';
import { CONDITIONAL_DIRECTIVES } from './directives/conditionals.js';
import { CONTROL_DIRECTIVES } from './directives/control.js';
import { DATA_DIRECTIVES } from './directives/data.js';
import { Sections } from './directives/sections.js';
import { SYMBOL_DIRECTIVES } from './directives/symbols.js';
import { Dwarf } from './dwarf/dwarf.js';
import type { Statements } from './guards/statements.js';
import { Macros } from './macros/macros.js';
import { repeatDirectives } from './macros/repeats.js';
import type { AssemblerOptions, SourceFile } from './options.js';
import { LineMap } from './output/line-map.js';
import { type Placement, Placements } from './output/placements.js';
import type { SymbolValues } from './output/symbol-values.js';
import { writeElf } from './output/write.js';

export interface Assembly {
  /** An object, which is missing after an error. Or text, which holds every statement that was accepted. */
  readonly output: Uint8Array | undefined;
  readonly diagnostics: readonly Diagnostic[];
  readonly failed: boolean;
  /** The text of `.print`. */
  readonly printed: Uint8Array;
  /** Empty unless the options ask for them. */
  readonly placements: readonly Placement[];
  readonly lineMap?: LineMap;
  readonly symbolValues?: SymbolValues;
  readonly statements?: Statements;
}

const STATELESS_DIRECTIVES = [
  ALIGNMENT_DIRECTIVES,
  CONDITIONAL_DIRECTIVES,
  CONTROL_DIRECTIVES,
  DATA_DIRECTIVES,
  SYMBOL_DIRECTIVES,
];

function addLanguage(assembler: Assembler, macros: Macros): void {
  assembler.addDirectives(repeatDirectives(macros));
  assembler.extend(macros);
  assembler.extend(new Sections(assembler));
  assembler.extend(new Dwarf(assembler));
  for (const table of STATELESS_DIRECTIVES) assembler.addDirectives(table);
}

/** The directives of the native dialect. */
export function directiveNames(): string[] {
  const options = { target: {}, dialect: 'native', output: 'none' } as const;
  const assembler = new Assembler(options, (host) => new AmdgpuPlatform(host));
  addLanguage(assembler, new Macros(assembler));
  return assembler.directiveNames;
}

function defineSymbols({ options, object: { symbols }, listing }: Assembler): void {
  for (const [name, value] of options.symbols ?? []) {
    const symbol = symbols.named(byteString(utf8Bytes(name)));
    symbol.assign(constant(value));
    symbol.redefinable = true;
    symbols.register(symbol);
    listing?.line(`.set ${formatName(symbol.name)}, ${symbol.toBigInt()}`);
  }
}

function reportLooseEnds({ input, numberedLabels, reporter }: Assembler): void {
  for (const conditional of input.conditionals) reporter.error('this conditional has no .endif', conditional);
  for (const location of numberedLabels.unmet()) reporter.error('no label with this number follows', location);
}

/** With what may call for another reading. */
export interface Reading extends Assembly {
  readonly usedAltmacro: boolean;
  readonly asksForWave64: boolean;
  readonly hasAutoWaits: boolean;
}

/** Throws an `InputError` only if the options name no valid target. */
export function assembleOnce(file: SourceFile, options: AssemblerOptions): Reading {
  const assembler = new Assembler(options, (host) => new AmdgpuPlatform(host));
  const { reporter, listing } = assembler;
  const macros = new Macros(assembler);
  let object: Uint8Array | undefined;
  const placements = options.placements ? new Placements(assembler) : undefined;
  const lineMap = options.lineMap ? new LineMap(assembler) : undefined;
  addLanguage(assembler, macros);
  if (placements) assembler.extend(placements);
  if (lineMap) assembler.extend(lineMap);
  defineSymbols(assembler);
  if (assembler.read(file)) {
    reportLooseEnds(assembler);
    // A statement that failed leaves symbols undefined, and the errors that follow from that would only mislead.
    reporter.attempt(() => {
      if (reporter.errorCount === 0) for (const extension of assembler.extensions) extension.finish?.();
      if (reporter.errorCount === 0 && options.output === 'object') object = writeElf(assembler);
    });
  }
  return {
    output: listing?.sink.view() ?? object,
    diagnostics: reporter.diagnostics,
    failed: reporter.errorCount > 0,
    printed: assembler.printed.view(),
    placements: placements?.list() ?? [],
    lineMap,
    symbolValues: assembler.values?.lines,
    statements: assembler.numbered,
    hasAutoWaits: assembler.hasAutoWaits,
    usedAltmacro: macros.usedAlternate,
    asksForWave64: assembler.statedWavefront.asksForWave64,
  };
}
