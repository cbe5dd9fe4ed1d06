import { engine } from './engine.js';
import { Type } from './expression.js';
import { FunctionWriter } from './function-writer.js';
import { f32x4, i32x4 } from './instructions.js';
import { Linker, newMemory } from './linker.js';
import { moduleOf } from './module.js';

let isFused: boolean | undefined;

/** Node 20 lacks `relaxed_madd`, and where an engine has it, it rounds once only if the CPU can. */
export function hasFusedMultiplyAdd(): boolean {
  if (isFused === undefined) {
    const writer = new FunctionWriter([Type.I32, Type.I32], Type.I32);
    const [factor, addend] = writer.params.map(i32x4.splat);
    writer.return(i32x4.extract_lane(f32x4.relaxed_madd(factor, factor, addend), 0));
    // (1 + 2^-23)² - (1 + 2^-22) is 2^-46, or zero if the product is rounded.
    isFused =
      engine().validate(moduleOf(writer)) &&
      new Linker(newMemory(), undefined).compile(writer)(0x3f800001, 0xbf800002) === 0x28800000;
  }
  return isFused;
}
