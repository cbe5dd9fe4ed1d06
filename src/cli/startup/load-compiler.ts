/** In the commands' bundles this stands in for `api/compile-ir.ts`, so that only a run on IR loads the compiler. */
import { join } from 'node:path';
import type * as Compiler from '../../api/compile-ir.js';
import { loadBundle } from './load-bundle.js';
import { flagsTag } from './v8-flags.js';

let compiler: typeof Compiler | undefined;

export const compileIr: typeof Compiler.compileIr = (files, request) => {
  // This code is part of a bundle in commands/. The process may have been tuned by now.
  compiler ??= loadBundle(join(__dirname, '../../api/compile-ir.cjs'), flagsTag()) as typeof Compiler;
  return compiler.compileIr(files, request);
};
