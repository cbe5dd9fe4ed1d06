/** Checks the values of symbols that are defined from outside the source, by `--defsym` or the `symbols` option. */

/** The assembler computes in 64 bits, and takes any value that fits them as signed or as unsigned. */
export const fitsSymbol = (value: bigint): boolean => value >= -(2n ** 63n) && value < 2n ** 64n;

export function warnOfWideSymbols(symbols: ReadonlyMap<string, bigint>, warn: (message: string) => void): void {
  for (const [name, value] of symbols) {
    if (!fitsSymbol(value)) {
      warn(`the value of the symbol '${name}' does not fit in 64 bits, so it becomes ${BigInt.asIntN(64, value)}`);
    }
  }
}
