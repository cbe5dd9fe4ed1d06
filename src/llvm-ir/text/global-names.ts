import { NameTable } from '../../core/text/name-table.js';
import { NO_ATTRIBUTES } from '../build/attributes.js';
import { argument, GlobalNode } from '../build/globals.js';
import { quote, quoteType } from '../build/messages.js';
import { FLAT_POINTER } from '../build/type-table.js';
import { type Global, IrError } from '../module.js';
import type { FunctionType, PointerType, Type } from '../types.js';
import type { IrScanner } from './tokens/scanner.js';

/** The globals of a module, by name. One may be used before it is defined. */
export class GlobalNames {
  /** In the order of their definitions. */
  readonly globals = new Map<string, Global>();
  readonly nodes: GlobalNode[] = [];
  private readonly table = new NameTable<GlobalNode>();
  private readonly undefined = new Set<GlobalNode>();
  /** The intrinsics that are called but not declared. One name may be called with several types. */
  private readonly implied = new Map<string, Map<FunctionType, GlobalNode>>();
  private readonly firstImplied = new NameTable<GlobalNode>();
  private isFinished = false;

  constructor(private readonly scanner: IrScanner) {}

  /** Consumes `@name`, and leaves the name as the scanner's word. */
  private find(): GlobalNode | undefined {
    this.scanner.pos++;
    this.scanner.nameHere();
    return this.table.find(this.scanner);
  }

  /** The same, but it also finds an intrinsic that has been called and not declared. */
  findCallee(): GlobalNode | undefined {
    return this.find() ?? this.firstImplied.find(this.scanner);
  }

  /** Consumes `@name`, which is used as a value of `type`. */
  use(type: Type): Global {
    const position = this.scanner.position();
    let node = this.find();
    if (!node) {
      const name = this.scanner.wordText();
      if (this.isFinished) throw notDefined(name, position);
      node = new GlobalNode(name, type.kind === 'pointer' ? type : FLAT_POINTER, position);
      this.table.set(name, node);
      this.undefined.add(node);
    }
    if (node.type !== type) throw wrongType(node.name, node.type, type, position);
    return node.asGlobal();
  }

  define(name: string, type: PointerType, position: number): GlobalNode {
    const known = this.table.get(name);
    if (known && !this.undefined.delete(known)) throw new IrError(`${quote(`@${name}`)} is already defined`, position);
    if (known && known.type !== type) throw wrongType(name, type, known.type, known.position);
    const node = known ?? new GlobalNode(name, type, position);
    node.position = position;
    this.table.set(name, node);
    this.globals.set(name, node.asGlobal());
    this.nodes.push(node);
    return node;
  }

  /** No more globals will be defined. */
  finish(): void {
    this.isFinished = true;
    for (const { name, position } of this.undefined) throw notDefined(name, position);
  }

  isImplied(name: string): boolean {
    return this.implied.has(name);
  }

  impliedIntrinsic(name: string, type: FunctionType, position: number): Global {
    const byType = this.implied.get(name) ?? new Map<FunctionType, GlobalNode>();
    this.implied.set(name, byType);
    const known = byType.get(type);
    if (known) return known.asGlobal();
    const node = new GlobalNode(name, FLAT_POINTER, position);
    node.kind = 'function';
    node.valueType = type;
    node.arguments = type.parameters.map((parameter, id) => argument(parameter, id, undefined, NO_ATTRIBUTES));
    if (byType.size === 0) {
      this.globals.set(name, node.asGlobal());
      this.firstImplied.set(name, node);
    }
    byType.set(type, node);
    return node.asGlobal();
  }
}

export const notDefined = (name: string, position: number): IrError =>
  new IrError(`${quote(`@${name}`)} is not defined`, position);

const wrongType = (name: string, own: Type, used: Type, position: number): IrError =>
  new IrError(`${quote(`@${name}`)} has type ${quoteType(own)}, but is used as ${quoteType(used)}`, position);
