/** The directives that an `.amdhsa_kernel` block may hold on one target. */
import { NameTable } from '../../../../core/text/name-table.js';
import type { Scanner } from '../../../../core/text/scanner.js';
import { maximumOf } from '../../../../object/headers/bit-field.js';
import {
  type DescriptorDirective,
  DIRECTIVE_PREFIX,
  descriptorDirectives,
} from '../../../../object/headers/kernel-descriptor.js';
import { type Resources, resourcesOf } from '../../../../target/resources.js';
import type { Target } from '../../../../target/target.js';

export const END_DIRECTIVE = '.end_amdhsa_kernel';

interface Entry {
  readonly directive: DescriptorDirective;
  readonly maximum: bigint;
}

/** What all the blocks of one target share. */
export class DescriptorLayout {
  readonly resources: Resources;
  /** By full name. */
  readonly directives: ReadonlyMap<string, Entry>;
  readonly available: readonly DescriptorDirective[];
  private readonly byShortName: ReadonlyMap<string, DescriptorDirective>;
  /** Those of `directives` that sources have used. A short source uses few. */
  private readonly used = new NameTable<Entry>();

  constructor(readonly target: Target) {
    const all = descriptorDirectives(target);
    this.resources = resourcesOf(target.processor);
    this.directives = new Map(
      all.map((directive) => [
        DIRECTIVE_PREFIX + directive.name,
        { directive, maximum: BigInt(this.maximumOf(directive)) },
      ]),
    );
    this.byShortName = new Map(all.map((directive) => [directive.name, directive]));
    this.available = all.filter(({ refusal }) => refusal === undefined);
  }

  /** The directive that `scanner` scanned last. */
  find(scanner: Scanner): Entry | undefined {
    const known = this.used.find(scanner);
    if (known) return known;
    const name = scanner.wordText();
    const entry = this.directives.get(name);
    if (entry) this.used.addWord(scanner, name, entry);
    return entry;
  }

  named(name: string): DescriptorDirective {
    return this.byShortName.get(name) as DescriptorDirective;
  }

  private maximumOf({ name, field, required }: DescriptorDirective): bigint | number {
    if (name === 'user_sgpr_kernarg_preload_length') return this.resources.userSgprs;
    // These are judged at the end, together with the directives that they depend on.
    if (required || name === 'user_sgpr_count') return 2 ** 32 - 1;
    return field ? maximumOf(field) : 1;
  }
}

const layouts = new WeakMap<readonly DescriptorDirective[], DescriptorLayout>();

/** Targets that share their directives share a layout, which never changes either. */
export function descriptorLayoutOf(target: Target): DescriptorLayout {
  const key = descriptorDirectives(target);
  const layout = layouts.get(key) ?? new DescriptorLayout(target);
  layouts.set(key, layout);
  return layout;
}
