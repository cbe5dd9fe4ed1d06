/** `.kernel` and `.end_kernel`. They write the plain directives that an author would, and the assembler reads those. */

import { readable } from '../../../core/text/text.js';
import { SectionFlag } from '../../../elf/constants.js';
import type { Expression } from '../../../expr/expression.js';
import { formatName } from '../../../expr/print.js';
import { SymbolKind } from '../../../expr/symbol.js';
import type { MsgpackMap } from '../../../msgpack/value.js';
import { KERNEL_CODE_SIZE } from '../../../object/headers/kernel-code.js';
import { kernelMetadata, metadataDocument } from '../../../object/metadata/describe-kernel.js';
import type { EncodedInstruction } from '../../../syntax/statement-encoder.js';
import type { Target } from '../../../target/target.js';
import type { Assembler } from '../../assembler.js';
import { formatSection } from '../../directives/section-syntax.js';
import type { Directive, DirectiveTable } from '../../extension.js';
import type { Section } from '../../layout/section.js';
import { brackets, skipBody } from '../../macros/body.js';
import { StatementError } from '../../parse/reporter.js';
import type { Location } from '../../parse/source.js';
import type { KernelCodeLayout } from '../headers/kernel-code.js';
import { emitHsaMetadata } from '../notes/notes.js';
import type { SourceRegisterNames } from '../register-names.js';
import type { TargetChoice } from '../target-choice.js';
import { Declaration, PRINTF_BUFFER, SETTINGS } from './declaration.js';
import { configText, descriptorText, kernelCodeText, palText } from './headers.js';
import { DeclaredKernel } from './kernel.js';
import { kernelInterface } from './metadata.js';
import { describeNames, KernelNames } from './names.js';

const UNCLOSED = 'this .kernel has no .end_kernel';
const KERNEL_BRACKETS = brackets([], ['.end_kernel']);

interface OpenKernel {
  readonly kernel: DeclaredKernel;
  readonly names: KernelNames;
  readonly location: Location;
  readonly section: Section;
  /** Where the kernel starts, in the section's fixed bytes and in the listing. */
  readonly start: number;
  readonly listedAt: number;
  /** The number of the first statement after any header, where statements are numbered. */
  readonly firstStatement: number;
  readonly restoreTarget: () => void;
}

/** Instructions are fetched ahead, so valid ones must follow the last: the line of the cache, and a word to fill with. */
function codeEnd({ processor }: Target): string[] {
  const [S_NOP, S_CODE_END] = [0xbf800000, 0xbf9f0000];
  const pad = (lineBytes: number, lines: number, word: number) => [
    `.p2alignl ${Math.log2(lineBytes)}, ${word}`,
    `.fill ${(lines * lineBytes) / 4}, 4, ${word}`,
  ];
  if (processor.major >= 10) return pad(processor.major >= 11 ? 128 : 64, 3, S_CODE_END);
  return processor.features.has('cdna2') ? pad(64, 16, S_NOP) : [];
}

const misplaced =
  (setting: string): Directive =>
  ({ parser, input }) =>
    parser.fail(
      `${setting} belongs right after .kernel, before any instruction or other directive`,
      input.statementStart,
    );

export class KernelDirectives {
  readonly directives: DirectiveTable = {
    '.kernel': () => this.begin(),
    '.end_kernel': () => this.end(),
    ...Object.fromEntries(SETTINGS.map((name) => [name, misplaced(name)])),
  };
  private open: OpenKernel | undefined = undefined;
  private readonly described: MsgpackMap[] = [];
  private readonly sections = new Set<Section>();
  /** The source's own metadata, which would be a second note. */
  private ownMetadata: Location | undefined = undefined;
  /** By ID. */
  private readonly printfFormats = new Map<string, string>();
  /** Where a kernel first asks for the buffer of `printf`. */
  private printfUser: Location | undefined = undefined;
  /** Whether a kernel has had a wavefront size that is not the file's. */
  changedWavefrontSize = false;

  constructor(
    private readonly assembler: Assembler,
    private readonly choice: TargetChoice,
    private readonly kernelCodeLayout: () => KernelCodeLayout,
    private readonly registerNames: SourceRegisterNames,
  ) {}

  get isOpen(): boolean {
    return this.open !== undefined;
  }

  instruction(encoder: EncodedInstruction<Expression>): void {
    if (this.open === undefined) return;
    const { kernel, names } = this.open;
    const { nextFreeSgpr, nextFreeVgpr, nextFreeAgpr } = encoder;
    if (this.assembler.input.source.kind !== 'generated') names.watch.instruction(encoder);
    kernel.sgprs = Math.max(kernel.sgprs, nextFreeSgpr);
    kernel.vgprs = Math.max(kernel.vgprs, nextFreeVgpr);
    kernel.agprs = Math.max(kernel.agprs, nextFreeAgpr);
  }

  /** At a directive that writes metadata. */
  noteMetadata(): void {
    if (this.assembler.input.source.kind !== 'generated') this.ownMetadata ??= this.assembler.input.locate();
  }

  finish(): void {
    const { assembler, described, ownMetadata } = this;
    const target = this.choice.current;
    const { os } = target.triple;
    if (this.open) throw new StatementError(UNCLOSED, this.open.location);
    if (this.sections.size === 0 || (os !== 'amdhsa' && os !== 'amdpal')) return;
    if (ownMetadata) {
      const advice = 'move these kernels to another file, which build can link with this one';
      throw new StatementError(`.kernel writes this file's metadata: ${advice}`, ownMetadata);
    }
    for (const section of this.sections) assembler.insert([formatSection(section), ...codeEnd(target)]);
    if (os !== 'amdhsa') return;
    const printf = [...this.printfFormats.values()];
    if (this.printfUser && printf.length === 0) {
      const message = `the runtime fills ${PRINTF_BUFFER} only if the code object has a format: add one with .printf`;
      assembler.reporter.warning(message, this.printfUser);
    }
    if (target.codeObjectVersion === 2) assembler.insert(['.hsa_code_object_version 2, 1', '.hsa_code_object_isa']);
    emitHsaMetadata(assembler, target, metadataDocument(target, described, printf.length > 0 ? printf : undefined));
  }

  /** After a faulty declaration the body is skipped, since each use of its names would be another error. */
  private begin(): void {
    const { assembler } = this;
    const { parser, input, scanner } = assembler;
    if (this.open) {
      const { name } = this.open.kernel.declaration;
      assembler.error(`the kernel '${readable(name)}' needs its .end_kernel before another starts`);
      this.close(this.open);
    }
    const statement = input.statementStart;
    let restoreTarget = () => {};
    try {
      this.choice.settle();
      const declaration = new Declaration(assembler);
      declaration.read();
      this.checkName(declaration.name);
      this.notePrintf(declaration);
      restoreTarget = this.chooseWavefrontSize(declaration);
      this.start(new DeclaredKernel(assembler, declaration, this.choice.current), restoreTarget);
    } catch (error) {
      if (!(error instanceof StatementError) || error.fatal) throw error;
      restoreTarget();
      assembler.reporter.error(error.message, error.location);
      scanner.pos = statement;
      parser.skipStatement();
      skipBody(assembler, KERNEL_BRACKETS, UNCLOSED);
    }
  }

  private checkName(name: string): void {
    const { object, parser, input } = this.assembler;
    const fail = (message: string) => parser.fail(message, input.statementStart);
    const symbol = object.symbols.named(name);
    if (symbol.kind !== SymbolKind.Undefined) fail(`the name '${readable(name)}' already has a definition`);
    if (symbol.temporary)
      fail('a name that starts with .L stays out of the object, so no runtime would find the kernel');
    if (this.sections.size > 0 && this.choice.current.triple.os === 'amdpal') {
      fail('a PAL pipeline has one kernel: put this one in a file of its own');
    }
  }

  private notePrintf(declaration: Declaration): void {
    const { parser, input } = this.assembler;
    for (const { text, at } of declaration.printfFormats) {
      const [id] = text.split(':', 1);
      if ((this.printfFormats.get(id) ?? text) !== text) parser.fail(`another format already has the ID ${id}`, at);
      this.printfFormats.set(id, text);
    }
    if (declaration.inputs.includes(PRINTF_BUFFER))
      this.printfUser ??= input.locate(declaration.placeOf({ input: PRINTF_BUFFER }));
  }

  private chooseWavefrontSize({ wavefrontSize }: Declaration): () => void {
    const { choice, assembler } = this;
    const { processor, wavefrontSize: usual } = choice.current;
    if (!wavefrontSize || wavefrontSize.value === usual) return () => {};
    const { value, at } = wavefrontSize;
    const sizes = processor.features.has('gfx1250') ? [32] : processor.features.has('wave32') ? [32, 64] : [64];
    if (!sizes.includes(value)) {
      assembler.parser.fail(`a wave of ${processor.name} has ${sizes.join(' or ')} lanes, not ${value}`, at);
    }
    this.changedWavefrontSize = true;
    return choice.borrowWavefrontSize(value);
  }

  private start(kernel: DeclaredKernel, restoreTarget: () => void): void {
    const { assembler } = this;
    const { object, input, listing } = assembler;
    const { abi, declaration } = kernel;
    const name = formatName(declaration.name);
    const hasOldHeader = abi.header === 'amd_kernel_code_t';
    const names = new KernelNames(assembler, abi);
    assembler.insert([
      ...(object.section.attributes.flags & SectionFlag.ExecInstr ? [] : ['.text']),
      ...(object.symbols.named(declaration.name).binding === undefined ? [`.globl ${name}`] : []),
      '.p2align 8',
      `.type ${name}, @function`,
      ...(hasOldHeader ? [`.amdgpu_hsa_kernel ${name}`] : []),
      `${name}:`,
    ]);
    names.define();
    this.registerNames.enterKernel(names);
    assembler.hasAutoWaits ||= declaration.hasAutoWaits;
    const firstStatement = assembler.numbered?.all.length ?? 0;
    const { section } = object;
    const [start, listedAt] = [section.data.length, listing?.sink.length ?? 0];
    this.open = { kernel, names, location: input.locate(), section, start, listedAt, firstStatement, restoreTarget };
    this.sections.add(section);
    if (hasOldHeader) section.data.fill(0, KERNEL_CODE_SIZE);
    if (listing) assembler.insert(describeNames(abi));
    assembler.insertInstructions(abi.prologue);
  }

  private end(): void {
    const { assembler, open } = this;
    const { parser, input, object } = assembler;
    if (!open) {
      parser.fail('.end_kernel has no .kernel before it', input.statementStart);
      return;
    }
    try {
      if (object.section !== open.section) {
        parser.fail(`the kernel must end in ${readable(open.section.name)}, where it began`, input.statementStart);
      }
      open.kernel.checkRegisters();
      const { declaration, target } = open.kernel;
      if (declaration.hasAutoWaits) assembler.numbered?.endAutoKernel(open.firstStatement, target.wavefrontSize);
      this.describe(open);
    } finally {
      this.close(open);
    }
  }

  private close({ names, restoreTarget }: OpenKernel): void {
    names.undefine();
    this.registerNames.leaveKernel();
    restoreTarget();
    this.open = undefined;
  }

  private describe(open: OpenKernel): void {
    const { assembler } = this;
    const { kernel } = open;
    const { header } = kernel.abi;
    const { os } = kernel.target.triple;
    const name = formatName(kernel.declaration.name);
    assembler.insert([`.size ${name}, . - ${name}`]);
    const resources = kernel.resources();
    if (header === 'descriptor') assembler.insert(descriptorText(resources));
    if (header === 'amd_kernel_code_t') this.fillOldHeader(open);
    if (os === 'amdhsa') this.described.push(kernelMetadata(resources, kernelInterface(kernel)));
    else assembler.insert(os === 'amdpal' ? palText(resources) : configText(resources));
  }

  /** The header comes before the code but counts its registers, so it is written last and moved into its place. */
  private fillOldHeader({ kernel, section: { data }, start, listedAt }: OpenKernel): void {
    const { assembler } = this;
    const end = data.length;
    const write = () => assembler.insert(kernelCodeText(kernel.resources(), this.kernelCodeLayout()));
    if (assembler.listing) assembler.listing.insertAt(listedAt, write);
    else write();
    data.bytes.copyWithin(start, end, data.length);
    data.length = end;
  }
}
