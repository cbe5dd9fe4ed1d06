import { constant, type Expression } from '../../../expr/expression.js';
import type { Assembler } from '../../assembler.js';
import type { Location } from '../../parse/source.js';

/** Why some values will not do, if they won't. */
export type Objection = (...values: bigint[]) => string | undefined;

export const outOfRange = (what: string, value: bigint, maximum: bigint | number, minimum = 0n): string | undefined =>
  value < minimum || value > maximum ? `${what} is ${value}, outside the range 0 to ${maximum}` : undefined;

interface Postponed {
  readonly expressions: readonly Expression[];
  readonly objection: Objection;
  readonly location: Location;
}

/**
 * Checks on header fields, whose values may come from symbols further down. LLVM skips those checks, and lets a value
 * spill into the next field. Here they run at the end: as errors, or as warnings in LLVM's dialect.
 */
export class FieldChecks {
  private readonly postponed: Postponed[] = [];

  constructor(private readonly assembler: Assembler) {}

  /** The value, if it is known by now. */
  known(expression: Expression): bigint | undefined {
    return expression.kind === 'constant' ? expression.value : this.assembler.parser.evaluateNow(expression);
  }

  /** A constant, if the value is known by now. */
  settled(expression: Expression): Expression {
    const value = expression.kind === 'constant' ? undefined : this.known(expression);
    return value === undefined ? expression : constant(value);
  }

  /** Fails the statement at `at`, or postpones the check. */
  check(expressions: readonly Expression[], at: number, objection: Objection): void {
    const values = this.allKnown(expressions);
    if (!values) this.postponed.push({ expressions, objection, location: this.assembler.input.locate(at) });
    const message = values && objection(...values);
    if (message) this.assembler.parser.fail(message, at);
  }

  finish(): void {
    const { reporter, options } = this.assembler;
    const reported = new Set<Expression>();
    for (const { expressions, objection, location } of this.postponed) {
      const values = this.allKnown(expressions);
      const message = values && !reported.has(expressions[0]) && objection(...values);
      if (!message) continue;
      reported.add(expressions[0]);
      if (options.dialect === 'native') reporter.error(message, location);
      else reporter.warning(message, location);
    }
  }

  private allKnown(expressions: readonly Expression[]): bigint[] | undefined {
    const values = expressions.map((expression) => this.known(expression));
    return values.every((value) => value !== undefined) ? values : undefined;
  }
}
