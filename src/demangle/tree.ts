/**
 * The tree of a mangled name. The kinds of node are named after the productions of the ABI's grammar.
 * A substitution or a template parameter is the very node that it stands for, so subtrees are shared.
 */
import type { BinaryOperator } from './operators.js';

/** A string is a terminal that reads the same everywhere, such as an identifier or a builtin type. */
export type Node = string | Encoding | Name | Type | TemplatePart | Expression;

export type Encoding =
  | { kind: 'suffixed-name'; encoding: Node; suffix: string }
  | { kind: 'special-name'; description: string; subject: Node }
  | { kind: 'construction-vtable'; base: Node; derived: Node }
  | FunctionEncoding;

export interface FunctionEncoding {
  kind: 'function';
  name: Node;
  result: Node | undefined;
  parameters: Node[];
  member: MemberName | undefined;
  enableIf: Node[] | undefined;
  constraint: Node | undefined;
}

export type Name =
  | { kind: 'nested-name'; prefix: Node; name: Node }
  | { kind: 'local-name'; encoding: Node; entity: Node }
  | { kind: 'template-id'; template: Node; args: Node[] }
  | { kind: 'abi-tag'; name: Node; tag: string }
  | { kind: 'ctor-dtor-name'; text: string }
  | { kind: 'conversion-name'; type: Node }
  | { kind: 'destructor-name'; type: Node }
  | { kind: 'friend-name'; name: Node }
  | { kind: 'module-entity'; name: Node; module: ModuleName }
  | { kind: 'unnamed-type-name'; text: string }
  | StandardName
  | ModuleName
  | MemberName
  | ClosureTypeName;

/** One of the abbreviations `Sa`, `Sb`, `Ss`, `Si`, `So` and `Sd`. */
export interface StandardName {
  kind: 'standard-name';
  text: string;
  /** The class template, and its arguments if the abbreviation includes them. */
  template: string;
  args: string;
}

export interface ModuleName {
  kind: 'module-name';
  text: string;
}

/** A nested name that says something of the object parameter of its function. */
export interface MemberName {
  kind: 'member-name';
  name: Node;
  qualifiers: string;
  explicitObject: boolean;
}

export interface ClosureTypeName {
  kind: 'closure-type-name';
  number: string;
  declarations: Node[];
  templateConstraint: Node | undefined;
  parameters: Node[];
  constraint: Node | undefined;
}

export type Type =
  | { kind: 'pointer-type'; type: Node }
  | { kind: 'qualified-type'; type: Node; qualifiers: string }
  | { kind: 'array-type'; type: Node; bound: Node }
  | { kind: 'pointer-to-member-type'; type: Node; owner: Node }
  | { kind: 'vector-type'; type: Node; size: Node }
  | { kind: 'extended-qualified-type'; type: Node; qualifier: Node }
  | { kind: 'domain-type'; type: Node; domain: 'complex' | 'imaginary' }
  | { kind: 'elaborated-type'; key: string; name: Node }
  | { kind: 'constrained-placeholder'; constraint: Node; placeholder: string }
  /** A type that is written as a keyword and an operand in parentheses, such as `decltype(x)` and `_BitInt(8)`. */
  | { kind: 'computed-type'; keyword: string; operand: Node }
  | ReferenceType
  | FunctionType;

export interface ReferenceType {
  kind: 'reference-type';
  type: Node;
  rvalue: boolean;
}

export interface FunctionType {
  kind: 'function-type';
  result: Node;
  parameters: Node[];
  qualifiers: string;
  exceptions: Node | undefined;
}

export type TemplatePart =
  | { kind: 'argument-pack'; args: Node[] }
  /** A template parameter whose argument is a pack. It stands for one element at a time. */
  | { kind: 'pack-param'; args: Node[] }
  /** A parameter of a conversion template. Its argument comes later in the name, so it is looked up afterwards. */
  | { kind: 'conversion-param'; levels: Node[][]; index: number }
  | { kind: 'pack-expansion'; pattern: Node }
  | TemplateParamDecl;

export interface TemplateParamDecl {
  kind: 'template-param-decl';
  name: string;
  pack: boolean;
  declares:
    | { sort: 'type'; concept: Node }
    | { sort: 'value'; type: Node }
    | { sort: 'template'; declarations: Node[]; constraint: Node | undefined };
}

export type Expression =
  | { kind: 'string-literal'; type: Node }
  | { kind: 'lambda'; closure: ClosureTypeName }
  | { kind: 'prefix'; symbol: string; operand: Node }
  | { kind: 'postfix'; symbol: string; operand: Node }
  | { kind: 'conditional'; condition: Node; ifTrue: Node; ifFalse: Node }
  | { kind: 'subscript'; array: Node; index: Node }
  | { kind: 'member-access'; symbol: string; object: Node; member: Node }
  | { kind: 'call'; callee: Node; args: Node[]; parenthesized: boolean }
  | { kind: 'conversion'; type: Node; args: Node[] }
  | { kind: 'named-cast'; keyword: string; type: Node; operand: Node }
  /** `sizeof`, `alignof`, `noexcept` or `typeid`. */
  | { kind: 'query'; keyword: string; operand: Node }
  | { kind: 'sizeof-pack'; pack: Node }
  | { kind: 'sizeof-captured-pack'; args: Node[] }
  | { kind: 'new'; keyword: string; placement: Node[]; type: Node; args: Node[] }
  | { kind: 'delete'; keyword: string; operand: Node }
  | { kind: 'throw'; operand: Node }
  | { kind: 'subobject'; object: Node; type: Node; offset: string }
  /** `.field`, `[index]` or `[first ... last]`, and the value that it is given. */
  | { kind: 'designated'; field: string | undefined; range: Node[]; value: Node }
  | { kind: 'requires'; parameters: Node[]; requirements: Requirement[] }
  | BinaryExpression
  | IntegerLiteral
  | BracedList
  | Fold;

export interface BinaryExpression {
  kind: 'binary';
  operator: BinaryOperator;
  left: Node;
  right: Node;
}

export interface IntegerLiteral {
  kind: 'integer-literal';
  type: Node;
  value: string;
}

export interface BracedList {
  kind: 'braced-list';
  type: Node | undefined;
  elements: Node[];
}

export interface Fold {
  kind: 'fold';
  direction: 'left' | 'right';
  symbol: string;
  pattern: Node;
  initial: Node | undefined;
}

export type Requirement =
  | { sort: 'typename' | 'requires'; operand: Node }
  | { sort: 'expression'; operand: Node; noexcept: boolean; concept: Node | undefined };

export function is<Kind extends Exclude<Node, string>['kind']>(
  node: Node | undefined,
  kind: Kind,
): node is Extract<Node, { kind: Kind }> {
  return typeof node === 'object' && node.kind === kind;
}
