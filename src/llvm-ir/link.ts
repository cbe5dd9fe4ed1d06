/** Links modules as IR. Nothing is copied or changed: the result says which definition each global stands for. */
import { aggregate } from './build/constant-pool.js';
import { GlobalNode, isDeclaration, isIntrinsic, isLocal } from './build/globals.js';
import { quote, quoteType, unsupported } from './build/messages.js';
import { TypeTable } from './build/type-table.js';
import { sizeOf } from './layout.js';
import { type Global, type GlobalVariable, IrError, type Module, type Value } from './module.js';
import { sameLayout } from './same-layout.js';

/** Of several globals with one name, the first of the highest rank is the one that counts. */
enum Rank {
  WeakDeclaration,
  Declaration,
  AvailableExternally,
  Library,
  LinkOnce,
  Weak,
  Common,
  Strong,
}

function rankOf(global: Global, isInLibrary: boolean): Rank {
  const { linkage } = global;
  if (isDeclaration(global)) return linkage === 'extern_weak' ? Rank.WeakDeclaration : Rank.Declaration;
  if (linkage === 'available_externally') return Rank.AvailableExternally;
  if (isInLibrary) return Rank.Library;
  if (linkage === 'linkonce' || linkage === 'linkonce_odr') return Rank.LinkOnce;
  return linkage === 'external' ? Rank.Strong : linkage === 'common' ? Rank.Common : Rank.Weak;
}

/** One that has only a number cannot be named from another module. */
const isOwn = (global: Global): boolean => isLocal(global) || /^\d+$/.test(global.name);

const isKernel = (global: Global): boolean =>
  global.kind === 'function' && (global.convention === 'amdgpu_kernel' || global.convention === 'spir_kernel');

const isKeepList = (name: string): boolean => name === 'llvm.used' || name === 'llvm.compiler.used';

const isLarger = (a: Global, b: Global): boolean =>
  a.kind === 'variable' && b.kind === 'variable' && sizeOf(a.valueType) > sizeOf(b.valueType);

/** The values that a constant is made of. */
function partsOf(value: Value): readonly Value[] {
  if (value.kind === 'aggregate') return value.elements;
  return value.kind === 'instruction' && value.id < 0 ? value.operands : [];
}

/** Calls `found` for each global in a constant. */
function findGlobals(value: Value, found: (global: Global) => void): void {
  if (value.kind === 'function' || value.kind === 'variable' || value.kind === 'alias') found(value);
  else for (const part of partsOf(value)) findGlobals(part, found);
}

/** One array with the elements of several that have `appending` linkage. */
function concatenate(arrays: readonly GlobalVariable[]): Global {
  const [first] = arrays;
  const filled = arrays.filter(({ valueType }) => sizeOf(valueType) > 0);
  if (filled.length <= 1) return filled[0] ?? first;
  const elements = filled.flatMap(({ initializer, name, position }) => {
    if (initializer?.kind !== 'aggregate') throw unsupported(`appending plain data to ${quote(`@${name}`)}`, position);
    return initializer.elements;
  });
  const { type } = elements[0];
  if (!elements.every((element) => sameLayout(element.type, type))) {
    throw new IrError(`the arrays named ${quote(`@${first.name}`)} have different types of element`, first.position);
  }
  const node = new GlobalNode(first.name, first.type, first.position);
  node.linkage = 'appending';
  node.section = first.section;
  node.valueType = new TypeTable().array(type, elements.length, first.position);
  node.initializer = aggregate(node.valueType, elements);
  return node.asGlobal();
}

export class LinkedModules {
  /** The definitions that must be in the output even if nothing uses them, in the order of the modules. */
  readonly roots: readonly Global[];
  private readonly symbols = new Map<string, { readonly global: Global; readonly rank: Rank }>();
  private readonly owners = new Map<Global, Module>();
  /** The new names of the internal globals whose own are taken. */
  private readonly renamed = new Map<Global, string>();
  private readonly resolved = new Map<Global, Global>();

  constructor(modules: readonly Module[], libraries: readonly Module[]) {
    for (const module of modules) this.addSymbols(module, false);
    for (const module of libraries) this.addSymbols(module, true);
    this.addAppended(modules);
    this.renameOwn();
    this.roots = this.findRoots(modules);
  }

  /**
   * The definition that a global stands for, or one declaration for all if there is none. Throws if the two disagree.
   * A function's types then differ at most in the names of structs, but are not the same objects: see `sameLayout`.
   */
  resolve(global: Global): Global {
    let chosen = this.resolved.get(global);
    if (!chosen) {
      chosen = (!isOwn(global) && this.symbols.get(global.name)?.global) || global;
      if (chosen !== global) this.checkAgreement(global, chosen);
      this.resolved.set(global, chosen);
    }
    return chosen;
  }

  /** A name that no other resolved global has. Only an internal one's can differ from its own. */
  nameOf(global: Global): string {
    return this.renamed.get(global) ?? global.name;
  }

  /** Undefined for an intrinsic that was not declared, and for an array that was made by appending. */
  moduleOf(global: Global): Module | undefined {
    return this.owners.get(global);
  }

  /** The roots and all that they use, resolved, declarations included. This reads those bodies, and no others. */
  reached(): Global[] {
    const reached = new Set(this.roots);
    const reach = (global: Global): void => void reached.add(this.resolve(global));
    for (const global of reached) {
      if (global.kind === 'alias') findGlobals(global.aliasee, reach);
      else if (global.kind === 'variable') global.initializer && findGlobals(global.initializer, reach);
      else {
        for (const { instructions } of global.body()?.blocks ?? []) {
          for (const { operands } of instructions) for (const operand of operands) findGlobals(operand, reach);
        }
      }
    }
    return [...reached];
  }

  private addSymbols(module: Module, isLibrary: boolean): void {
    for (const global of module.globals.values()) {
      const { name } = global;
      this.owners.set(global, module);
      if (isOwn(global) || global.linkage === 'appending' || (global.kind === 'function' && isIntrinsic(name)))
        continue;
      const rank = rankOf(global, isLibrary);
      const known = this.symbols.get(name);
      if (rank === Rank.Strong && known?.rank === Rank.Strong) {
        throw new IrError(`${quote(`@${name}`)} is already defined in ${this.fileOf(known.global)}`, global.position);
      }
      const isLargerCommon = rank === Rank.Common && known?.rank === rank && isLarger(global, known.global);
      if (!known || rank > known.rank || isLargerCommon) this.symbols.set(name, { global, rank });
    }
  }

  private addAppended(modules: readonly Module[]): void {
    const byName = new Map<string, GlobalVariable[]>();
    for (const global of modules.flatMap((module) => [...module.globals.values()])) {
      if (global.kind !== 'variable' || global.linkage !== 'appending' || isKeepList(global.name)) continue;
      byName.set(global.name, [...(byName.get(global.name) ?? []), global]);
    }
    for (const [name, arrays] of byName) {
      const known = this.symbols.get(name);
      if (known && known.rank > Rank.Declaration) {
        throw new IrError(
          `${quote(`@${name}`)} is already defined in ${this.fileOf(known.global)}`,
          arrays[0].position,
        );
      }
      this.symbols.set(name, { global: concatenate(arrays), rank: Rank.Strong });
    }
  }

  private renameOwn(): void {
    const own = [...this.owners.keys()].filter(isOwn);
    const taken = new Set(this.symbols.keys());
    const clashing = own.filter(({ name }) => taken.size === taken.add(name).size);
    let suffix = 1;
    for (const global of clashing) {
      while (taken.has(`${global.name}.${suffix}`)) suffix++;
      this.renamed.set(global, `${global.name}.${suffix++}`);
    }
  }

  private findRoots(modules: readonly Module[]): Global[] {
    const roots = new Set<Global>();
    const keep = (global: Global): void => {
      const chosen = this.resolve(global);
      if (!isDeclaration(chosen)) roots.add(chosen);
    };
    for (const global of modules.flatMap((module) => [...module.globals.values()])) {
      if (global.kind === 'variable' && isKeepList(global.name)) {
        if (global.initializer) findGlobals(global.initializer, keep);
        continue;
      }
      const rank = rankOf(global, false);
      if (rank >= Rank.LinkOnce && (isKernel(global) || (rank > Rank.LinkOnce && !isLocal(global)))) keep(global);
    }
    return [...roots];
  }

  private checkAgreement(used: Global, chosen: Global): void {
    const refuse = (here: string, there: string): never => {
      const message = `${quote(`@${used.name}`)} is ${here} here, but ${there} in ${this.fileOf(chosen)}`;
      throw new IrError(message, used.position);
    };
    if (used.type.space !== chosen.type.space) {
      refuse(`in address space ${used.type.space}`, `in address space ${chosen.type.space}`);
    }
    if (used.kind === 'alias' || chosen.kind === 'alias') return;
    if (used.kind !== chosen.kind) refuse(`a ${used.kind}`, `a ${chosen.kind}`);
    if (used.kind === 'function' && !isDeclaration(chosen) && !sameLayout(used.valueType, chosen.valueType)) {
      refuse(quoteType(used.valueType), quoteType(chosen.valueType));
    }
  }

  private fileOf(global: Global): string {
    return this.owners.get(global)?.name ?? 'another module';
  }
}

/**
 * A library gives only what the modules use and do not define, and the first library that has a name gives it. A module
 * whose definitions are all `linkonce_odr` or internal has no roots, so it gives only what is used as either.
 */
export const linkModules = (modules: readonly Module[], libraries: readonly Module[] = []): LinkedModules =>
  new LinkedModules(modules, libraries);
