/** The words that may follow the semicolon of a row. The comment above each table says what its traits mean. */
// biome-ignore format: A line for each group reads better than a line for each word.
const TRAITS = [
  // The name of the row's operation, where that is not its mnemonic.
  'op',
  // Control flow, and the steps by which code computes the address of other code.
  'branch', 'jump', 'call', 'end', 'trap', 'rfe', 'padding', 'vskip',
  'pc', 'move', 'add', 'subtract', 'magnitude', 'clears-bit',
  // Waits, messages and modes.
  'waits', 'nop', 'message', 'reply', 'arrives', 'banks', 'allocates',
  // How operands are read and written.
  'signed', 'relative', 'two-indices', 'rev', 'lane', 'mix', 'high-result', 'keeps-half', 'clears-half', 'unaligned',
  // The unit that runs it, and what hazards depend on.
  'trans', 'dot', 'fmas', 'swaps-lanes', 'to-agpr', 'from-agpr', 'passes', 'sgemm', 'dgemm', 'byte-result',
  // The encodings that it has.
  'e32-only', 'no-e64', 'dpp', 'no-dpp', 'wide-dpp', 'sdwa', 'no-sdwa', 'no-true16', 'true16-only', 'all-zeros',
  'first', 'second', 'vopd3', 'no-vopd3', 'vopd3-first', 'any-banks', 'prefix', 'scaled', 'scales',
  // Its modifiers.
  'clamp', 'no-clamp', 'omod', 'no-omod', 'op_sel', 'no-op_sel', 'no-dst_sel', 'neg', 'neg_lo', 'neg_hi', 'no-neg',
  'bitop3', 'byte_sel', 'scale_sel', 'permlane', 'lane-controls', 'high', 'formats', 'keys', 'reuse',
  // The constant bus.
  'one-scalar', 'free-m0',
  // Spelling.
  'vcc-optional', 'no-suffix', 'padded',
  // Memory.
  'store', 'atomic', 'async', 'lds', 'to-lds', 'lds-store', 'scoped', 'drops', 'no-memory', 'shares-result',
  'writes-back', 'prefetch', 'gds', 'no-gds', 'gws', 'cross-lane', 'swizzle', 'two-offsets', 'bare', 'scratch',
  'gather', 'msaa', 'pair', 'ray', 'no-d16',
  // What it serves, where its encoding does not say.
  'graphics', 'handler', 'cluster', 'tensor-control',
] as const;

export type Trait = (typeof TRAITS)[number];

const KNOWN: ReadonlySet<string> = new Set(TRAITS);

export const isTrait = (word: string): word is Trait => KNOWN.has(word);
