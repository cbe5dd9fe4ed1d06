import type { AccessKind, TemporalHint } from '../../codec/forms/memory/cache-policy.js';
import { Char } from '../../core/text/chars.js';
import { hexadecimal } from '../operands/immediate.js';
import type { ModifierSyntax } from '../slot-syntax.js';

const SCOPE_DEVICE = 2;
const SCOPE_SYSTEM = 3;
/** The hint that bypasses the caches at system scope, and means something else below it. */
const BYPASS = 3;
const CASCADE = 4;

/** The names of the temporal hints, by value. */
const HINTS: Record<AccessKind, readonly (string | undefined)[]> = {
  load: ['RT', 'NT', 'HT', 'LU', 'NT_RT', 'RT_NT', 'NT_HT'],
  store: ['RT', 'NT', 'HT', 'WB', 'NT_RT', 'RT_NT', 'NT_HT', 'NT_WB'],
  atomic: ['RT', 'RETURN', 'NT', 'NT_RETURN', 'CASCADE_RT', undefined, 'CASCADE_NT'],
};

/** `th:TH_LOAD_NT`, and the rule that its name suits the scope, which may be written after it. */
export function temporalHint({ field: th, scope, access }: TemporalHint): ModifierSyntax {
  const prefix = `TH_${access.toUpperCase()}_`;
  const names = HINTS[access];
  const spellings = [
    ...names.flatMap((name, code) => (name && code <= th.max ? [{ name: prefix + name, code }] : [])),
    access === 'atomic' ? { name: `${prefix}RT_RETURN`, code: 1 } : { name: `${prefix}BYPASS`, code: BYPASS },
    ...['DEFAULT', 'LOAD_RT', 'STORE_RT', 'ATOMIC_RT'].map((name) => ({ name: `TH_${name}`, code: 0 })),
  ];
  const bypasses = (words: Int32Array) =>
    access !== 'atomic' && th.get(words) === BYPASS && scope.get(words) === SCOPE_SYSTEM;
  return {
    keywords: ['th'],
    parse(parser) {
      if (!parser.expect(Char.Colon)) return false;
      const hint = parser.acceptName(spellings);
      if (!hint) return parser.fail(parser.here(), `expected a hint that suits this ${access}, such as ${prefix}NT`);
      th.set(parser.words, hint.code);
      parser.draft.saidBypass = hint.name.endsWith('BYPASS');
      return true;
    },
    print({ words }, out) {
      const value = th.get(words);
      if (value === 0) return;
      const cascades = access === 'atomic' && value >= CASCADE;
      let name = bypasses(words) ? 'BYPASS' : names[value];
      if (cascades) name = scope.get(words) >= SCOPE_DEVICE ? names[value & ~1] : undefined;
      out.text(name ? ` th:${prefix}${name}` : ` th:${cascades ? prefix : ''}`);
      if (!name) hexadecimal(value, out);
    },
    rule: ({ words, saidBypass }) =>
      access !== 'atomic' && th.get(words) === BYPASS && saidBypass !== bypasses(words)
        ? { message: 'this hint is named BYPASS with SCOPE_SYS, and only there' }
        : undefined,
  };
}
