import type { SourcePlace } from '../core/diagnostics.js';
import { readable } from '../core/text/text.js';
import { EM_AMDGPU } from '../elf/constants.js';
import { ElfFile, type ElfSection } from '../elf/file.js';
import { Image } from '../program/image.js';
import { LineTable } from '../program/line-table.js';
import { groupByCause, type Occurrence } from './causes.js';
import { type CodeChecker, codeChecker } from './code-rules.js';
import { type Finding, type Report, RULE_NAMES, type RuleName, type Site, type Spot } from './findings.js';
import { kernelsToCheck } from './kernels.js';
import { entryAlignment, type Headers, ldsLimit, metadataMismatch } from './rules/headers.js';
import { isSilenced } from './silence.js';

export interface CheckOptions {
  /** The rules whose instructions are read; all by default. Those on headers and metadata cost little and always run. */
  readonly rules?: readonly RuleName[];
  /** Rules, or cases such as `hazard/sgpr-mask`, to say nothing of. */
  readonly ignore?: readonly string[];
  /** Also report the guards that LLVM inserts though nothing is known to go wrong without them. */
  readonly strict?: boolean;
  /** Asked of each place that is not silenced, in order. The findings are made of those that it does not accept. */
  readonly accepts?: (place: Finding, imageAddress: number) => boolean;
  /** The wavefront size of code that has no kernel to state it. */
  readonly wavefrontSize?: 32 | 64;
  /** The line map, which gives the `source` of a site. It is asked only about findings. */
  readonly locate?: (section: ElfSection, offset: number) => readonly SourcePlace[] | undefined;
}

const HEADER_RULES: Partial<Record<RuleName, (headers: Headers, report: Report) => void>> = {
  'metadata-mismatch': metadataMismatch,
  'entry-alignment': entryAlignment,
  'lds-size': ldsLimit,
};

/** The mistakes in a code object or a relocatable one, in the order of their addresses. Bad input is an `InputError`. */
export function check(name: string, bytes: Uint8Array, options: CheckOptions = {}): Finding[] {
  const { rules = RULE_NAMES, ignore = [], strict, accepts, locate } = options;
  const file = new ElfFile(name, bytes);
  if (file.machine !== EM_AMDGPU) file.fail('not an AMDGPU code object');
  const image = new Image(file);
  const headers = { image, kernels: kernelsToCheck(image) };
  const found: Occurrence[] = [];
  const lines = new LineTable(image);

  function fromLineTable(at: number): SourcePlace[] | undefined {
    const place = image.isRelocatable ? undefined : lines.find(at);
    return place && [place];
  }
  function siteOf({ at, symbol, instruction }: Spot): Site {
    const region = image.regionAt(at);
    const source = region && (locate?.(region.section, at - region.start) ?? fromLineTable(at));
    const address = region && image.isRelocatable ? at - region.start : at;
    const section = readable(region?.section.name ?? '');
    return { section, address, symbol, instruction, source };
  }
  const reportFor =
    (rule: RuleName): Report =>
    ({ causeKey, likeness, ...verdict }, spot, cause) => {
      const site = spot && siteOf(spot);
      const other = cause && { message: cause.message, ...siteOf(cause) };
      const finding = { rule, ...verdict, file: name, ...site, cause: other };
      if (!isSilenced(finding, ignore)) found.push({ at: spot?.at ?? -1, finding, causeKey, likeness });
    };

  let checkCode: CodeChecker | undefined;
  for (const rule of RULE_NAMES.filter((each) => !ignore.includes(each))) {
    HEADER_RULES[rule]?.(headers, reportFor(rule));
    if (!rules.includes(rule)) continue;
    checkCode ??= codeChecker(headers, strict ? 'strict' : 'likely', options.wavefrontSize);
    checkCode(rule, reportFor(rule));
  }
  return groupByCause(found.sort((a, b) => a.at - b.at).filter(({ finding, at }) => !accepts?.(finding, at)));
}
