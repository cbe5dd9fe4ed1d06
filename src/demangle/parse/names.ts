/** `<name>` and its parts. */
import { refuse } from '../limits.js';
import { operatorFunctionName } from '../operators.js';
import { is, type ModuleName, type Node } from '../tree.js';
import { innerEncoding } from './encodings.js';
import type { Parser } from './parser.js';
import { isDigit } from './scanner.js';
import { substitution } from './substitutions.js';
import { closureTypeName, entityTemplateId, templateId, templateParam } from './templates.js';
import { cvQualifiers, decltype, refQualifier, type } from './types.js';

/** The name of the entity that an encoding describes. `T_` then refers to its last template arguments. */
export function entityName(parser: Parser): Node {
  return name(parser, true);
}

/** A name that leaves the meaning of `T_` as it is, such as that of a class or a concept. */
export function plainName(parser: Parser): Node {
  return name(parser, false);
}

function name(parser: Parser, ofEntity: boolean): Node {
  const first = parser.peek();
  if (first === 'N') return nestedName(parser, ofEntity);
  if (first === 'Z') return localName(parser, ofEntity);

  const prefix = first === 'S' && parser.acceptCode('St') ? 'std' : undefined;
  const repeated = parser.peek() === 'S' ? substitution(parser) : undefined;
  let template: Node;
  if (repeated === undefined || is(repeated, 'module-name')) {
    template = unqualifiedName(parser, prefix, repeated, ofEntity);
    if (parser.peek() !== 'I') return template;
    parser.substitutable(template);
  } else {
    template = prefix === undefined ? repeated : refuse();
  }
  return ofEntity ? entityTemplateId(parser, template) : templateId(parser, template);
}

/** The rest of the name of a class, after the substitution for its module. */
export function nameInModule(parser: Parser, module: ModuleName): Node {
  const attached = unqualifiedName(parser, undefined, module, false);
  return parser.peek() === 'I' ? templateId(parser, parser.substitutable(attached)) : attached;
}

function nestedName(parser: Parser, ofEntity: boolean): Node {
  parser.expect('N');
  const explicitObject = parser.accept('H');
  const qualifiers = explicitObject ? '' : cvQualifiers(parser) + refQualifier(parser);

  let path = firstPrefix(parser, ofEntity);
  while (!parser.accept('E')) {
    if (parser.peek() !== 'I') path = nextPrefix(parser, path, ofEntity);
    else if (is(path, 'template-id')) refuse();
    else path = ofEntity ? entityTemplateId(parser, path) : templateId(parser, path);
    endPrefix(parser, path);
  }
  return qualifiers || explicitObject ? { kind: 'member-name', name: path, qualifiers, explicitObject } : path;
}

function firstPrefix(parser: Parser, ofEntity: boolean): Node {
  const first = parser.peek();
  let prefix: Node;
  if (first === 'S') {
    const repeated = parser.acceptCode('St') ? 'std' : substitution(parser);
    if (!is(repeated, 'module-name')) return parser.peek() === 'E' ? refuse() : repeated;
    prefix = unqualifiedName(parser, undefined, repeated, ofEntity);
  } else if (first === 'T') prefix = templateParam(parser);
  else if (first === 'D' && parser.peek(1).toUpperCase() === 'T') prefix = decltype(parser);
  else prefix = unqualifiedName(parser, undefined, undefined, ofEntity);
  endPrefix(parser, prefix);
  return prefix;
}

function nextPrefix(parser: Parser, prefix: Node, ofEntity: boolean): Node {
  const repeated = parser.peek() === 'S' ? substitution(parser) : undefined;
  if (repeated !== undefined && !is(repeated, 'module-name')) refuse();
  return unqualifiedName(parser, prefix, repeated, ofEntity);
}

/** Each prefix can be repeated later. The whole name can only if it is a type, which the caller knows. */
function endPrefix(parser: Parser, prefix: Node): void {
  // `M` marks a variable in whose initializer a closure type is declared.
  parser.accept('M');
  if (parser.peek() !== 'E') parser.substitutable(prefix);
}

function localName(parser: Parser, ofEntity: boolean): Node {
  parser.enter();
  parser.expect('Z');
  const encoding = innerEncoding(parser);
  const inDefaultArgument = parser.accept('d');
  if (inDefaultArgument) parser.index(10);
  const isString = !inDefaultArgument && parser.accept('s');
  let entity: Node = 'string literal';
  // The signature that follows a local function template refers to its arguments, so they stay in scope.
  if (!isString) entity = ofEntity ? entityName(parser) : parser.inScope(parser.emptyScope(), plainName);
  if (!inDefaultArgument) discriminator(parser);
  parser.leave();
  return { kind: 'local-name', encoding, entity };
}

/** Skips the number that tells apart the entities of one name in a function. */
function discriminator(parser: Parser): void {
  if (parser.peek() === '_' && isDigit(parser.peek(1))) parser.skip(2);
  else if (parser.acceptCode('__')) parser.index(10);
  else {
    // Digits that end the symbol cannot start an identifier. `llvm-cxxfilt` takes them for a discriminator.
    let count = 0;
    while (isDigit(parser.peek(count))) count++;
    if (parser.peek(count) === '') parser.skip(count);
  }
}

/** An `<unqualified-name>`, joined to the prefix before it. */
function unqualifiedName(
  parser: Parser,
  prefix: Node | undefined,
  outerModule: ModuleName | undefined,
  ofEntity: boolean,
): Node {
  const module = parser.peek() === 'W' ? moduleName(parser, outerModule) : outerModule;
  const isFriend = prefix !== undefined && parser.accept('F');
  // `L` marks internal linkage.
  parser.accept('L');

  let owner = prefix;
  let part: Node;
  const first = parser.peek();
  if (isDigit(first)) part = parser.sourceName();
  else if (first === 'U') part = unnamedTypeName(parser, ofEntity);
  else if (parser.acceptCode('DC')) part = structuredBinding(parser);
  else if (first === 'C' || first === 'D') {
    // A constructor of `std::string` is shown as one of the `basic_string` that it abbreviates.
    if (is(owner, 'standard-name')) owner = { ...owner, text: `std::${owner.template}${owner.args}` };
    part = owner === undefined || module ? refuse() : ctorDtorName(parser, owner, ofEntity);
  } else part = operatorName(parser, ofEntity);

  if (module) part = { kind: 'module-entity', name: part, module };
  if (parser.peek() === 'B') part = abiTags(parser, part);
  if (isFriend) part = { kind: 'friend-name', name: part };
  return owner === undefined ? part : { kind: 'nested-name', prefix: owner, name: part };
}

export function moduleName(parser: Parser, outer: ModuleName | undefined): ModuleName | undefined {
  let module = outer;
  while (parser.accept('W')) {
    const separator = parser.accept('P') ? ':' : module ? '.' : '';
    const text = `${module?.text ?? ''}${separator}${parser.sourceName()}`;
    module = parser.substitutable({ kind: 'module-name', text });
  }
  return module;
}

export function abiTags(parser: Parser, untagged: Node): Node {
  let tagged = untagged;
  while (parser.accept('B')) tagged = { kind: 'abi-tag', name: tagged, tag: parser.sourceName() };
  return tagged;
}

function structuredBinding(parser: Parser): Node {
  return `[${parser.repeat(() => parser.sourceName()).join(', ') || refuse()}]`;
}

function unnamedTypeName(parser: Parser, ofEntity: boolean): Node {
  // A lambda's signature numbers its own template parameters from the first level.
  if (ofEntity) parser.scope.levels.length = 0;
  if (parser.peek(1) === 'l') return closureTypeName(parser);
  const code = parser.take(2);
  if (code !== 'Ut' && code !== 'Ub') refuse();
  const number = parser.digits();
  parser.expect('_');
  return { kind: 'unnamed-type-name', text: code === 'Ut' ? `'unnamed${number}'` : "'block-literal'" };
}

/** Variants 4 and 5 are GCC's: one body for the other variants, and the COMDAT group that holds them. */
function ctorDtorName(parser: Parser, owner: Node, ofEntity: boolean): Node {
  const isDestructor = parser.take(1) === 'D';
  const isInherited = !isDestructor && parser.accept('I');
  if (!(isDestructor ? '01245' : '12345').includes(parser.take(1))) refuse();
  if (isInherited) {
    parser.enter();
    name(parser, ofEntity);
    parser.leave();
  }
  return { kind: 'ctor-dtor-name', text: (isDestructor ? '~' : '') + className(owner) };
}

/** The identifier of a class, without its scope, tags and arguments. It is empty if the class has no name. */
function className(owner: Node): string {
  let part = owner;
  while (typeof part !== 'string') {
    if (part.kind === 'standard-name') return part.template;
    if (part.kind === 'template-id') part = part.template;
    else if ('name' in part) part = part.name;
    else return '';
  }
  return part;
}

export function operatorName(parser: Parser, ofEntity: boolean): Node {
  const code = parser.take(2);
  if (code === 'cv') {
    const { levels, within } = parser.scope;
    const isTemplate = ofEntity && within !== 'constraint';
    const target = parser.inScope({ levels, within: isTemplate ? 'conversion-type' : within }, type);
    return { kind: 'conversion-name', type: target };
  }
  if (code === 'li') return `operator"" ${parser.sourceName()}`;
  if (code[0] === 'v' && isDigit(code[1])) return `operator ${parser.sourceName()}`;
  return operatorFunctionName(code) ?? refuse();
}
