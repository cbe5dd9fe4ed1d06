import { readFileSync } from 'node:fs';
import { IrError } from '../../src/llvm-ir/module.js';
import { diagnosticOf, readModule } from '../../src/llvm-ir/read.js';
import { printInstruction, printModule } from './print.js';

export const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

export const read = (source, name = 'k.ll') => readModule(name, Buffer.from(source));

/** A function whose body starts on line 2. */
export const inFunction = (body, rest = '') =>
  `define void @f(i32 %i, float %x, ptr %p, i1 %c, <2 x i32> %v) {\n${body}\nret void\n}\n${rest}`;

export const instructionsOf = (module, name = 'f') =>
  module.globals
    .get(name)
    .body()
    .blocks.flatMap((block) => block.instructions);

/** The instructions that come before the `ret` of `inFunction`. */
export const printBody = (body, rest) =>
  instructionsOf(read(inFunction(body, rest)))
    .slice(0, -1)
    .map(printInstruction);

/** Reads all of a module, and gives its fault as `line:column: message`. */
export function faultOf(source) {
  const bytes = Buffer.from(source);
  try {
    printModule(readModule('k', bytes));
    return undefined;
  } catch (error) {
    if (!(error instanceof IrError)) throw error;
    const { place, message } = diagnosticOf(error, 'k', bytes);
    return place ? `${place.line}:${place.column}: ${message}` : message;
  }
}
