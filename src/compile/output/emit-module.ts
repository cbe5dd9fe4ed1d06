/** The one description of what an object file holds, and in what order. */
import { alignUp } from '../../core/numbers.js';
import { readable } from '../../core/text/text.js';
import { alignmentOf, sizeOf } from '../../llvm-ir/layout.js';
import { type GlobalVariable, IrError, type Module, NO_POSITION } from '../../llvm-ir/module.js';
import { headerOf } from '../../object/abi/kernel-abi.js';
import { configRegisters, palMetadata } from '../../object/headers/header-values.js';
import { DESCRIPTOR_SIZE } from '../../object/headers/kernel-descriptor.js';
import { kernelMetadata, metadataDocument } from '../../object/metadata/describe-kernel.js';
import type { Target } from '../../target/target.js';
import type { CompiledFunction, CompiledModule } from '../compiled.js';
import { encodeCode } from './code.js';
import { dataOf, isZero } from './data.js';
import { abbreviations, compileUnit } from './debug/dwarf.js';
import { type Locate, SourceLines } from './debug/source-lines.js';
import { kernelInterface, printfFormats } from './kernel/interface.js';
import { PRELOAD_ENTRY_BYTES, preloadEntry } from './kernel/preload-entry.js';
import { type CompiledKernel, compiledKernel } from './kernel/resources.js';
import { CONFIG, DEBUG_ABBREV, DEBUG_INFO, DEBUG_LINE, isData, RODATA } from './sections.js';
import { S_NOP, type Section, type Streamer } from './streamer.js';
import { type OutputSymbol, Symbols } from './symbols.js';

const KERNEL_ALIGNMENT = 256;
const S_CODE_END = 0xbf9f0000;
/** Of all variables together, with their padding. */
const MAX_DATA_BYTES = 2 ** 30;
const MAX_CODE_ALIGNMENT = 2 ** 16;

/** The GPU fetches whole cache lines ahead of the code that runs, and these must be mapped. */
function endPadding({ processor, triple }: Target): { word: number; lineBytes: number; lines: number } | undefined {
  if (triple.os !== 'amdhsa' && triple.os !== 'amdpal') return undefined;
  if (processor.major >= 10) return { word: S_CODE_END, lineBytes: processor.major >= 11 ? 128 : 64, lines: 3 };
  return processor.features.has('cdna2') ? { word: S_NOP, lineBytes: 64, lines: 16 } : undefined;
}

/** Unless the IR says otherwise, a large variable suits the widest load. In a named section, padding could be harmful. */
function variableAlignment({ alignment, valueType, section }: GlobalVariable): number {
  if (alignment && section) return alignment;
  return Math.max(alignmentOf(valueType), alignment ?? (sizeOf(valueType) > 16 ? 16 : 1));
}

/** These would be lost in silence. */
function refuseUnsupported({ assembly, globals, namedMetadata }: Module, { triple }: Target): void {
  const statements = assembly.find(({ text }) => /^[ \t\r]*[^\s;]/m.test(text));
  if (statements) throw new IrError('module-level assembly is not supported', statements.position);
  for (const name of ['llvm.global_ctors', 'llvm.global_dtors']) {
    const list = globals.get(name);
    if (list?.kind === 'variable' && list.initializer && !isZero(list.initializer)) {
      throw new IrError('global constructors and destructors are not supported', list.position);
    }
  }
  if (triple.os === 'amdpal' && [...namedMetadata.keys()].some((name) => name.startsWith('amdgpu.pal.metadata'))) {
    throw new IrError('PAL metadata in the IR is not supported', NO_POSITION);
  }
}

class ModuleEmitter {
  private readonly symbols: Symbols;
  private readonly target: Target;
  private readonly kernels: CompiledKernel[] = [];
  /** Each with the label at its start. */
  private readonly codeSections = new Map<Section, OutputSymbol>();
  private dataBytes = 0;

  constructor(
    private readonly module: CompiledModule,
    private readonly out: Streamer,
    private readonly lines: SourceLines,
  ) {
    this.symbols = new Symbols(module);
    this.target = module.target;
  }

  emit(): void {
    const { module, out, symbols, target } = this;
    if (target.triple.os === 'amdhsa' && target.codeObjectVersion === 2) {
      out.note({ kind: 'code-object-version' });
      out.note({ kind: 'isa-version' });
    }
    for (const func of module.functions) this.emitFunction(func);
    this.padCode();
    for (const variable of module.variables) if (isData(variable)) this.emitVariable(variable);
    for (const { symbol, base, offset } of symbols.aliases) out.alias(symbol, base, offset);
    for (const symbol of symbols.undefinedSymbols) out.declare(symbol);
    this.emitDebugSections();
    this.emitNotes();
  }

  private emitFunction(func: CompiledFunction): void {
    const { out, symbols, target, lines } = this;
    const { source } = func;
    const symbol = symbols.of(source);
    const section = symbol.section as Section;
    const code = encodeCode(func, func.blocks, symbols, lines);
    const entry = preloadEntry(func);
    const codeBytes = code.bytes.length + (entry ? PRELOAD_ENTRY_BYTES : 0);
    const kernel = compiledKernel(func, symbol.name, codeBytes);
    const header = headerOf(target, 'kernel');
    const alignment = Math.max(source.alignment ?? 4, kernel ? KERNEL_ALIGNMENT : 4);
    if (alignment > MAX_CODE_ALIGNMENT) {
      throw new IrError(`a function can be aligned to at most ${MAX_CODE_ALIGNMENT} bytes`, source.position);
    }
    if (kernel) this.kernels.push(kernel);

    if (target.triple.os === 'mesa3d' || target.triple.os === 'none') {
      out.section(CONFIG);
      out.words(configRegisters(kernel).flat());
    }
    out.section(section);
    if (!this.codeSections.has(section))
      this.codeSections.set(section, this.label(`code_start${this.codeSections.size}`, section));
    out.align(alignment);
    out.begin(symbol);
    if (kernel && header === 'amd_kernel_code_t') out.kernelCode(kernel);
    if (entry) {
      out.code(encodeCode(func, [entry], symbols, lines));
      out.align(PRELOAD_ENTRY_BYTES);
    }
    out.code(code);
    out.end(symbol);
    if (kernel && header === 'descriptor') {
      out.section(RODATA);
      out.align(DESCRIPTOR_SIZE);
      out.descriptor(symbols.descriptorOf(source, RODATA), symbol, kernel);
    }
    out.report?.(func, codeBytes, kernel);
  }

  private padCode(): void {
    const padding = endPadding(this.target);
    if (!padding) return;
    for (const section of this.codeSections.keys()) {
      this.out.section(section);
      this.out.align(padding.lineBytes, padding.word);
      this.out.fill(padding.word, (padding.lines * padding.lineBytes) / 4);
    }
  }

  private emitVariable(variable: GlobalVariable): void {
    const { out, symbols } = this;
    const symbol = symbols.of(variable);
    const [size, alignment] = [sizeOf(variable.valueType), variableAlignment(variable)];
    this.dataBytes = alignUp(this.dataBytes, alignment) + size;
    if (Math.max(this.dataBytes, alignment) > MAX_DATA_BYTES) {
      throw new IrError(`with @${readable(variable.name)}, the variables take more than 1 GiB`, variable.position);
    }
    if (!symbol.section) {
      out.common(symbol, Math.max(size, 1), alignment);
      return;
    }
    out.section(symbol.section);
    out.align(alignment);
    out.begin(symbol);
    out.data(dataOf(variable, (global) => symbols.of(global)));
    out.end(symbol);
  }

  private label(name: string, section: Section): OutputSymbol {
    const symbol = this.symbols.label(name, section);
    this.out.section(section);
    this.out.label(symbol);
    return symbol;
  }

  private emitDebugSections(): void {
    const { out } = this;
    const { paths } = this.lines;
    if (paths.length === 0) return;
    const abbreviationsStart = this.label('abbreviations_start', DEBUG_ABBREV);
    out.data(abbreviations());
    const lines = this.label('line_table_start', DEBUG_LINE);
    out.lineTable(paths);
    for (const [index, [section, start]] of [...this.codeSections].entries()) {
      const end = this.label(`code_end${index}`, section);
      out.section(DEBUG_INFO);
      out.data(compileUnit({ name: paths[0], abbreviations: abbreviationsStart, lines, start, end }));
    }
  }

  private emitNotes(): void {
    const { out, kernels, target } = this;
    const { source } = this.module;
    const { os } = target.triple;
    if (os !== 'amdhsa' || target.codeObjectVersion === 2) out.note({ kind: 'isa-name' });
    if (os === 'amdhsa') {
      const list = kernels.map((kernel) => kernelMetadata(kernel, kernelInterface(kernel, source)));
      out.note({ kind: 'hsa-metadata', document: metadataDocument(target, list, printfFormats(source)) });
    } else if (os === 'amdpal' && kernels.length > 1) {
      throw new IrError(
        'a PAL pipeline has one compute stage, so a module has one kernel',
        kernels[1].func.source.position,
      );
    } else if (os === 'amdpal' && kernels.length > 0) {
      out.note({ kind: 'pal-metadata', document: palMetadata(kernels[0]) });
    }
  }
}

/** Throws an `IrError` for what an object file cannot hold. */
export function emitModule(module: CompiledModule, out: Streamer, locate: Locate): void {
  refuseUnsupported(module.source, module.target);
  new ModuleEmitter(module, out, new SourceLines(locate)).emit();
}
