import { Scanner } from '../core/text/scanner.js';
import type { Expression, ExpressionFunction } from './expression.js';
import { operateSmall } from './int64.js';
import { Operator } from './operators.js';
import { ExpressionParser } from './parser.js';
import { Parsed } from './reader.js';
import { AsmSymbol, SymbolKind } from './symbol.js';

/** A step is an operator, the slots of its operands, and that of its result. */
const STEP = 4;
/** In place of a slot, for what a formula cannot compute. */
const NONE = -1;

export interface Names {
  readonly symbols: { get(name: string): AsmSymbol | undefined };
  readonly functions: ReadonlyMap<string, ExpressionFunction>;
}

/**
 * Some expressions of a text as straight-line steps, to be computed for many values of their symbols without being
 * read again. It has only 32-bit arithmetic on constant symbols, and gives up on all else.
 */
export class Formula {
  /** Symbols, numbers and results alike. */
  readonly slots: number[] = [];
  /** The slot of each expression. */
  readonly results: number[] = [];
  private readonly symbols: AsmSymbol[] = [];
  private readonly symbolSlots: number[] = [];
  private readonly steps: number[] = [];
  private readonly shared = new Map<string, number>();

  /** The expressions at `starts`. */
  static of(bytes: Uint8Array, starts: readonly number[], names: Names): Formula | undefined {
    const formula = new Formula();
    const slots = new Map<AsmSymbol, number>();
    // The parser folds a symbol that has a value, so it is given one that has none in its place.
    const standIns = new Map<string, AsmSymbol>();
    const named = (name: string): AsmSymbol => {
      const standIn = standIns.get(name) ?? new AsmSymbol(name);
      const symbol = names.symbols.get(name);
      if (symbol && !slots.has(standIn)) slots.set(standIn, formula.input(symbol));
      standIns.set(name, standIn);
      return standIn;
    };
    const symbols = { named, find: () => undefined };
    const reader = new ExpressionParser({ symbols, here: () => named('.'), numbered: () => undefined });
    for (const [name, callee] of names.functions) reader.functions.set(name, callee);

    const scanner = new Scanner();
    scanner.bytes = bytes;
    for (const start of starts) {
      scanner.pos = start;
      const parsed = reader.read(scanner);
      if (parsed === Parsed.Failed) return undefined;
      const tree = parsed === Parsed.Deferred ? reader.deferred : undefined;
      formula.results.push(tree ? formula.compile(tree, slots) : formula.number(reader.toBigInt()));
    }
    formula.shared.clear();
    return slots.size < standIns.size || standIns.has('.') || formula.results.includes(NONE) ? undefined : formula;
  }

  /** False if a symbol is no longer a constant, or a value does not fit. */
  compute(): boolean {
    const { slots, symbols, symbolSlots, steps } = this;
    for (let i = 0; i < symbols.length; i++) {
      const { kind, lo, hi } = symbols[i];
      if (kind !== SymbolKind.Constant || hi !== lo >> 31) return false;
      slots[symbolSlots[i]] = lo;
    }
    for (let i = 0; i < steps.length; i += STEP) {
      const operator: Operator = steps[i];
      const left = slots[steps[i + 1]];
      const right = slots[steps[i + 2]];
      const value =
        operator === Operator.Add
          ? left + right
          : operator === Operator.Multiply
            ? left * right
            : operateSmall(left, operator, right);
      if ((value | 0) !== value) return false;
      slots[steps[i + 3]] = value | 0;
    }
    return true;
  }

  private input(symbol: AsmSymbol): number {
    const slot = this.slots.push(0) - 1;
    this.symbols.push(symbol);
    this.symbolSlots.push(slot);
    return slot;
  }

  private number(value: bigint): number {
    if (BigInt.asIntN(32, value) !== value) return NONE;
    return this.slotFor(String(value), (slot) => {
      this.slots[slot] = Number(value);
    });
  }

  private step(left: number, operator: Operator, right: number): number {
    if (left === NONE || right === NONE) return NONE;
    return this.slotFor(`${left} ${operator} ${right}`, (slot) => this.steps.push(operator, left, right, slot));
  }

  /** The two ends of a range of registers mostly share all but their last step. */
  private slotFor(key: string, define: (slot: number) => void): number {
    let slot = this.shared.get(key);
    if (slot === undefined) {
      slot = this.slots.push(0) - 1;
      this.shared.set(key, slot);
      define(slot);
    }
    return slot;
  }

  private compile(tree: Expression, inputs: ReadonlyMap<AsmSymbol, number>): number {
    if (tree.kind === 'constant') return this.number(tree.value);
    if (tree.kind === 'symbol') return inputs.get(tree.symbol) ?? NONE;
    if (tree.kind === 'binary') {
      return this.step(this.compile(tree.left, inputs), tree.operator, this.compile(tree.right, inputs));
    }
    if (tree.kind !== 'unary' || (tree.operator !== '-' && tree.operator !== '~')) return NONE;
    // ~x is -1 - x.
    return this.step(
      this.number(tree.operator === '-' ? 0n : -1n),
      Operator.Subtract,
      this.compile(tree.operand, inputs),
    );
  }
}
