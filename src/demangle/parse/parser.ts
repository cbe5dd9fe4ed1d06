/** What the productions share while one name is parsed. Each production is a function of a `Parser`. */
import { DEEPEST_NAME, refuse } from '../limits.js';
import type { Node } from '../tree.js';
import { Scanner } from './scanner.js';

/** What a `<template-param>` means at some place in a name. */
export interface Scope {
  /** What the parameters of each enclosing template stand for, with the outermost template first. */
  readonly levels: Node[][];
  /**
   * The construct that the place is in, where that changes the meaning. `conversion-list` is a list of arguments or
   * parameters within the type of a conversion function.
   */
  readonly within: 'signature' | 'lambda-signature' | 'conversion-type' | 'conversion-list' | 'constraint';
}

export type Rule<T> = (parser: Parser) => T;

export class Parser extends Scanner {
  /** The components that a `<substitution>` can repeat, in the order in which they ended. */
  readonly substitutions: Node[] = [];
  scope: Scope = { levels: [], within: 'signature' };
  /** The names that were made up for declared template parameters, counted by their stem. */
  private stems: Map<string, number> | undefined = undefined;
  private depth = 0;

  /** Every cycle in the grammar passes through a production that calls this and `leave`. */
  enter(): void {
    if (++this.depth > DEEPEST_NAME) refuse();
  }

  leave(): void {
    this.depth--;
  }

  substitutable<T extends Node>(component: T): T {
    this.substitutions.push(component);
    return component;
  }

  inScope<T>(scope: Scope, rule: Rule<T>): T {
    const outer = this.scope;
    this.scope = scope;
    const result = rule(this);
    this.scope = outer;
    return result;
  }

  /** A scope in which no parameter of the enclosing templates is visible. */
  emptyScope(): Scope {
    return { levels: [], within: this.scope.within === 'constraint' ? 'constraint' : 'signature' };
  }

  /** Starts a list that ends in `E`, and returns the scope to restore after it. */
  startList(): Scope {
    const outer = this.scope;
    if (outer.within === 'conversion-type') this.scope = { levels: outer.levels, within: 'conversion-list' };
    return outer;
  }

  /** Zero or more of a production, and the character that ends them. */
  repeat<T>(rule: Rule<T>, end = 'E'): T[] {
    const items: T[] = [];
    while (!this.accept(end)) items.push(rule(this));
    return items;
  }

  /** The mangling drops the names of template parameters, so they are shown as `$T`, `$T0`, `$T1` and so on. */
  freshName(stem: string): string {
    this.stems ??= new Map();
    const count = this.stems.get(stem) ?? 0;
    this.stems.set(stem, count + 1);
    return count === 0 ? stem : `${stem}${count - 1}`;
  }
}
