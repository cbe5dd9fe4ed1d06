/** In the commands' bundles this stands in for `api/compile-ir.ts`, so that only a run on IR loads the compiler. */
import { join } from 'node:path';
import type * as Compiler from '../../api/compile-ir.js';
import type { LoadBundle } from './load-bundle.js';

declare const loadBundle: LoadBundle;

let compiler: typeof Compiler | undefined;

export const compileIr: typeof Compiler.compileIr = (files, request) => {
  // This code is part of a bundle in commands/.
  compiler ??= loadBundle(join(__dirname, '../../api/compile-ir.cjs')) as typeof Compiler;
  return compiler.compileIr(files, request);
};
