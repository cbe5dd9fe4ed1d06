/** The text of expressions, with the parentheses that the grammar of C++ calls for. */
import { derives, type Production } from '../operators.js';
import { type BinaryExpression, type Expression, type Fold, is, type Node, type Requirement } from '../tree.js';
import { withoutSuffix } from './declarators.js';
import { integerLiteral, stringLiteral } from './literals.js';
import { lambdaSignature } from './names.js';
import type { Printer } from './printer.js';

/** The production that the text of a node belongs to. */
function productionOf(node: Node): Production {
  if (typeof node === 'string') return 'primary';
  switch (node.kind) {
    case 'binary':
      return node.operator.production;
    case 'conditional':
      return 'conditional';
    case 'conversion':
      return 'cast';
    case 'prefix':
      return isIncrement(node.symbol) ? 'postfix' : 'unary';
    case 'new':
    case 'delete':
      return 'unary';
    case 'query':
      return node.keyword === 'typeid' ? 'postfix' : 'unary';
    case 'postfix':
    case 'subscript':
    case 'member-access':
    case 'call':
    case 'named-cast':
      return 'postfix';
    default:
      // `llvm-cxxfilt` puts nothing else in parentheses, not even `throw x` or a negative literal.
      return 'primary';
  }
}

/** `llvm-cxxfilt` lets `++` and `--` bind as tightly before their operand as after it. */
function isIncrement(symbol: string): boolean {
  return symbol === '++' || symbol === '--';
}

/** Prints a node where the grammar asks for `wanted`. */
export function operand(printer: Printer, node: Node, wanted: Production): string {
  return derives(wanted, productionOf(node)) ? printer.print(node) : printer.inParentheses(node);
}

/**
 * Where `llvm-cxxfilt` asks for another production than the standard does, we follow it: it is stricter with the
 * operand of a prefix operator and with a subscripted array, and takes any expression as a callee or after `delete`.
 */
export function expressionText(printer: Printer, node: Expression): string {
  switch (node.kind) {
    case 'integer-literal':
      return integerLiteral(printer, node);
    case 'string-literal':
      return `"<${printer.print(node.type)}>"`;
    case 'lambda':
      return `[]${lambdaSignature(printer, node.closure)}{...}`;
    case 'prefix':
      return node.symbol + operand(printer, node.operand, isIncrement(node.symbol) ? 'primary' : 'postfix');
    case 'postfix':
      return operand(printer, node.operand, 'postfix') + node.symbol;
    case 'binary': {
      const { symbol } = node.operator;
      // A bare `>` would end a template argument. `llvm-cxxfilt` also puts one in parentheses outside any template.
      const isGuarded = (symbol === '>' || symbol === '>>') && printer.place !== 'enclosed';
      return isGuarded ? `(${printer.enclosed(() => binaryText(printer, node))})` : binaryText(printer, node);
    }
    case 'conditional': {
      const condition = operand(printer, node.condition, 'logical-or');
      return `${condition} ? ${printer.print(node.ifTrue)} : ${operand(printer, node.ifFalse, 'assignment')}`;
    }
    case 'subscript':
      return `${operand(printer, node.array, 'primary')}[${printer.enclosed(() => printer.print(node.index))}]`;
    case 'member-access':
      return operand(printer, node.object, 'postfix') + node.symbol + operand(printer, node.member, 'primary');
    case 'call': {
      const callee = node.parenthesized ? printer.inParentheses(node.callee) : printer.print(node.callee);
      return callee + printer.listInParentheses(node.args);
    }
    case 'conversion':
      return printer.inParentheses(node.type) + printer.listInParentheses(node.args);
    case 'named-cast': {
      const place = printer.place === 'outside' ? 'template-argument' : printer.place;
      const target = printer.at(place, () => withoutSuffix(printer, node.type));
      return `${node.keyword}<${target}>${printer.inParentheses(node.operand)}`;
    }
    case 'query':
      return `${node.keyword} ${printer.inParentheses(node.operand)}`;
    case 'sizeof-pack':
      return `sizeof...${expansionInParentheses(printer, node.pack)}`;
    case 'sizeof-captured-pack':
      return `sizeof... ${printer.listInParentheses(node.args)}`;
    case 'new': {
      const optional = (items: Node[]) => (items.length > 0 ? printer.listInParentheses(items) : '');
      return `${node.keyword}${optional(node.placement)} ${printer.print(node.type)}${optional(node.args)}`;
    }
    case 'delete':
      return `${node.keyword} ${printer.print(node.operand)}`;
    case 'throw':
      return `throw ${printer.print(node.operand)}`;
    case 'subobject':
      return `${printer.print(node.object)}.<${printer.print(node.type)} at offset ${printer.print(node.offset)}>`;
    case 'braced-list':
      return stringLiteral(printer, node) ?? `${printer.print(node.type ?? '')}{${printer.list(node.elements)}}`;
    case 'designated': {
      const range = node.range.map((bound) => printer.print(bound)).join(' ... ');
      const designator = node.field === undefined ? `[${range}]` : `.${printer.print(node.field)}`;
      return `${designator}${is(node.value, 'designated') ? '' : ' = '}${printer.print(node.value)}`;
    }
    case 'fold':
      return `(${printer.enclosed(() => foldText(printer, node))})`;
    case 'requires': {
      let text = node.parameters.length > 0 ? `requires ${printer.listInParentheses(node.parameters)} {` : 'requires {';
      for (const requirement of node.requirements) {
        text += ` ${printer.enclosed(() => requirementText(printer, requirement))};`;
      }
      return `${text} }`;
    }
  }
}

function binaryText(printer: Printer, { operator, left, right }: BinaryExpression): string {
  const { symbol, production } = operator;
  const between = production === 'pm' ? symbol : symbol === ',' ? ', ' : ` ${symbol} `;
  return operand(printer, left, operator.left) + between + operand(printer, right, operator.right);
}

function expansionInParentheses(printer: Printer, pattern: Node): string {
  return printer.inParentheses({ kind: 'pack-expansion', pattern });
}

function foldText(printer: Printer, { direction, symbol, pattern, initial }: Fold): string {
  const terms = [expansionInParentheses(printer, pattern), '...'];
  if (initial !== undefined) terms.push(operand(printer, initial, 'cast'));
  return (direction === 'left' ? terms.reverse() : terms).join(` ${symbol} `);
}

function requirementText(printer: Printer, requirement: Requirement): string {
  const text = printer.print(requirement.operand);
  if (requirement.sort !== 'expression') return `${requirement.sort} ${text}`;
  const { noexcept, concept } = requirement;
  if (!noexcept && concept === undefined) return text;
  return `{${text}}${noexcept ? ' noexcept' : ''}${concept === undefined ? '' : ` -> ${printer.print(concept)}`}`;
}
