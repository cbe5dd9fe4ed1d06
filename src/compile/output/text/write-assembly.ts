/** Writes a compiled module as text, from which an assembler makes what `writeObject` does. */

import { Sink } from '../../../core/bytes/sink.js';
import { Char } from '../../../core/text/chars.js';
import { Binding, SymbolType, Visibility } from '../../../elf/constants.js';
import { sectionDirective } from '../../../elf/section-directive.js';
import { type KernelResources, kernelCodeEntries } from '../../../object/headers/header-values.js';
import { DIRECTIVE_PREFIX, descriptorDirectives } from '../../../object/headers/kernel-descriptor.js';
import { printV2Metadata } from '../../../object/metadata/hsa-v2.js';
import { sourceHeading } from '../../../object/source-heading.js';
import { printYaml } from '../../../object/yaml/printer.js';
import type { Target } from '../../../target/target.js';
import { formatTargetId, v2IsaVersion } from '../../../target/target-id.js';
import type { CompiledFunction, CompiledModule } from '../../compiled.js';
import type { Code } from '../code.js';
import type { Data } from '../data.js';
import { debugLine, type Locate } from '../debug/source-lines.js';
import { emitModule } from '../emit-module.js';
import { BSS, DATA, TEXT } from '../sections.js';
import { type Note, type Section, type Streamer, V2_NAMES, V2_VERSION } from '../streamer.js';
import { needsLocalLabel, type OutputSymbol } from '../symbols.js';
import { CodePrinter, localLabel, type OnPrint, plus, quotedName } from './print-code.js';
import { resourceComments } from './resource-comments.js';

const BYTES_PER_LINE = 16;

/** The first code object version whose assemblers know a directive. */
const FIRST_VERSIONS: Readonly<Record<string, number>> = {
  uses_dynamic_stack: 5,
  user_sgpr_kernarg_preload_length: 4,
  user_sgpr_kernarg_preload_offset: 4,
  shared_vgpr_count: 4,
  // It can only repeat the target ID.
  reserve_xnack_mask: Number.POSITIVE_INFINITY,
};

const hex = (word: number): string => `0x${word.toString(16)}`;

class TextStreamer implements Streamer {
  readonly out = new Sink(16384);
  private readonly printer: CodePrinter;
  private current: Section | undefined = undefined;
  private readonly target: Target;

  constructor({ target, functions }: CompiledModule, onPrint: OnPrint | undefined) {
    this.printer = new CodePrinter(this.out, onPrint);
    this.target = target;
    const bothSizes = functions.some(({ settings }) => settings.target.wavefrontSize !== target.wavefrontSize);
    this.out.text(`${sourceHeading(target, bothSizes).join('\n')}\n`);
  }

  section(section: Section): void {
    if (section === this.current) return;
    this.current = section;
    if (section === TEXT || section === DATA || section === BSS) this.line(section.name);
    else this.out.text(`${sectionDirective(section)}\n`);
  }

  align(alignment: number, word?: number): void {
    if (alignment === 1) return;
    this.line(
      word === undefined ? `.p2align\t${Math.log2(alignment)}` : `.p2alignl ${Math.log2(alignment)}, ${hex(word)}`,
    );
  }

  fill(word: number, count: number): void {
    this.line(`.fill ${count}, 4, ${hex(word)}`);
  }

  words(words: readonly number[]): void {
    for (const word of words) this.line(`.long\t${word}`);
  }

  data({ size, bytes, addresses }: Data): void {
    let at = 0;
    for (const { offset, size, symbol, addend } of addresses) {
      this.bytes(bytes, at, offset);
      this.line(`${size === 8 ? '.quad' : '.long'}\t${quotedName(symbol.name)}${plus(addend)}`);
      at = offset + size;
    }
    this.bytes(bytes, at, size);
  }

  code(code: Code): void {
    this.printer.print(code);
  }

  begin(symbol: OutputSymbol): void {
    this.attributes(symbol);
    if (symbol.type === SymbolType.AmdgpuHsaKernel) this.line(`.amdgpu_hsa_kernel ${quotedName(symbol.name)}`);
    this.out.text(`${quotedName(symbol.name)}:\n`);
    if (needsLocalLabel(symbol)) this.out.text(`${localLabel(symbol)}:\n`);
  }

  label({ name }: OutputSymbol): void {
    this.out.text(`${name}:\n`);
  }

  end({ name }: OutputSymbol): void {
    this.line(`.size\t${quotedName(name)}, .-${quotedName(name)}`);
  }

  alias(symbol: OutputSymbol, base: OutputSymbol, offset: number): void {
    const place = quotedName(base.name) + plus(offset);
    this.attributes(symbol);
    this.line(`.set ${quotedName(symbol.name)}, ${place}`);
    if (needsLocalLabel(symbol)) this.line(`.set ${localLabel(symbol)}, ${place}`);
  }

  common(symbol: OutputSymbol, size: number, alignment: number): void {
    this.attributes(symbol);
    this.line(`.comm\t${quotedName(symbol.name)},${size},${Math.log2(alignment)}`);
  }

  declare(symbol: OutputSymbol): void {
    this.attributes(symbol);
  }

  descriptor(_symbol: OutputSymbol, entry: OutputSymbol, { target, fields }: KernelResources): void {
    this.line(`.amdhsa_kernel ${quotedName(entry.name)}`);
    for (const { name, initial = 0, refusal } of descriptorDirectives(target)) {
      const value = fields.get(name) ?? initial;
      const isKnown = target.codeObjectVersion >= (FIRST_VERSIONS[name] ?? 0);
      if (!refusal && (isKnown || value !== initial)) this.line(`\t${DIRECTIVE_PREFIX}${name} ${value}`);
    }
    this.line('.end_amdhsa_kernel');
  }

  kernelCode(kernel: KernelResources): void {
    this.line('.amd_kernel_code_t');
    for (const { field, value } of kernelCodeEntries(kernel)) this.line(`\t${field.name} = ${value}`);
    this.line('.end_amd_kernel_code_t');
  }

  note(note: Note): void {
    const { target } = this;
    const { major, minor, stepping } = v2IsaVersion(target.isa, target.xnack);
    const block = (name: string, yaml: string) => this.line(`.${name}\n${yaml}\t.end_${name}`);
    if (note.kind === 'code-object-version') {
      this.line(`.hsa_code_object_version ${V2_VERSION.join(',')}`);
    } else if (note.kind === 'isa-version') {
      this.line(`.hsa_code_object_isa ${major},${minor},${stepping},"${V2_NAMES.vendor}","${V2_NAMES.architecture}"`);
    } else if (!('document' in note)) {
      this.line(`.amd_amdgpu_isa "${formatTargetId(target)}"`);
    } else if (note.kind === 'pal-metadata') {
      block('amdgpu_pal_metadata', printYaml(note.document, { hex: true }));
    } else if (target.codeObjectVersion === 2) {
      block('amd_amdgpu_hsa_metadata', printV2Metadata(note.document));
    } else {
      block('amdgpu_metadata', printYaml(note.document));
    }
  }

  /** The assembler makes it from `.file` and `.loc`. */
  lineTable(): void {}

  report(func: CompiledFunction, codeBytes: number, kernel: KernelResources | undefined): void {
    for (const comment of resourceComments(func, codeBytes, kernel)) this.out.text(`; ${comment}\n`);
  }

  private line(text: string): void {
    this.out.text(`\t${text}\n`);
  }

  private attributes(symbol: OutputSymbol): void {
    const { binding, visibility, type } = symbol;
    const name = quotedName(symbol.name);
    // `.amdhsa_kernel` protects a kernel itself, and a directive here would protect its descriptor too.
    if (visibility !== Visibility.Default && !symbol.isProtectedByDescriptor) {
      this.line(`${visibility === Visibility.Hidden ? '.hidden' : '.protected'}\t${name}`);
    }
    if (binding !== Binding.Local) this.line(`${binding === Binding.Weak ? '.weak' : '.globl'}\t${name}`);
    if (type !== SymbolType.NoType) this.line(`.type\t${name},${type === SymbolType.Object ? '@object' : '@function'}`);
  }

  private bytes(bytes: Uint8Array | undefined, start: number, end: number): void {
    const { out } = this;
    for (let at = start; at < end; ) {
      let zerosEnd = bytes ? at : end;
      while (zerosEnd < end && bytes?.[zerosEnd] === 0) zerosEnd++;
      if (!bytes || zerosEnd - at >= BYTES_PER_LINE) {
        this.line(`.zero\t${zerosEnd - at}`);
        at = zerosEnd;
        continue;
      }
      out.text('\t.byte\t');
      for (const last = Math.min(end, at + BYTES_PER_LINE) - 1; at <= last; at++) {
        out.decimal(bytes[at]);
        out.u8(at < last ? Char.Comma : Char.Newline);
      }
    }
  }
}

/** The text is bytes, since a name need not be UTF-8. Throws an `IrError` for what an object file cannot hold. */
export function writeAssembly(module: CompiledModule, locate: Locate = debugLine, onPrint?: OnPrint): Uint8Array {
  const streamer = new TextStreamer(module, onPrint);
  emitModule(module, streamer, locate);
  return streamer.out.view();
}
