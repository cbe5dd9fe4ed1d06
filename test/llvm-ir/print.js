// Prints all that the model holds of a module, so that tests can read it and compare two modules.
import { locationOf } from '../../src/llvm-ir/location.js';
import { Flag } from '../../src/llvm-ir/module.js';
import { formatType } from '../../src/llvm-ir/types.js';

const words = (...all) => all.filter(Boolean).join(' ');

function printAttributes(attributes) {
  const print = ([name, value]) =>
    value === '' ? name : `${name}(${typeof value === 'object' ? formatType(value) : value})`;
  return [...attributes].map(print).sort().join(' ');
}

/** A tuple that contains itself is cut short, and a record is only named. */
function printMetadata(node, around = []) {
  if (node === undefined) return 'null';
  if (typeof node === 'string') return JSON.stringify(node);
  if (!Array.isArray(node)) return node.kind === 'record' ? node.name : printValue(node);
  if (around.includes(node) || around.length > 3) return '...';
  return `{${node.map((element) => printMetadata(element, [...around, node])).join(', ')}}`;
}

const printAttachments = (metadata = []) =>
  [...metadata]
    .map(([name, node]) => `!${name} ${printMetadata(node)}`)
    .sort()
    .join(' ');

function printBare(value) {
  switch (value.kind) {
    case 'scalar':
      return value.type.kind === 'float' ? `0x${value.bits.toString(16)}` : `${value.bits}`;
    case 'zero':
    case 'undefined':
      return value.kind;
    case 'aggregate':
      return `[${value.elements.map(printValue).join(', ')}]`;
    case 'data':
      return `data ${Buffer.from(value.bytes).toString('hex')}`;
    case 'assembly':
      return words('asm', value.hasSideEffects && 'sideeffect', JSON.stringify([value.text, value.constraints]));
    case 'metadata':
      return printMetadata(value.metadata);
    case 'argument':
    case 'instruction':
      return value.id < 0 ? `(${printOperation(value)})` : `%${value.id}`;
    default:
      return `@${value.name}`;
  }
}

export const printValue = (value) => `${formatType(value.type)} ${printBare(value)}`;

function printCall({ type, convention, attributes, resultAttributes, argumentAttributes }) {
  const lists = [resultAttributes, ...argumentAttributes, attributes].map(printAttributes);
  return words(convention, formatType(type), lists.some(Boolean) && `[${lists.join('; ')}]`);
}

function printOperation({
  opcode,
  flags,
  variant,
  elementType,
  operands,
  blocks,
  indices,
  alignment,
  atomicity,
  call,
}) {
  return words(
    opcode,
    ...Object.keys(Flag).filter((name) => flags & Flag[name]),
    variant,
    elementType && `${formatType(elementType)}:`,
    call && `${printCall(call)}:`,
    operands.map(printValue).join(', '),
    ...blocks.map(({ index }) => `b${index}`),
    indices.length > 0 && `<${indices.join(' ')}>`,
    atomicity && words(`"${atomicity.scope}"`, atomicity.ordering, atomicity.failureOrdering),
    alignment && `align ${alignment}`,
  );
}

const printLocation = ({ directory, file, line, column, function: name, inlinedAt }) =>
  words(`${directory}/${file}:${line}:${column} in ${name}`, inlinedAt && `from ${printLocation(inlinedAt)}`);

export function printInstruction(instruction) {
  const { type, id, metadata = [] } = instruction;
  const location = locationOf(instruction);
  return words(
    type.kind !== 'void' && `${formatType(type)} %${id} =`,
    printOperation(instruction),
    printAttachments([...metadata].filter(([name]) => name !== 'dbg')),
    location && `at ${printLocation(location)}`,
  );
}

function printContents(global) {
  if (global.kind === 'alias') return printValue(global.aliasee);
  if (global.kind === 'variable') {
    return words(
      global.isConstant && 'constant',
      global.isExternallyInitialized && 'externally_initialized',
      global.initializer ? printValue(global.initializer) : formatType(global.valueType),
    );
  }
  const parameters = global.arguments.map(({ type, attributes, name }) =>
    words(formatType(type), printAttributes(attributes), global.isDefined && name),
  );
  return words(
    global.convention,
    printAttributes(global.resultAttributes),
    formatType(global.valueType.result),
    `(${[...parameters, ...(global.valueType.isVariadic ? ['...'] : [])].join(', ')})`,
    printAttributes(global.attributes),
  );
}

const printGlobal = (global) =>
  words(
    `${printValue(global)} = ${global.kind}`,
    global.linkage,
    global.visibility !== 'default' && global.visibility,
    global.isDsoLocal && 'dso_local',
    printContents(global),
    global.section && `section ${global.section}`,
    global.alignment && `align ${global.alignment}`,
    printAttachments(global.metadata),
  );

export function printModule(module) {
  const lines = [`triple ${module.triple}`, `asm ${JSON.stringify(module.assembly.map(({ text }) => text).join(''))}`];
  for (const global of module.globals.values()) {
    lines.push(printGlobal(global));
    for (const { index, instructions } of (global.kind === 'function' && global.body()?.blocks) || []) {
      lines.push(`b${index}:`, ...instructions.map((instruction) => `  ${printInstruction(instruction)}`));
    }
  }
  for (const [name, nodes] of module.namedMetadata) lines.push(`!${name} ${printMetadata(nodes)}`);
  return `${lines.join('\n')}\n`;
}
