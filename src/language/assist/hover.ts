/** The hover text for the word under the cursor, in Markdown. */

import { type LineValues, lineKey, RECORDED_PASSES } from '../../asm/output/symbol-values.js';
import { hex, hexWord, plural } from '../../core/text/text.js';
import { type RoleSpec, rolesOf } from '../../isa/roles.js';
import { splitSuffix } from '../../syntax/mnemonics.js';
import type { LineCode, Survey } from '../analysis/survey.js';
import { isIr, type Project } from '../project.js';
import type { Definition } from '../text/definitions.js';
import { codeOf, lineAt, lineSpan, type Span, statementSpan, textOf } from '../text/text.js';
import { bitLayout, type MachineInstruction } from './bit-layout.js';
import { mnemonicOf, modifiersOf } from './completions.js';
import { describeLive } from './hints.js';
import { findDefinitions, nameAt } from './navigate.js';
import { machineOf } from './vocabulary.js';

/** A code block whose fence is longer than any run of backticks in the text, so that users' text cannot end it. */
function block(lines: readonly string[], language = 'asm'): string {
  const text = lines.join('\n');
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length + 1), 3));
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Aligns rows as plain text, since few editors render Markdown's tables. */
function columns(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0]?.map((_, i) => Math.max(...rows.map((row) => row[i].length))) ?? [];
  return rows.map((row) =>
    row
      .map((cell, i) => cell.padEnd(widths[i]))
      .join('  ')
      .trimEnd(),
  );
}

function operandsOf(gpu: string, mnemonic: string): string[] {
  const machine = machineOf(gpu);
  const definition = machine?.find(splitSuffix(mnemonic)[0]);
  if (!machine || !definition) return [];
  const { defs, uses } = rolesOf(definition);
  // A size of zero means that the format decides, and then the type says nothing either.
  const row = (direction: string) => (spec: RoleSpec) => [direction, spec.role, spec.size > 0 ? spec.type : ''];
  const rows = [
    ...defs.map(row('writes')),
    ...uses.map(row('reads')),
    ...definition.implicitWrites.map((name) => ['writes', name, 'implicitly']),
    ...definition.implicitReads.map((name) => ['reads', name, 'implicitly']),
  ];
  const modifiers = modifiersOf(machine, mnemonic);
  return [
    `\`${definition.name}\`: ${definition.encoding} on ${machine.processor.name}`,
    ...(rows.length > 0 ? [block(columns(rows), 'text')] : []),
    ...(modifiers.length > 0 ? [`Modifiers: \`${modifiers.join(' ')}\``] : []),
  ];
}

const hexWords = ({ words }: MachineInstruction): string => words.map(hexWord).join(' ');

function fieldsOf(instruction: MachineInstruction): string {
  const rows = (bitLayout(instruction)?.ranges ?? [])
    .filter(({ name }) => name !== '')
    .map(({ name, low, width, meaning }) => {
      const value = (instruction.words[low >> 5] >>> (low & 31)) % 2 ** width;
      return [width > 1 ? `${low + width - 1}:${low}` : `${low}`, name, hex(value), meaning];
    });
  return block(columns([['bits', 'field', 'value', 'meaning'], ...rows]), 'text');
}

function encodingOf({ count, first, live }: LineCode, { isComplete, gpu }: Survey): string[] {
  const lines = columns(first.map((each) => [bitLayout(each)?.text ?? '', `; ${hexWords(each)}`]));
  return [
    ...(count > 1
      ? [`This line makes ${plural(count, 'instruction')}${count > first.length ? ', first these' : ''}:`]
      : []),
    block(lines),
    ...(count === 1 ? [fieldsOf(first[0])] : []),
    ...(live === undefined ? [] : [describeLive(live, gpu).tooltip]),
    ...(isComplete ? [] : ['The source has errors, so a field that waits for a label is still zero.']),
  ];
}

function valuesOf(name: string, isAssigned: boolean, { read, assigned, passes }: LineValues): string[] {
  const values = [...new Set(isAssigned ? assigned : read.filter(([each]) => each === name).map(([, value]) => value))];
  if (values.length === 0) return [];
  const shown = values.length === 1 && values[0] > 9n ? `${values[0]} (${hex(values[0])})` : values.join(', ');
  const limit = passes > RECORDED_PASSES ? `, in the first ${RECORDED_PASSES} of its ${passes} passes` : '';
  return [`\`${name}\` ${isAssigned ? 'becomes' : 'is'} ${shown} on this line${limit}.`];
}

function declarationOf({ kind, name, detail, file, from, parent }: Definition): string {
  if (kind === 'macro') return `.macro ${name} ${detail}`.trimEnd();
  if (kind === 'kernel') return `.kernel ${name}${detail}`;
  if (kind === 'parameter') return `${detail} ; a parameter of ${parent?.name}`;
  if (kind === 'argument') return `${name} ; the offset of an argument: ${detail}`;
  return textOf(file, statementSpan(file, lineAt(file, from)));
}

const MOST_DECLARATIONS = 4;

/** The cursor is in the main file. Without a survey there are no values and no encoding. */
export function hover(project: Project, offset: number, survey?: Survey): (Span & { markdown: string }) | undefined {
  const { main: file, others, gpu } = project;
  const cursor = { file, offset };
  const word = isIr(file) ? undefined : nameAt(cursor);
  if (!word) return undefined;
  const line = lineAt(file, offset);
  const key = lineKey({ file: file.name, line });
  const definitions = word.defines ? [word.defines] : findDefinitions([file, ...others], cursor);
  const declarations = [...new Set(definitions.map(declarationOf))];
  const values = survey?.values.get(key);
  const parts = [
    ...(values ? valuesOf(word.name, word.defines !== undefined, values) : []),
    ...(declarations.length > 0 ? [block(declarations.slice(0, MOST_DECLARATIONS))] : []),
    ...(declarations.length > MOST_DECLARATIONS ? [`It has ${definitions.length} definitions in all.`] : []),
  ];
  const isSymbol = parts.length > 0 && definitions[0]?.kind !== 'macro';
  if (parts.length === 0) {
    const mnemonic = mnemonicOf(codeOf(file).slice(lineSpan(file, line).from, word.to));
    parts.push(...operandsOf(survey?.gpu ?? gpu, mnemonic));
  }
  const code = survey?.code.get(key);
  if (survey && code && !isSymbol) parts.push(...encodingOf(code, survey));
  return parts.length > 0 ? { from: word.from, to: word.to, markdown: parts.join('\n\n') } : undefined;
}
