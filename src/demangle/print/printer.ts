/** Turns a tree into text, within the limits. It keeps track of the brackets and pack expansions around a node. */
import { DEEPEST_TREE, refuse } from '../limits.js';
import { is, type Node } from '../tree.js';
import { declaration } from './declarators.js';
import { operand } from './expressions.js';

/** Which element the packs in a pattern stand for. `length` is that of the first pack met in the pattern. */
interface Expansion {
  index: number;
  length: number | undefined;
}

/** Where the text goes: outside all template arguments, directly in one, or in other brackets within one. */
type Place = 'outside' | 'template-argument' | 'enclosed';

/** The text of a subtree, what it cost, and all that it depends on. */
interface CacheEntry {
  text: string;
  cost: number;
  place: Place;
  expansion: Expansion;
  index: number;
  depth: number;
}

/** A subtree that costs less than this is quicker to print again than to cache. */
const CACHED_COST = 512;

export class Printer {
  place: Place = 'outside';
  /** Outside any expansion, a pack stands for its first element. */
  private expansion: Expansion = { index: 0, length: undefined };
  private depth = 0;
  /**
   * Each node costs one and each terminal its length. The length of the result alone would not bound the time, since
   * the pattern of an empty pack is printed and then dropped.
   */
  private budget: number;
  /** With this, substitutions that double the text use up the budget in a few steps. Most names never need it. */
  private cache: Map<Node, CacheEntry> | undefined = undefined;

  constructor(private readonly longest: number) {
    this.budget = 2 * longest;
  }

  /** The text of a whole name. */
  symbol(root: Node): string {
    const text = this.print(root);
    return text.length > this.longest ? refuse() : text;
  }

  /** Prints a node. If it is a type, `declarator` is what is declared to have that type. */
  print(node: Node, declarator = ''): string {
    if (typeof node === 'string') {
      this.spend(1 + node.length);
      return node + declarator;
    }
    const entry = declarator === '' ? this.cache?.get(node) : undefined;
    if (entry !== undefined && this.holdsHere(entry)) {
      this.spend(entry.cost);
      return entry.text;
    }
    const { budget } = this;
    if (++this.depth > DEEPEST_TREE) refuse();
    this.spend(1);
    const text = declaration(this, node, declarator);
    this.depth--;
    const cost = budget - this.budget;
    if (cost >= CACHED_COST && declarator === '') this.remember(node, text, cost);
    return text;
  }

  private remember(node: Node, text: string, cost: number): void {
    const { place, expansion, depth } = this;
    this.cache ??= new Map();
    this.cache.set(node, { text, cost, place, expansion, index: expansion.index, depth });
  }

  /** Whether printing the subtree again would give the same text, and stay within the limit on depth. */
  private holdsHere({ place, expansion, index, depth }: CacheEntry): boolean {
    return place === this.place && expansion === this.expansion && index === expansion.index && depth >= this.depth;
  }

  spend(cost: number): void {
    this.budget -= cost;
    if (this.budget < 0) refuse();
  }

  /** Items with commas between them. An empty pack leaves no comma behind. */
  list(items: Node[]): string {
    let text = '';
    for (let i = 0; i < items.length; i++) {
      const item = items[i];
      // Only a comma expression is no assignment-expression.
      const next = is(item, 'binary') ? operand(this, item, 'assignment') : this.print(item);
      if (next !== '') text = text === '' ? next : `${text}, ${next}`;
    }
    return text;
  }

  listInParentheses(items: Node[]): string {
    return `(${this.listAt(this.enclosedPlace(), items)})`;
  }

  listInAngles(items: Node[]): string {
    return `<${this.listAt('template-argument', items)}>`;
  }

  inParentheses(node: Node): string {
    return `(${this.enclosed(() => this.print(node))})`;
  }

  /** Runs `print` for the content of parentheses, square brackets or braces. */
  enclosed(print: () => string): string {
    return this.at(this.enclosedPlace(), print);
  }

  at(place: Place, print: () => string): string {
    const outer = this.place;
    this.place = place;
    // Brackets take several stack frames, so they count as a level of their own.
    this.depth++;
    const text = print();
    this.depth--;
    this.place = outer;
    return text;
  }

  /** The same as `at` for a list, without a closure, since every name has lists. */
  private listAt(place: Place, items: Node[]): string {
    const outer = this.place;
    this.place = place;
    const text = this.list(items);
    this.place = outer;
    return text;
  }

  private enclosedPlace(): Place {
    return this.place === 'outside' ? 'outside' : 'enclosed';
  }

  /** Prints a pattern once for each element of its packs, or once with `...` if their elements are not known. */
  expand(pattern: Node): string[] {
    const outer = this.expansion;
    const expansion: Expansion = { index: 0, length: undefined };
    this.expansion = expansion;
    const texts = [this.print(pattern)];
    if (expansion.length === undefined) texts[0] += '...';
    else if (expansion.length === 0) texts.pop();
    else while (++expansion.index < expansion.length) texts.push(this.print(pattern));
    this.expansion = outer;
    return texts;
  }

  /** What a node stands for here, if it is a parameter that the parser could not replace with its argument. */
  resolve(node: Node): Node {
    let target = node;
    for (;;) {
      if (is(target, 'pack-param')) {
        this.expansion.length ??= target.args.length;
        target = target.args[this.expansion.index] ?? '';
      } else if (is(target, 'conversion-param')) target = target.levels[0]?.[target.index] ?? refuse();
      else return target;
      // The argument of a conversion template can be the parameter itself.
      this.spend(1);
    }
  }
}
