/** Shortcuts for operations whose rare cases take most of their instructions. */
import { Type, withFallback } from '../../wasm/expression.js';
import { v128 } from '../../wasm/instructions.js';
import { routine } from '../../wasm/linker.js';
import { type Bool, Word } from './word.js';

export interface Shortcut {
  /** The lanes in which `usual` may be wrong. */
  readonly isRare: Bool;
  readonly usual: readonly Word[];
}

/**
 * The results of `general`, which is run only for the lanes around a rare one. It must use nothing but the words that
 * it is given and what `name` stands for, since all the instructions with that name share its code.
 */
export function guarded(
  name: string,
  operands: readonly Word[],
  { isRare, usual }: Shortcut,
  general: (operands: Word[]) => readonly Word[],
): Word[] {
  const condition = v128.any_true(isRare.mask.expr);
  const args = operands.map(({ expr }) => expr);
  const types = args.map(() => Type.V128);
  return usual.map(({ expr }, i) => {
    const callee = routine(`${name} ${i}`, types, Type.V128, (writer, ...params) => {
      for (const param of params) param.varies = true;
      writer.return(general(params.map((param) => new Word(param)))[i].expr);
    });
    return new Word(withFallback(expr, condition, callee, args));
  });
}
