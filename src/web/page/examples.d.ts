/** The sources in examples/, which scripts/build/page.js gathers. */
declare module 'wavesmith:examples' {
  export const EXAMPLES: readonly { readonly name: string; readonly text: string }[];
}
