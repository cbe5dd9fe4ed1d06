/** The symbols that stand for a module's globals. */
import { readable } from '../../core/text/text.js';
import { Binding, RelocationType, SymbolType, Visibility } from '../../elf/constants.js';
import { type Alias, type Func, type Global, IrError, type Linkage, NO_POSITION } from '../../llvm-ir/module.js';
import { AddressSpace } from '../../llvm-ir/types.js';
import { headerOf } from '../../object/abi/kernel-abi.js';
import { DESCRIPTOR_SUFFIX } from '../../object/headers/kernel-descriptor.js';
import type { CompiledModule } from '../compiled.js';
import { isKernel } from '../settings.js';
import { evaluate } from './constants.js';
import { placeGlobals } from './sections.js';
import type { Section } from './streamer.js';

export interface OutputSymbol {
  /** A byte string. */
  readonly name: string;
  readonly binding: Binding;
  readonly visibility: Visibility;
  readonly type: SymbolType;
  /** Undefined for a common symbol, and for one of another object. */
  readonly section: Section | undefined;
  /** A descriptor holds the distance to its kernel, which a loader must not change. */
  readonly isProtectedByDescriptor?: boolean;
}

/** An assembler keeps such a name out of the symbol table. */
export const TEMPORARY_PREFIX = '.L';

/** Whether the linker must take this object's definition for a direct reference. */
export const isFinal = ({ section, binding }: OutputSymbol): boolean =>
  section !== undefined && binding !== Binding.Weak;

/** Whether a loader could put another object's definition in place of this one. */
const isPreemptible = ({ binding, visibility }: OutputSymbol): boolean =>
  binding !== Binding.Local && visibility === Visibility.Default;

/** A linker refuses a distance to a symbol that may be preempted, so that is taken to a local label beside it. */
export const needsLocalLabel = (symbol: OutputSymbol): boolean => isFinal(symbol) && isPreemptible(symbol);

export const usesLocalLabel = (symbol: OutputSymbol, type: RelocationType): boolean =>
  (type === RelocationType.Rel32Lo || type === RelocationType.Rel32Hi) && needsLocalLabel(symbol);

const VISIBILITIES = { default: Visibility.Default, hidden: Visibility.Hidden, protected: Visibility.Protected };

function bindingOf(linkage: Linkage, isDefined: boolean): Binding {
  if (!isDefined) return linkage === 'extern_weak' ? Binding.Weak : Binding.Global;
  if (linkage === 'private' || linkage === 'internal' || linkage === 'available_externally') return Binding.Local;
  return linkage.startsWith('weak') || linkage.startsWith('linkonce') ? Binding.Weak : Binding.Global;
}

/** A leading byte of 1 asks for the rest of the name as it is. A runtime finds even a private kernel by its name. */
function nameOf(global: Global): string {
  const { name, linkage } = global;
  if (name.startsWith('\x01')) return name.slice(1);
  const spelt = /^\d+$/.test(name) ? `__unnamed_${Number(name) + 1}` : name;
  return linkage === 'private' && !(global.kind === 'function' && isKernel(global)) ? TEMPORARY_PREFIX + spelt : spelt;
}

export interface PlacedAlias {
  readonly symbol: OutputSymbol;
  readonly base: OutputSymbol;
  readonly offset: number;
}

export class Symbols {
  /** Those that something has asked for, and that other objects must define. */
  readonly undefinedSymbols: OutputSymbol[] = [];
  readonly aliases: PlacedAlias[] = [];
  private readonly byGlobal = new Map<Global, OutputSymbol>();
  private readonly byName = new Map<string, OutputSymbol>();

  constructor(private readonly module: CompiledModule) {
    for (const [global, section] of placeGlobals(module)) this.define(global, section, this.typeOf(global));
    for (const global of module.source.globals.values()) if (global.kind === 'alias') this.defineAlias(global);
  }

  of(global: Global): OutputSymbol {
    return this.byGlobal.get(global) ?? this.declare(global);
  }

  /** A value that the driver supplies. */
  external(name: string): OutputSymbol {
    return this.byName.get(name) ?? this.addUndefined(name, Binding.Global, Visibility.Default, NO_POSITION);
  }

  /** One that no other object sees. */
  label(name: string, section: Section): OutputSymbol {
    const local = { binding: Binding.Local, visibility: Visibility.Default, type: SymbolType.NoType };
    return this.add({ name: TEMPORARY_PREFIX + name, section, ...local }, NO_POSITION);
  }

  /** It is as visible as the IR makes its kernel. */
  descriptorOf(kernel: Func, section: Section): OutputSymbol {
    const { name, binding } = this.of(kernel);
    const visibility = VISIBILITIES[kernel.visibility];
    const symbol = { name: name + DESCRIPTOR_SUFFIX, binding, visibility, type: SymbolType.Object, section };
    return this.add(symbol, kernel.position);
  }

  private headerOf(global: Global): string {
    return global.kind === 'function' && isKernel(global) ? headerOf(this.module.target, 'kernel') : 'none';
  }

  private typeOf(global: Global): SymbolType {
    if (global.kind !== 'function') return SymbolType.Object;
    return this.headerOf(global) === 'amd_kernel_code_t' ? SymbolType.AmdgpuHsaKernel : SymbolType.Func;
  }

  private define(global: Global, section: Section | undefined, type: SymbolType): OutputSymbol {
    const isProtectedByDescriptor = global.visibility === 'default' && this.headerOf(global) === 'descriptor';
    const visibility = isProtectedByDescriptor ? Visibility.Protected : VISIBILITIES[global.visibility];
    const [name, binding] = [nameOf(global), bindingOf(global.linkage, true)];
    const symbol = { name, binding, visibility, type, section, isProtectedByDescriptor };
    this.byGlobal.set(global, symbol);
    return this.add(symbol, global.position);
  }

  /** An alias goes with what it names, if the compiler has dropped that. */
  private defineAlias(alias: Alias): void {
    const { global, bits } = evaluate(alias.aliasee, alias.position, true);
    const base = global && this.byGlobal.get(global);
    if (!base?.section) return;
    const symbol = this.define(alias, base.section, base.type);
    this.aliases.push({ symbol, base, offset: Number(BigInt.asIntN(64, bits)) });
  }

  private declare(global: Global): OutputSymbol {
    const { name, linkage, visibility, position, type } = global;
    if (type.space === AddressSpace.Local || type.space === AddressSpace.Region) {
      throw new IrError(`@${readable(name)} is in LDS or GDS, so its address is not a constant`, position);
    }
    if (linkage === 'private' || linkage === 'internal') {
      throw new IrError(`@${readable(name)} is used, but nothing in the object defines it`, position);
    }
    const symbol = this.addUndefined(nameOf(global), bindingOf(linkage, false), VISIBILITIES[visibility], position);
    this.byGlobal.set(global, symbol);
    return symbol;
  }

  private addUndefined(name: string, binding: Binding, visibility: Visibility, position: number): OutputSymbol {
    const symbol = { name, binding, visibility, type: SymbolType.NoType, section: undefined };
    this.undefinedSymbols.push(symbol);
    return this.add(symbol, position);
  }

  private add(symbol: OutputSymbol, position: number): OutputSymbol {
    const { name } = symbol;
    if (name === '' || name.includes('\0')) throw new IrError('a symbol needs a name, with no null byte', position);
    if (this.byName.has(name)) throw new IrError(`two symbols would be called '${readable(name)}'`, position);
    this.byName.set(name, symbol);
    return symbol;
  }
}
