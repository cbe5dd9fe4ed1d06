/** A call that is not inlined. */
import { readable } from '../../../core/text/text.js';
import { sizeOf } from '../../../llvm-ir/layout.js';
import { type Attributes, type CallDetails, Flag, type Func, type Instruction } from '../../../llvm-ir/module.js';
import type { PointerType } from '../../../llvm-ir/types.js';
import { ArgumentPlacer, IMPLICIT_INPUTS } from '../../abi/calling-convention.js';
import { type Callee, Effect, type Home, type Node, Op, VOID } from '../../ir/node.js';
import { settingsOf } from '../../settings.js';
import { implicitInput } from '../inputs.js';
import { addSlot, load } from '../memory/accesses.js';
import type { Translation } from '../translation.js';
import type { Values } from '../values.js';
import { copiedType, countPassedWords, fromPassed, resultHomes, resultPlace, toPassed } from './passing.js';
import { copyArgument, stackPointer } from './stack.js';
import type { Passed } from './variadic.js';

/** For each implicit input, the attributes by which a call says that its callee does without. */
function isDeclined(name: string, ...sets: (Attributes | undefined)[]): boolean {
  const stems =
    name === 'workitem_ids'
      ? ['x', 'y', 'z'].map((axis) => `workitem-id-${axis}`)
      : [name.replace('implicit_', 'implicitarg_').replaceAll('_', '-')];
  return stems.every((stem) => sets.some((attributes) => attributes?.has(`amdgpu-no-${stem}`)));
}

function implicitWords(t: Translation, { attributes }: CallDetails, func: Func | undefined): [Node, Home][] {
  const needed = func && t.program.inputsOf(func);
  return [...IMPLICIT_INPUTS].flatMap(([name, { file, first }]) => {
    const input =
      (needed ? needed.has(name) : !isDeclined(name, attributes, func?.attributes)) && implicitInput(t, name);
    const place = file === 'v' ? 'v' : 's';
    return (input ? t.b.words(input) : []).map((word, at): [Node, Home] => [word, { place, index: first + at }]);
  });
}

function checkWavefrontSize(t: Translation, func: Func): void {
  const [own, other] = [t.target, settingsOf(func, t.program.target).target].map(({ wavefrontSize }) => wavefrontSize);
  if (own !== other) throw t.error(`@${readable(func.name)} is for wave${other}, so wave${own} code cannot call it`);
}

/** `func` is undefined if the callee is not known. */
export function call(
  t: Translation,
  { type, call: details }: Instruction,
  func: Func | undefined,
  address: Node,
  args: readonly Passed[],
): Values {
  const { b } = t;
  if (func?.isDefined) checkWavefrontSize(t, func);
  const placer = new ArgumentPlacer(t.target);
  const place = resultPlace(b, type);
  const slot = place && addSlot(t, sizeOf(type), place.alignment);
  const passed: [Node, Home][] = slot ? [[slot, placer.word(false)]] : [];
  let outgoing: Node | undefined;
  for (const { type: passedType, values, attributes } of args) {
    const copied = copiedType(attributes);
    if (copied) {
      outgoing ??= stackPointer(t, Effect.Writes);
      const target = b.add(outgoing, placer.stack(sizeOf(copied.type), copied.alignment), Flag.NoUnsignedWrap);
      copyArgument(t, target, copied, values[0], (passedType as PointerType).space);
    } else
      for (const word of toPassed(b, passedType, values, attributes))
        passed.push([word, placer.word(attributes.has('inreg'))]);
  }
  const all = [...passed.filter(([word]) => word.op !== Op.Undef), ...implicitWords(t, details as CallDetails, func)];
  const count = slot ? 0 : countPassedWords(b, type);
  const callee: Callee = {
    func,
    arguments: all.map(([, home]) => home),
    results: resultHomes(count),
    stackBytes: placer.stackBytes,
  };
  const result = b.node(Op.Call, count || VOID, [address, ...all.map(([word]) => word)], 0, 0, callee);
  if (slot) return load(t, type, slot, place);
  return count === 0 ? [] : fromPassed(b, type, b.words(result));
}
