/** Joins the checker to the assembler and the linker, so that a finding has its source line. */
import { assemble } from '../../asm/assemble.js';
import type { AssemblerOptions, SourceFile } from '../../asm/options.js';
import type { LineMap } from '../../asm/output/line-map.js';
import { type CheckOptions, check } from '../../check/check.js';
import { type Finding, fullName, type RuleName } from '../../check/findings.js';
import { ignoredInFile, isSilenced } from '../../check/silence.js';
import type { SourcePlace } from '../../core/diagnostics.js';
import { utf8Text } from '../../core/text/text.js';
import { ElfFile, type ElfSection } from '../../elf/file.js';
import type { PlacedSection } from '../../link/options.js';

export type Choices = Omit<CheckOptions, 'locate'>;

/** A source that has been assembled. Recording lines is slow, so it is assembled again if a finding needs them. */
export class AssembledSource {
  private lines: LineMap | undefined;
  private sections: readonly ElfSection[] | undefined;
  private silenced: readonly string[] | undefined;

  constructor(
    readonly file: SourceFile,
    private readonly options: AssemblerOptions,
    readonly object: Uint8Array,
  ) {}

  get ignored(): readonly string[] {
    this.silenced ??= ignoredInFile(utf8Text(this.file.bytes));
    return this.silenced;
  }

  locate({ name, index }: ElfSection, offset: number): SourcePlace[] | undefined {
    this.lines ??= assemble(this.file, { ...this.options, lineMap: true }).lineMap;
    this.sections ??= new ElfFile(this.file.name, this.object).sections;
    const ordinal = this.sections.filter((other) => other.name === name && other.index < index).length;
    return this.lines?.find(name, ordinal, offset);
  }

  /** That of code with no kernel to say it, if the options choose one. */
  get wavefrontSize(): 64 | undefined {
    return /\+wavefrontsize64/i.test(this.options.target.mattr ?? '') ? 64 : undefined;
  }

  check(choices: Choices): Finding[] {
    const locate = (section: ElfSection, offset: number) => this.locate(section, offset);
    const accepts: Choices['accepts'] = (place, at) =>
      isSilenced(place, this.ignored) || choices.accepts?.(place, at) === true;
    return check(this.file.name, this.object, { ...choices, accepts, wavefrontSize: this.wavefrontSize, locate });
  }
}

/** A finding with no line may belong to any of the sources. */
const withoutIgnored = (findings: readonly Finding[], sources: readonly AssembledSource[]): Finding[] =>
  findings.filter((finding) => {
    const owner = finding.source?.at(-1)?.file;
    return !sources.some(({ file, ignored }) => (owner ?? file.name) === file.name && isSilenced(finding, ignored));
  });

export interface Linked extends SourceFile {
  readonly sections: readonly PlacedSection[];
  /** Those of its objects that were assembled just now. */
  readonly sources: readonly AssembledSource[];
}

/** No assembler can see that a function in another object needs more registers, so this ends a link. */
export const breaksLink = (finding: Finding): boolean =>
  finding.severity === 'error' && fullName(finding) === 'register-count/callee';

export const callsAcrossObjects = ({ sections }: Linked): boolean =>
  sections.some(({ reachesOtherCode }) => reachesOtherCode);

/** The source lines of an address in a linked file. */
export function locateLinked({ sections, sources }: Linked, at: number): SourcePlace[] | undefined {
  const placed = sections.find(({ address, header }) => address <= at && at < address + header.size);
  const source = sources.find(({ file }) => file.name === placed?.file);
  return placed && source?.locate(placed.header, at - placed.address);
}

/** Registers are counted, whatever the `rules`, if code in one object refers to code in another. */
export function checkLinked(linked: Linked, { rules, ...choices }: Choices): Finding[] {
  const { name, bytes, sources } = linked;
  const locate = ({ address }: ElfSection, offset: number) => locateLinked(linked, address + offset);
  const crossing: RuleName[] = callsAcrossObjects(linked) ? ['register-count'] : [];
  return withoutIgnored(check(name, bytes, { ...choices, rules: rules && [...rules, ...crossing], locate }), sources);
}
