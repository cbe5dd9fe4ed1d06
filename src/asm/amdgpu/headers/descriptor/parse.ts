/** Parses the directives of an `.amdhsa_kernel` block, and refuses any that is wrong by itself. */
import { nearestNames } from '../../../../core/text/suggestions.js';
import { readable } from '../../../../core/text/text.js';
import { DIRECTIVE_PREFIX } from '../../../../object/headers/kernel-descriptor.js';
import type { Assembler } from '../../../assembler.js';
import { readEntries } from '../../blocks.js';
import { type FieldChecks, outOfRange } from '../checks.js';
import { type DescriptorLayout, END_DIRECTIVE } from './layout.js';
import { DescriptorSettings } from './settings.js';

function unknownDirective(word: string, { available }: DescriptorLayout): string {
  const [meant] = nearestNames(
    word,
    available.map(({ name }) => DIRECTIVE_PREFIX + name),
  );
  return `a kernel descriptor has no directive '${readable(word)}'${meant ? `: did you mean ${meant}?` : ''}`;
}

function parseDirective(assembler: Assembler, settings: DescriptorSettings, checks: FieldChecks, wordAt: number): void {
  const { parser, scanner } = assembler;
  const { layout, given } = settings;
  const { directive, maximum } =
    layout.find(scanner) ?? parser.fail(unknownDirective(scanner.wordText(), layout), wordAt);
  const { name, immediate, refusal } = directive;
  if (given.has(name)) parser.fail(`this block already sets ${DIRECTIVE_PREFIX}${name}`);
  const at = parser.position();
  const value = checks.settled(parser.expression());
  if (immediate && value.kind !== 'constant')
    parser.fail(
      `${DIRECTIVE_PREFIX}${name} needs its value here, so it cannot use a symbol that is defined later`,
      wordAt,
    );
  if (refusal) parser.fail(refusal, wordAt);

  if (value.kind !== 'constant' || value.value < 0n || value.value > maximum) {
    checks.check([value], at, (number) => outOfRange(DIRECTIVE_PREFIX + name, number, maximum));
  }
  if (name === 'reserve_xnack_mask') {
    const mismatch = `${DIRECTIVE_PREFIX}${name} must be ${directive.initial}, to agree with the target's xnack setting`;
    checks.check([value], wordAt, (number) => (Number(number) === directive.initial ? undefined : mismatch));
  }
  given.set(name, { directive, value, at });
  if (name === 'wavefront_size32') assembler.statedWavefront.state(settings.number(name) ? 32 : 64, layout.target);
}

/** Reads up to the end of the block. Returns undefined if an error in it has been reported. */
export function parseSettings(
  assembler: Assembler,
  layout: DescriptorLayout,
  checks: FieldChecks,
): DescriptorSettings | undefined {
  const settings = new DescriptorSettings(layout, checks);
  const parseEntry = (at: number) => parseDirective(assembler, settings, checks, at);
  if (!readEntries(assembler, END_DIRECTIVE, `a directive that starts with ${DIRECTIVE_PREFIX}`, parseEntry))
    return undefined;
  for (const { name, required } of layout.available) {
    if (required && !settings.given.has(name)) assembler.parser.fail(`this block must set ${DIRECTIVE_PREFIX}${name}`);
  }
  settings.coverPreloadedSgprs();
  return settings;
}
