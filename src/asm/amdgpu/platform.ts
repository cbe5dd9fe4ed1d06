import { readable } from '../../core/text/text.js';
import { SymbolType } from '../../elf/constants.js';
import type { Expression } from '../../expr/expression.js';
import { formatName } from '../../expr/print.js';
import { parseHsaMetadata } from '../../object/metadata/hsa.js';
import { sourceHeading } from '../../object/source-heading.js';
import type { EncodedInstruction, RegisterUse } from '../../syntax/statement-encoder.js';
import type { Target } from '../../target/target.js';
import { formatTargetId } from '../../target/target-id.js';
import type { Assembler } from '../assembler.js';
import type { Directive, DirectiveTable, Platform, RegisterCounters } from '../extension.js';
import { readYaml } from './blocks.js';
import { exactDirectives } from './exact.js';
import { FieldChecks } from './headers/checks.js';
import { assembleDescriptor } from './headers/descriptor/block.js';
import { descriptorLayoutOf } from './headers/descriptor/layout.js';
import { functionsOf } from './headers/functions.js';
import { KernelCodeBlock, KernelCodeLayout } from './headers/kernel-code.js';
import { KernelDirectives } from './kernel/directives.js';
import { declareLds } from './lds.js';
import { codeObjectVersionNote, isaNameNote, isaVersionNote, v2MetadataNote } from './notes/legacy-notes.js';
import { emitHsaMetadata } from './notes/notes.js';
import { PalDirectives } from './notes/pal.js';
import { PredefinedSymbols } from './predefined.js';
import { SourceRegisterNames } from './register-names.js';
import { type Abi, TargetChoice } from './target-choice.js';

/** All that the assembler knows of AMD's ABIs: the target, its symbols and functions, and its directives. */
export class AmdgpuPlatform implements Platform {
  readonly directives: DirectiveTable;
  private readonly choice: TargetChoice;
  private readonly predefined: PredefinedSymbols;
  private readonly checks: FieldChecks;
  private readonly pal: PalDirectives;
  private readonly registerNames: SourceRegisterNames;
  /** LLVM has no `.kernel`. */
  private readonly kernels: KernelDirectives | undefined;
  private kernelCodeLayout: KernelCodeLayout | undefined = undefined;

  /** Throws an `InputError` if the options name no valid target. */
  constructor(private readonly assembler: Assembler) {
    this.choice = new TargetChoice(assembler, (target) => {
      this.predefined.retarget(target);
      this.defineFunctions(target);
    });
    const { current } = this.choice;
    this.predefined = new PredefinedSymbols(assembler, current);
    this.checks = new FieldChecks(assembler);
    this.pal = new PalDirectives(assembler);
    const native = assembler.options.dialect === 'native';
    this.registerNames = new SourceRegisterNames(assembler);
    if (native) assembler.parser.expressions.registerNames = this.registerNames;
    this.kernels = native
      ? new KernelDirectives(assembler, this.choice, () => this.sharedKernelCodeLayout(), this.registerNames)
      : undefined;
    this.directives = {
      ...this.makeDirectives(),
      ...this.kernels?.directives,
      ...(native && this.registerNames.directives),
    };
    this.defineFunctions(current);
    if (!native && current.triple.os === 'amdhsa' && current.codeObjectVersion > 2) {
      assembler.listing?.line(`\t.amdgcn_target "${formatTargetId(current)}"`);
    }
  }

  target(): Target {
    return this.choice.required();
  }

  get counters(): RegisterCounters {
    return this.predefined;
  }

  countRegisters(use: RegisterUse): void {
    this.predefined.count(use);
  }

  instruction(encoder: EncodedInstruction<Expression>): void {
    this.kernels?.instruction(encoder);
  }

  ignoresInstructions(): boolean {
    return !this.kernels?.isOpen && !this.registerNames.hidesAgprs;
  }

  finish(): void {
    this.choice.checkGenericVersion();
    this.kernels?.finish();
    this.checks.finish();
    this.pal.finish(this.choice.current);
    const { kernels, choice, assembler } = this;
    // Only now is it known what the source has chosen.
    if (kernels && choice.hasProcessor) {
      const { listing } = assembler;
      listing?.insertAt(0, () => listing.line(sourceHeading(choice.current, kernels.changedWavefrontSize).join('\n')));
    }
  }

  private makeDirectives(): DirectiveTable {
    const { assembler, choice, pal } = this;
    const table: Record<string, Directive> = { '.amdgpu_lds': () => declareLds(assembler, this.target()) };
    const add = (name: string, abi: Abi, read: () => void) => {
      table[name] = () => {
        choice.require(abi, name);
        if (name.endsWith('_metadata')) this.kernels?.noteMetadata();
        read();
        assembler.listing?.unreadNewline(assembler.scanner);
      };
    };
    add('.amdgcn_target', 'any', () => this.targetId());
    add('.amdhsa_code_object_version', 'amdhsa', () => this.codeObjectVersion());
    add('.amdhsa_kernel', 'descriptors', () => this.kernelDescriptor());
    add('.amdgpu_metadata', 'descriptors', () => this.metadata());
    add('.amd_kernel_code_t', 'legacy', () => this.kernelCode());
    add('.amdgpu_hsa_kernel', 'legacy', () => this.kernelSymbol());
    add('.hsa_code_object_version', 'legacy', () => codeObjectVersionNote(assembler, choice));
    add('.hsa_code_object_isa', 'legacy', () => isaVersionNote(assembler, choice));
    add('.amd_amdgpu_hsa_metadata', 'legacy', () => v2MetadataNote(assembler, choice));
    add('.amd_amdgpu_isa', 'any', () => isaNameNote(assembler, choice));
    add('.amdgpu_pal_metadata', 'any', () => pal.readDocument());
    add('.amd_amdgpu_pal_metadata', 'any', () => pal.readRegisters(choice.current));
    return assembler.options.dialect === 'native' ? { ...table, ...exactDirectives(choice) } : table;
  }

  private defineFunctions({ processor }: Target): void {
    for (const callee of functionsOf(processor)) this.assembler.parser.expressions.functions.set(callee.name, callee);
  }

  private targetId(): void {
    const { parser } = this.assembler;
    const at = parser.position();
    const id = parser.string();
    if (this.choice.identify(id, at)) return;
    const [given, own] = [readable(id), formatTargetId(this.choice.current)];
    parser.fail(`the source is written for ${given}, but the target is ${own}`, at);
  }

  private codeObjectVersion(): void {
    const { parser, listing } = this.assembler;
    const at = parser.position();
    const version = parser.absolute();
    this.choice.setVersion(version, at);
    listing?.line(`\t.amdhsa_code_object_version ${version}`);
  }

  private kernelDescriptor(): void {
    assembleDescriptor(this.assembler, descriptorLayoutOf(this.target()), this.checks);
  }

  private metadata(): void {
    const { assembler, choice } = this;
    const metadata = readYaml(assembler, '.end_amdgpu_metadata', 'HSA metadata', parseHsaMetadata);
    assembler.statedWavefront.stateMetadata(metadata, choice.current);
    emitHsaMetadata(assembler, choice.current, metadata);
  }

  private kernelCode(): void {
    new KernelCodeBlock(this.assembler, this.choice, this.sharedKernelCodeLayout(), this.checks).read();
  }

  private sharedKernelCodeLayout(): KernelCodeLayout {
    this.kernelCodeLayout ??= new KernelCodeLayout();
    return this.kernelCodeLayout;
  }

  private kernelSymbol(): void {
    const { parser, object, listing } = this.assembler;
    const symbol = object.symbols.named(parser.name("expected the kernel's symbol"));
    symbol.type = SymbolType.AmdgpuHsaKernel;
    this.predefined.beginKernel();
    listing?.line(`\t.amdgpu_hsa_kernel ${formatName(symbol.name)}`);
  }
}
