/** Template arguments, the parameters that refer to them, and the declarations of parameters. */
import { refuse } from '../limits.js';
import { type ClosureTypeName, is, type Node, type TemplateParamDecl } from '../tree.js';
import { expression } from './expressions.js';
import { exprPrimary } from './literals.js';
import { plainName } from './names.js';
import type { Parser, Rule } from './parser.js';
import { type } from './types.js';

/** A template and the `<template-args>` that follow. Each argument is also added to `level`. */
export function templateId(parser: Parser, template: Node, level?: Node[]): Node {
  parser.expect('I');
  const outer = parser.startList();
  const args: Node[] = [];
  while (parser.peek() !== 'E' && parser.peek() !== 'Q') {
    const arg = templateArg(parser);
    args.push(arg);
    level?.push(is(arg, 'argument-pack') ? { kind: 'pack-param', args: arg.args } : arg);
  }
  // The constraint of a template head is not shown, but later substitutions may repeat its parts.
  requiresClause(parser);
  parser.expect('E');
  parser.scope = outer;
  return { kind: 'template-id', template, args };
}

export function optionalTemplateId(parser: Parser, name: Node): Node {
  return parser.peek() === 'I' ? templateId(parser, name) : name;
}

/** A template-id in the name of an entity. Its arguments become those that template parameters refer to. */
export function entityTemplateId(parser: Parser, template: Node): Node {
  const level: Node[] = [];
  parser.scope.levels[0] = level;
  return templateId(parser, template, level);
}

export function templateArg(parser: Parser): Node {
  const first = parser.peek();
  if (first === 'L') return exprPrimary(parser);
  if (first !== 'X' && first !== 'J' && !startsDeclaration(parser)) return type(parser);
  parser.enter();
  let arg: Node;
  if (parser.accept('X')) {
    arg = expression(parser);
    parser.expect('E');
  } else if (parser.accept('J')) {
    arg = { kind: 'argument-pack', args: parser.repeat(templateArg) };
  } else {
    // The declaration of the parameter tells overloads apart, and is not shown. A pack that follows one is still
    // a pack, although `llvm-cxxfilt` then fails to expand it.
    templateParamDecl(parser);
    arg = templateArg(parser);
  }
  parser.leave();
  return arg;
}

export function templateParam(parser: Parser): Node {
  parser.expect('T');
  const level = parser.accept('L') ? parser.index(10) || refuse() : 0;
  const index = parser.index(10);
  const { levels, within } = parser.scope;
  // A constraint can refer to templates whose arguments are not in the name, so its parameters are shown as mangled.
  if (within === 'constraint') return `T${level ? `L${level - 1}_` : ''}${index ? index - 1 : ''}`;
  const inConversion = within === 'conversion-type' || within === 'conversion-list';
  if (inConversion && level === 0) return { kind: 'conversion-param', levels, index };
  const argument = levels[level]?.[index];
  if (argument !== undefined) return argument;
  // Each `auto` among a lambda's parameters is a template parameter that has no declaration.
  return within === 'lambda-signature' && level === levels.length - 1 ? 'auto' : refuse();
}

function inConstraint(parser: Parser, rule: Rule<Node>): Node {
  return parser.inScope({ levels: parser.scope.levels, within: 'constraint' }, rule);
}

export function requiresClause(parser: Parser): Node | undefined {
  return parser.accept('Q') ? inConstraint(parser, expression) : undefined;
}

function startsDeclaration(parser: Parser): boolean {
  return parser.peek() === 'T' && /[ykntp]/.test(parser.peek(1));
}

function templateParamDecl(parser: Parser): TemplateParamDecl {
  const pack = parser.acceptCode('Tp');
  const kind = 'template-param-decl';
  switch (parser.take(2)) {
    case 'Ty':
      return { kind, pack, name: parser.freshName('$T'), declares: { sort: 'type', concept: 'typename' } };
    case 'Tk': {
      const concept = inConstraint(parser, plainName);
      return { kind, pack, name: parser.freshName('$T'), declares: { sort: 'type', concept } };
    }
    case 'Tn':
      return { kind, pack, name: parser.freshName('$N'), declares: { sort: 'value', type: type(parser) } };
    case 'Tt': {
      const name = parser.freshName('$TT');
      const head = inNewLevel(parser, false, templateHead);
      parser.expect('E');
      return { kind, pack, name, declares: { sort: 'template', ...head } };
    }
    default:
      return refuse();
  }
}

function inNewLevel<T>(parser: Parser, ofLambda: boolean, rule: Rule<T>): T {
  const { levels, within } = parser.scope;
  const inner = ofLambda && within !== 'constraint' ? 'lambda-signature' : within;
  parser.enter();
  const result = parser.inScope({ levels: [...levels, []], within: inner }, rule);
  parser.leave();
  return result;
}

/** Declares the parameters of the innermost level. */
function templateHead(parser: Parser): { declarations: Node[]; constraint: Node | undefined } {
  const { levels } = parser.scope;
  const declarations: Node[] = [];
  while (startsDeclaration(parser)) {
    const declaration = templateParamDecl(parser);
    declarations.push(declaration);
    levels[levels.length - 1].push(declaration.name);
  }
  return { declarations, constraint: requiresClause(parser) };
}

export function closureTypeName(parser: Parser): ClosureTypeName {
  if (!parser.acceptCode('Ul')) refuse();
  return inNewLevel(parser, true, () => {
    const { declarations, constraint: templateConstraint } = templateHead(parser);
    const parameters: Node[] = [];
    if (!parser.accept('v')) {
      do parameters.push(type(parser));
      while (parser.peek() !== 'E' && parser.peek() !== 'Q');
    }
    const constraint = requiresClause(parser);
    parser.expect('E');
    const number = parser.digits();
    parser.expect('_');
    return { kind: 'closure-type-name', number, declarations, templateConstraint, parameters, constraint };
  });
}
