/** Compiles the functions of a module that its object needs. */
import type { Global, Module } from '../llvm-ir/module.js';
import type { Target } from '../target/target.js';
import type { CompiledModule } from './compiled.js';
import { isInLds } from './program/lds.js';
import { type CompileOptions, Program } from './program/program.js';
import { isDefined } from './program/references.js';
import { totalUsages } from './program/usage.js';

export function compileModule(source: Module, target: Target, options: CompileOptions): CompiledModule {
  const program = new Program(source, target, options);
  const isEmitted = (global: Global) =>
    isDefined(global) && global.linkage !== 'available_externally' && !isInLds(global);
  const needed = new Set(program.roots.filter(isEmitted));
  for (const global of needed) {
    const named =
      global.kind === 'function' ? program.compile(global).addressed : program.referencesOf(global).addressed;
    for (const each of named) if (isEmitted(each)) needed.add(each);
  }
  const inOrder = [...source.globals.values()].filter((global) => needed.has(global));
  const compiled = inOrder.filter((global) => global.kind === 'function').map((func) => program.compile(func));
  const usages = totalUsages(program, compiled);
  return {
    source,
    target,
    functions: compiled.map((func, i) => ({ ...func, usage: usages[i] })),
    variables: inOrder.filter((global) => global.kind === 'variable').filter(({ name }) => !name.startsWith('llvm.')),
  };
}
