/** Makes one module of several, for the compiler. It takes them over: their uses of globals are changed in place. */

import { readable } from '../core/text/text.js';
import { isDeclaration } from '../llvm-ir/build/globals.js';
import { linkModules } from '../llvm-ir/link.js';
import { type Global, IrError, type Metadata, type Module, NO_POSITION, type Value } from '../llvm-ir/module.js';
import { isAmdgpuTriple, parseTriple } from '../target/triple.js';
import { isKernel } from './settings.js';

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

function joinNamedMetadata(modules: readonly Module[]): Module['namedMetadata'] {
  const joined = new Map<string, readonly Metadata[]>();
  for (const { namedMetadata } of modules) {
    for (const [name, nodes] of namedMetadata) joined.set(name, [...(joined.get(name) ?? []), ...nodes]);
  }
  return joined;
}

/** The one with the narrowest subarchitecture, which the others must cover, or else the first. */
function joinTriples(modules: readonly Module[]): string | undefined {
  const narrow = modules
    .flatMap(({ name, triple = '' }) => {
      const members = isAmdgpuTriple(triple) && parseTriple(triple).subarch?.members;
      return members ? { name, triple, members } : [];
    })
    .sort((a, b) => a.members.length - b.members.length);
  const [first] = narrow;
  const misfit = narrow.find(({ members }) => !members.includes(first.members[0]));
  if (!misfit) return first?.triple ?? modules.find(({ triple }) => triple)?.triple;
  const [one, other] = [first, misfit].map(({ name, triple }) => `${name} was made for ${readable(triple)}`);
  throw new IrError(`${one}, but ${other}`, NO_POSITION);
}

/** AMD's device libraries have a few weak functions, which a program that does not call them has no use for. */
function isLibrary({ globals }: Module): boolean {
  for (const global of globals.values()) {
    if (global.kind === 'function' && global.isDefined && isKernel(global)) return false;
    if (global.linkage === 'external' && !isDeclaration(global)) return false;
  }
  return true;
}

/** The result has only what must be kept and what that uses, so the rest of a library is never read. */
export function mergeModules(modules: readonly Module[], wholeProgram: boolean): Module {
  const [first] = modules;
  if (modules.length === 1) return first;
  const libraries = wholeProgram ? modules.filter(isLibrary) : [];
  const linked = linkModules(
    modules.filter((module) => !libraries.includes(module)),
    libraries,
  );
  const reached = linked.reached();

  function resolve(value: Value): Value {
    if (value.kind === 'function' || value.kind === 'variable' || value.kind === 'alias') return linked.resolve(value);
    if (value.kind === 'aggregate') resolveAll(value.elements as Value[]);
    else if (value.kind === 'instruction' && value.id < 0) resolveAll(value.operands);
    return value;
  }
  function resolveAll(values: Value[]): void {
    for (const [index, value] of values.entries()) values[index] = resolve(value);
  }

  for (const global of reached as Mutable<Global>[]) {
    if (global.kind === 'alias') global.aliasee = resolve(global.aliasee);
    else if (global.kind === 'variable') global.initializer &&= resolve(global.initializer);
    else
      for (const block of global.body()?.blocks ?? []) for (const each of block.instructions) resolveAll(each.operands);
  }
  for (const global of reached as Mutable<Global>[]) global.name = linked.nameOf(global);
  return {
    name: first.name,
    triple: joinTriples(modules),
    assembly: modules.flatMap(({ assembly }) => assembly),
    globals: new Map(reached.map((global) => [global.name, global])),
    namedMetadata: joinNamedMetadata(modules),
    placeOf: (position) => modules.map((module) => module.placeOf(position)).find((place) => place),
  };
}
