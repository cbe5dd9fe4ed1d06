/** The text of encodings, of names, and of the types that are written like names. */
import type { ClosureTypeName, FunctionEncoding, Node, TemplateParamDecl } from '../tree.js';
import { type DeclaratorType, surroundsDeclarator, withoutSuffix } from './declarators.js';
import { expressionText } from './expressions.js';
import type { Printer } from './printer.js';

/** The text of a node that has no place for a declarator within it. */
export function plainText(printer: Printer, node: Exclude<Node, string | DeclaratorType>): string {
  switch (node.kind) {
    case 'template-id':
      return printer.print(node.template) + printer.listInAngles(node.args);
    case 'function':
      return functionText(printer, node);
    case 'nested-name':
      return `${printer.print(node.prefix)}::${printer.print(node.name)}`;
    case 'extended-qualified-type':
      return `${printer.print(node.type)} ${printer.print(node.qualifier)}`;
    case 'local-name':
      return `${printer.print(node.encoding)}::${printer.print(node.entity)}`;
    case 'suffixed-name':
      return `${printer.print(node.encoding)} (${node.suffix})`;
    case 'special-name':
      return `${node.description} ${printer.print(node.subject)}`;
    case 'construction-vtable':
      return `construction vtable for ${printer.print(node.base)}-in-${printer.print(node.derived)}`;
    case 'standard-name':
    case 'ctor-dtor-name':
    case 'unnamed-type-name':
    case 'module-name':
      return printer.print(node.text);
    case 'member-name':
      return printer.print(node.name);
    case 'abi-tag':
      return `${printer.print(node.name)}[abi:${printer.print(node.tag)}]`;
    case 'conversion-name':
      return `operator ${printer.print(node.type)}`;
    case 'destructor-name':
      return `~${withoutSuffix(printer, node.type)}`;
    case 'friend-name':
      return `friend ${printer.print(node.name)}`;
    case 'module-entity':
      return `${printer.print(node.name)}@${printer.print(node.module)}`;
    case 'closure-type-name':
      return `'lambda${printer.print(node.number)}'${lambdaSignature(printer, node)}`;
    case 'vector-type':
      return `${printer.print(node.type)} vector[${printer.print(node.size)}]`;
    case 'domain-type':
      return `${withoutSuffix(printer, node.type)} ${node.domain}`;
    case 'elaborated-type':
      return `${node.key} ${printer.print(node.name)}`;
    case 'constrained-placeholder':
      return `${printer.print(node.constraint)} ${node.placeholder}`;
    case 'computed-type':
      return printer.print(node.keyword) + printer.inParentheses(node.operand);
    case 'argument-pack':
      return printer.list(node.args);
    case 'pack-expansion':
      return printer.expand(node.pattern).join(', ');
    case 'template-param-decl':
      return parameterDeclaration(printer, node);
    default:
      return expressionText(printer, node);
  }
}

function functionText(printer: Printer, node: FunctionEncoding): string {
  const { result, member, enableIf, constraint } = node;
  const parameters = printer.listInParentheses(node.parameters);
  let text = printer.print(node.name);
  text += member?.explicitObject && parameters !== '()' ? `(this ${parameters.slice(1)}` : parameters;
  if (result !== undefined) text = printer.print(result, surroundsDeclarator(printer, result) ? text : ` ${text}`);
  if (member) text += member.qualifiers;
  if (enableIf) text += ` [enable_if:${printer.list(enableIf)}]`;
  return text + requiresClause(printer, constraint);
}

function requiresClause(printer: Printer, constraint: Node | undefined): string {
  return constraint === undefined ? '' : ` requires ${printer.print(constraint)}`;
}

export function lambdaSignature(printer: Printer, closure: ClosureTypeName): string {
  const { declarations, templateConstraint, parameters, constraint } = closure;
  let head = declarations.length > 0 ? printer.listInAngles(declarations) : '';
  if (templateConstraint !== undefined) head += `${requiresClause(printer, templateConstraint)} `;
  return head + printer.listInParentheses(parameters) + requiresClause(printer, constraint);
}

function parameterDeclaration(printer: Printer, { name, pack, declares }: TemplateParamDecl): string {
  const declarator = pack ? `...${name}` : name;
  switch (declares.sort) {
    case 'type':
      return `${printer.print(declares.concept)} ${declarator}`;
    case 'value':
      return printer.print(declares.type, surroundsDeclarator(printer, declares.type) ? declarator : ` ${declarator}`);
    case 'template': {
      const head = printer.listInAngles(declares.declarations);
      return `template${head} typename ${declarator}${requiresClause(printer, declares.constraint)}`;
    }
  }
}
