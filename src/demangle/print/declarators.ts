/**
 * The types that C++ writes around a declarator. They are printed from the outside in: each adds its own operator to
 * the declarator and hands that to the type that it is derived from, until a plain type ends the declaration.
 */
import { type FunctionType, is, type Node, type ReferenceType } from '../tree.js';
import { plainText } from './names.js';
import type { Printer } from './printer.js';

type DeclaratorKind =
  | 'pointer-type'
  | 'qualified-type'
  | 'reference-type'
  | 'pointer-to-member-type'
  | 'array-type'
  | 'function-type'
  | 'pack-param'
  | 'conversion-param';

export type DeclaratorType = Extract<Node, { kind: DeclaratorKind }>;

export function declaration(printer: Printer, node: Exclude<Node, string>, declarator: string): string {
  switch (node.kind) {
    case 'pointer-type':
      return indirection(printer, node.type, `*${declarator}`);
    case 'qualified-type':
      return printer.print(node.type, node.qualifiers + declarator);
    case 'reference-type':
      return reference(printer, node, declarator);
    case 'pointer-to-member-type': {
      const pointer = `${printer.print(node.owner)}::*${declarator}`;
      return printer.print(node.type, suffixOf(printer, node.type) ? `(${pointer})` : ` ${pointer}`);
    }
    case 'array-type':
      return arrayType(printer, node, declarator);
    case 'function-type':
      return functionType(printer, node, declarator);
    case 'pack-param':
    case 'conversion-param':
      return printer.print(printer.resolve(node), declarator);
    default:
      return plainText(printer, node) + declarator;
  }
}

function arrayType(printer: Printer, node: Node, declarator: string): string {
  let bounds = '';
  let element = node;
  while (is(element, 'array-type')) {
    printer.spend('[]'.length);
    bounds += `[${printer.print(element.bound)}]`;
    element = printer.resolve(element.type);
  }
  // No space comes between two pairs of square brackets, even in `float vector[4][3]`.
  const withBounds = (before: string) => before + (before.endsWith(']') ? '' : ' ') + bounds;
  if (declarator === '' && !surroundsDeclarator(printer, element)) return withBounds(printer.print(element));
  return printer.print(element, withBounds(declarator));
}

/** `[]` and `()` bind tighter than `*` and `&`, so a pointer or reference to an array or function needs parentheses. */
function indirection(printer: Printer, target: Node, declarator: string): string {
  const suffix = suffixOf(printer, target);
  if (suffix === undefined) return printer.print(target, declarator);
  return printer.print(target, suffix === 'array-type' ? ` (${declarator})` : `(${declarator})`);
}

/** A reference to a reference collapses into one, which is an rvalue reference only if both are. */
function reference(printer: Printer, node: ReferenceType, declarator: string): string {
  let rvalue = true;
  let target: Node = node;
  while (is(target, 'reference-type')) {
    printer.spend(1);
    rvalue &&= target.rvalue;
    target = printer.resolve(target.type);
  }
  return indirection(printer, target, (rvalue ? '&&' : '&') + declarator);
}

function functionType(printer: Printer, node: FunctionType, declarator: string): string {
  const text = printer.print(node.result, ` ${declarator}${printer.listInParentheses(node.parameters)}`);
  return text + node.qualifiers + (node.exceptions === undefined ? '' : ` ${printer.print(node.exceptions)}`);
}

/** Whether a type is an array or a function, whatever its qualifiers. */
function suffixOf(printer: Printer, type: Node): 'array-type' | 'function-type' | undefined {
  let inner = type;
  while (typeof inner !== 'string') {
    const { kind } = inner;
    if (kind === 'array-type' || kind === 'function-type') return kind;
    if (kind === 'qualified-type') inner = inner.type;
    else if (kind === 'pack-param' || kind === 'conversion-param') inner = printer.resolve(inner);
    else break;
    printer.spend(1);
  }
  return undefined;
}

/** Whether part of a type is written after the name that it declares, as in `int (*name)[3]`. */
export function surroundsDeclarator(printer: Printer, type: Node): boolean {
  let inner = printer.resolve(type);
  while (
    is(inner, 'pointer-type') ||
    is(inner, 'qualified-type') ||
    is(inner, 'reference-type') ||
    is(inner, 'pointer-to-member-type')
  ) {
    printer.spend(1);
    inner = printer.resolve(inner.type);
  }
  return is(inner, 'array-type') || is(inner, 'function-type');
}

/** A type as far as its declarator. In a few places `llvm-cxxfilt` drops the rest, as in `static_cast<void (*>(f)`. */
export function withoutSuffix(printer: Printer, type: Node): string {
  const text = printer.print(type, '\0');
  return text.slice(0, text.lastIndexOf('\0'));
}
