/**
 * Turns operations with long definitions, such as an exact fused multiply-add, into calls of shared routines. That is
 * slower to run, and several times as fast to translate and to compile.
 */
import { times } from '../../core/collections/times.js';
import { Bool, Word } from '../../semantics/lanes/word.js';
import { type Context, type Operation, type Sources, wordsOf } from '../../semantics/operation.js';
import { call, type Expr, Type } from '../../wasm/expression.js';
import { type Routine, routine } from '../../wasm/linker.js';
import type { Placed } from './translation.js';

/** A routine is a module of its own, which repays only for an operation that comes again and again. */
const INLINE_COPIES = 4;
/** An operation that makes no more expressions than this is no longer than its call. */
const SHORT = 8;

interface Entry {
  copies: number;
  /**
   * One routine for each word of the results. Undefined if the operation is short, or has not been seen often enough
   * yet.
   */
  routines: readonly Routine[] | undefined;
}

function isLong(results: readonly Word[], sources: Sources): boolean {
  const seen = new Set(sources.flat().map(({ expr }) => expr));
  const most = seen.size + SHORT;
  const isPast = (expr: Expr): boolean => !seen.has(expr) && (seen.add(expr).size > most || expr.args.some(isPast));
  return results.some(({ expr }) => isPast(expr));
}

/** A routine takes the mask of active lanes, and then the words of the sources. */
function routinesOf(name: string, operation: Operation, sizes: number[], results: number, given: Context): Routine[] {
  const params = times(1 + sizes.reduce((sum, size) => sum + size, 0), () => Type.V128);
  const { isa, mode, modifiers, unsupported } = given;
  return times(results, (index) =>
    routine(`${name} ${index}`, params, Type.V128, (writer, ...vectors) => {
      const [active, ...words] = vectors.map((each) => new Word(Object.assign(each, { varies: true })));
      const sources = sizes.map((size) => words.splice(0, size));
      // The rest of a context is about other lanes.
      const context = { isa, mode, modifiers, unsupported, active: new Bool(active) } as Context;
      writer.return(wordsOf(operation(sources, context))[index].expr);
    }),
  );
}

/** It serves one instruction set. */
export class Outliner {
  private readonly entries = new Map<string, Entry>();

  /** The words of the results. The operation must not ask its context about lanes, except which are active. */
  apply({ op, mode, modifiers }: Placed, operation: Operation, sources: Sources, context: Context): Word[] {
    const sizes = sources.map(({ length }) => length);
    const key = `${op} ${mode} ${sizes} ${JSON.stringify(modifiers)}`;
    const entry = this.entries.get(key) ?? { copies: 0, routines: undefined };
    this.entries.set(key, entry);
    if (entry.routines) {
      const args = [context.active.mask.expr];
      for (const words of sources) for (const { expr } of words) args.push(expr);
      return entry.routines.map((each) => new Word(call(each, ...args)));
    }
    const results = wordsOf(operation(sources, context));
    if (++entry.copies === INLINE_COPIES && isLong(results, sources)) {
      const { processor, wavefrontSize } = context.isa;
      entry.routines = routinesOf(
        `${processor.name} ${wavefrontSize} ${key}`,
        operation,
        sizes,
        results.length,
        context,
      );
    }
    return results;
  }
}
