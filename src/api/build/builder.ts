/** The steps from sources to a checked code object, as the library and the commands both take them. */
import { assemble } from '../../asm/assemble.js';
import type { AssemblerOptions, SourceFile } from '../../asm/options.js';
import type { Placement } from '../../asm/output/placements.js';
import { check } from '../../check/check.js';
import { type Finding, toDiagnostic } from '../../check/findings.js';
import { type Diagnostic, formatDiagnostic, printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { hasPrefix, utf8Text } from '../../core/text/text.js';
import { ELF_MAGIC } from '../../elf/constants.js';
import { type LinkInput, type LinkOptions, link } from '../../link/link.js';
import type { PlacedSection } from '../../link/options.js';
import { compileIr } from '../compile-ir.js';
import { isIrFile } from '../ir-input.js';
import { bundleGpus, type GpuBuild, isGpuList, splitGpus } from './bundle-gpus.js';
import {
  AssembledSource,
  breaksLink,
  type Choices,
  callsAcrossObjects,
  checkLinked,
  type Linked,
} from './checked-build.js';

export interface BuilderSettings {
  /**
   * `all` runs every rule of the checker and fails on its errors. `headers` only warns of what is cheap to find.
   * Either way, and with `calls` alone, a call into another object that needs more registers is an error.
   */
  readonly checking: 'all' | 'headers' | 'calls';
  readonly ignore?: readonly string[];
  readonly fatalWarnings?: boolean;
  /** The output is only run or checked, so code from IR gets a line table for the findings. */
  readonly locatesIr?: boolean;
}

/** Whether a file goes straight to the linker. */
export const isLinkable = (bytes: Uint8Array): boolean =>
  [ELF_MAGIC, '!<arch>\n', '!<thin>\n'].some((magic) => hasPrefix(bytes, magic));

/** Makes one output, and gathers what its steps have to say. A step gives undefined after an error. */
export class Builder {
  diagnostics: Diagnostic[] = [];
  placements: Placement[] = [];
  /** The text of `.print`. */
  printed = '';
  /** What the last link made. */
  linked: Linked | undefined = undefined;
  private readonly sources: AssembledSource[] = [];
  /** The compiler has written all the code and its headers, which then need no check unless one is asked for. */
  private isWholeProgram = false;

  constructor(private readonly settings: BuilderSettings) {}

  /** Turns the `InputError` that `steps` may throw into diagnostics. */
  attempt<T>(steps: () => T): T | undefined {
    try {
      return steps();
    } catch (error) {
      this.report(error);
      return undefined;
    }
  }

  /** Anything but an `InputError` is thrown on. */
  report(error: unknown): void {
    if (!(error instanceof InputError)) throw error;
    for (const message of error.messages) this.diagnostics.push({ severity: 'error', message });
  }

  /** All that the steps had to say, for a terminal. `origin` stands in for a missing file. */
  messages(origin: string): string {
    const printed = this.printed.replace(/[^\n]+/g, printable);
    return printed + this.diagnostics.map((each) => formatDiagnostic(each, origin)).join('');
  }

  readonly warn = (message: string): void => {
    if (this.settings.fatalWarnings) throw new InputError(message);
    this.diagnostics.push({ severity: 'warning', message });
  };

  assemble(file: SourceFile, options: AssemblerOptions): Uint8Array | undefined {
    const { output, diagnostics, placements, printed, failed } = assemble(file, options);
    for (const each of diagnostics) this.diagnostics.push(each.place ? each : { ...each, file: file.name });
    this.placements = this.placements.concat(placements);
    if (printed.length > 0) this.printed += utf8Text(printed);
    if (failed || !output) return undefined;
    this.sources.push(new AssembledSource(file, { ...options, placements: false }, output));
    return output;
  }

  /** Assembles a source or compiles IR, and does not link. */
  translate(file: SourceFile, options: AssemblerOptions): Uint8Array | undefined {
    return isIrFile(file) ? this.compileIr([file], options, false) : this.assemble(file, options);
  }

  /** Translates and checks. */
  compile(file: SourceFile, options: AssemblerOptions): Uint8Array | undefined {
    const object = this.translate(file, options);
    if (!object || options.output === 'text') return object;
    const find = (choices: Choices) => this.sources[0]?.check(choices) ?? check(file.name, object, choices);
    return this.passes(find) ? object : undefined;
  }

  /** The findings in a source or in IR. Only linked code has the addresses that a line table needs. */
  check(file: SourceFile, options: AssemblerOptions, choices: Choices): Finding[] | undefined {
    if (!isIrFile(file)) return this.assemble(file, options) && this.sources[0].check(choices);
    const bytes = this.compileIr([file], options, true);
    return bytes && check(file.name, link([{ name: file.name, bytes }], { allowUndefined: true }), choices);
  }

  /** `name` is the output's, for messages. */
  link(name: string, inputs: readonly LinkInput[], options: LinkOptions): Uint8Array | undefined {
    if (inputs.length === 0) throw new InputError('no input files');
    let sections: readonly PlacedSection[] = [];
    const placed = (all: readonly PlacedSection[]) => {
      sections = all;
    };
    const bytes = link(inputs, { ...options, mergeMetadata: true, followRecorded: true, placed, warn: this.warn });
    const linked = { name, bytes, sections, sources: this.sources };
    this.linked = linked;
    if (this.isWholeProgram && this.settings.checking !== 'all') return bytes;
    const onlyCalls = this.settings.checking === 'calls';
    if (onlyCalls && !callsAcrossObjects(linked)) return bytes;
    const find = (choices: Choices) => checkLinked(linked, choices).filter((each) => !onlyCalls || breaksLink(each));
    return this.passes(find) ? bytes : undefined;
  }

  /** Objects and archives among the files are linked in. A list of GPUs gives an offload bundle. */
  build(
    name: string,
    files: readonly SourceFile[],
    assembler: AssemblerOptions,
    linker: LinkOptions,
  ): Uint8Array | undefined {
    if (isGpuList(assembler.target)) return this.buildBundle(name, files, assembler, linker);
    const modules = files.filter(isIrFile);
    const objects: LinkInput[] = [];
    let failed = false;
    for (const file of files) {
      // All the modules become one object, in the place of the first.
      if (modules.indexOf(file) > 0) continue;
      const bytes =
        file === modules[0]
          ? this.compileIr(modules, assembler, modules.length === files.length)
          : isLinkable(file.bytes)
            ? file.bytes
            : this.assemble(file, assembler);
      if (bytes) objects.push({ name: file.name, bytes });
      else failed = true;
    }
    return failed ? undefined : this.link(name, objects, linker);
  }

  private compileIr(
    files: readonly SourceFile[],
    options: AssemblerOptions,
    wholeProgram: boolean,
  ): Uint8Array | undefined {
    const { bytes, diagnostics } = compileIr(files, {
      target: options.target,
      output: options.output === 'text' ? 'text' : 'object',
      wholeProgram,
      recordLines: options.recordLines || this.settings.locatesIr,
    });
    this.diagnostics.push(...diagnostics);
    this.isWholeProgram = wholeProgram;
    return bytes;
  }

  /** It stops at the first GPU that fails. What was said for an earlier GPU is not said again. */
  private buildBundle(
    name: string,
    files: readonly SourceFile[],
    assembler: AssemblerOptions,
    linker: LinkOptions,
  ): Uint8Array | undefined {
    const builds: GpuBuild[] = [];
    const said = new Set<string>();
    for (const gpu of splitGpus(assembler.target)) {
      const builder = new Builder(this.settings);
      const bytes = builder.attempt(() => builder.build(name, files, { ...assembler, target: gpu }, linker));
      const note: Diagnostic = { severity: 'note', message: `while building for ${gpu.mcpu}` };
      for (const each of builder.diagnostics) {
        const text = formatDiagnostic(each);
        if (!said.has(text)) this.diagnostics.push({ ...each, notes: [...(each.notes ?? []), note] });
        said.add(text);
      }
      this.printed += builder.printed;
      if (!bytes) return undefined;
      builds.push({ gpu, bytes });
    }
    return bundleGpus(name, builds);
  }

  private passes(find: (choices: Choices) => Finding[]): boolean {
    const { checking, ignore, fatalWarnings } = this.settings;
    const isAsked = checking === 'all';
    let findings: Finding[];
    try {
      findings = find({ ignore, rules: isAsked ? undefined : [] });
    } catch (error) {
      if (isAsked || !(error instanceof InputError)) throw error;
      this.warn(`the output cannot be checked: ${error.message}`);
      return true;
    }
    const fails = (finding: Finding) => fatalWarnings || (isAsked ? finding.severity === 'error' : breaksLink(finding));
    for (const finding of findings) {
      this.diagnostics.push(toDiagnostic({ ...finding, severity: fails(finding) ? 'error' : 'warning' }));
    }
    return !findings.some(fails);
  }
}
