import { MOST_NESTING, nestingError } from '../limits.js';
import {
  type Argument,
  type Attributes,
  type Body,
  type Func,
  type Global,
  IrError,
  type Linkage,
  type Metadata,
  type Value,
} from '../module.js';
import type { PointerType, Type } from '../types.js';
import { checkAttributes, NO_ATTRIBUTES } from './attributes.js';
import { quote, typeError } from './messages.js';
import { isAggregate, METADATA, TOKEN, type TypeTable, VOID } from './type-table.js';

const NO_METADATA: ReadonlyMap<string, Metadata> = new Map();

export const isIntrinsic = (name: string): boolean => name.startsWith('llvm.');

/** Calls of these describe variables for a debugger. The readers drop them, as they do debug records. */
export const isDebugIntrinsic = (name: string): boolean => name.startsWith('llvm.dbg.');

/** A global of any kind. Text can name one before it says what it is, so a reader fills it in by degrees. */
export class GlobalNode {
  kind: Global['kind'] = 'variable';
  valueType: Type = VOID;
  linkage: Linkage = 'external';
  visibility: Global['visibility'] = 'default';
  isDsoLocal = false;
  section: string | undefined = undefined;
  alignment: number | undefined = undefined;
  isConstant = false;
  isExternallyInitialized = false;
  initializer: Value | undefined = undefined;
  aliasee: Value | undefined = undefined;
  convention = 'ccc';
  attributes: Attributes = NO_ATTRIBUTES;
  resultAttributes: Attributes = NO_ATTRIBUTES;
  arguments: readonly Argument[] = [];
  isDefined = false;
  readMetadata: (() => ReadonlyMap<string, Metadata>) | undefined = undefined;
  readBody: (() => Body) | undefined = undefined;
  private knownMetadata: ReadonlyMap<string, Metadata> | undefined = undefined;
  private knownBody: Body | undefined = undefined;

  constructor(
    public name: string,
    public type: PointerType,
    public position: number,
  ) {}

  get metadata(): ReadonlyMap<string, Metadata> {
    this.knownMetadata ??= this.readMetadata?.() ?? NO_METADATA;
    return this.knownMetadata;
  }

  body(): Body | undefined {
    this.knownBody ??= this.readBody?.();
    return this.knownBody;
  }

  asGlobal(): Global {
    return this as Global;
  }
}

export const argument = (type: Type, id: number, name: string | undefined, attributes: Attributes): Argument => ({
  kind: 'argument',
  type,
  id,
  name,
  attributes,
});

export const isLocal = ({ linkage }: { readonly linkage: Linkage }): boolean =>
  linkage === 'private' || linkage === 'internal';

export const isDeclaration = (global: Global): boolean =>
  global.kind === 'function' ? !global.isDefined : global.kind === 'variable' && global.initializer === undefined;

function checkFunction(func: Func, types: TypeTable): void {
  const { name, position, valueType, linkage } = func;
  if (linkage === 'common' || linkage === 'appending') {
    throw new IrError(`a function cannot have '${linkage}' linkage`, position);
  }
  if (isIntrinsic(name)) {
    if (func.isDefined) throw new IrError(`the intrinsic ${quote(`@${name}`)} cannot be defined`, position);
  } else if ([valueType.result, ...valueType.parameters].some((type) => type === METADATA || type === TOKEN)) {
    throw new IrError('only an intrinsic can take or return metadata or a token', position);
  }
  if (func.convention === 'amdgpu_kernel' || func.convention === 'spir_kernel') {
    if (valueType.result !== VOID) throw typeError("a kernel's result", VOID, valueType.result, position);
    if (valueType.isVariadic) throw new IrError('a kernel cannot be variadic', position);
  }
  checkAttributes(func.resultAttributes, valueType.result, types, position);
  for (const { attributes, type } of func.arguments) checkAttributes(attributes, type, types, position);
  if (!func.isDefined) return;
  for (const type of [valueType.result, ...valueType.parameters]) {
    if (isAggregate(type)) types.requireSized(type, position);
  }
}

/** Follows an alias to its definition. `sound` has the steps that lead to one from each alias that has been checked. */
function checkAlias(alias: Global, sound: Map<Value, number>): void {
  const path = new Set<Value>();
  let value: Value = alias;
  while (!sound.has(value) && (value.kind === 'alias' || value.kind === 'instruction')) {
    if (path.has(value)) throw new IrError(`the alias ${quote(`@${alias.name}`)} is part of a cycle`, alias.position);
    path.add(value);
    value = value.kind === 'alias' ? value.aliasee : value.operands[0];
  }
  if ((value.kind === 'function' || value.kind === 'variable') && isDeclaration(value)) {
    throw new IrError('an alias must point to a definition', alias.position);
  }
  let steps = path.size + (sound.get(value) ?? 0);
  if (steps > MOST_NESTING) throw nestingError('aliases', alias.position);
  for (const step of path) sound.set(step, steps--);
}

/** Checks a module's globals, once all of them and all its types have been read. */
export function checkGlobals(nodes: readonly GlobalNode[], types: TypeTable): void {
  const soundAliases = new Map<Value, number>();
  for (const node of nodes) {
    const global = node.asGlobal();
    const { linkage, position } = global;
    const isDeclared = isDeclaration(global);
    if (isDeclared ? linkage !== 'external' && linkage !== 'extern_weak' : linkage === 'extern_weak') {
      throw new IrError(`a ${isDeclared ? 'declaration' : 'definition'} cannot have '${linkage}' linkage`, position);
    }
    if (isLocal(global) && global.visibility !== 'default') {
      throw new IrError(`a global with '${linkage}' linkage cannot be ${global.visibility}`, position);
    }
    // IR leaves the word out where it is implied.
    if (isLocal(global) || (global.visibility !== 'default' && linkage !== 'extern_weak')) node.isDsoLocal = true;
    if (global.kind === 'function') checkFunction(global, types);
    else if (global.kind === 'alias') checkAlias(global, soundAliases);
    else if (linkage === 'appending' && global.valueType.kind !== 'array') {
      throw typeError("a variable with 'appending' linkage", 'an array', global.valueType, position);
    } else if (!isDeclared || global.valueType.kind !== 'struct' || global.valueType.fields) {
      types.requireSized(global.valueType, position);
    }
  }
}
