/** The mnemonics, directives and operand words of a GPU, and which of them fit at the cursor. */
import { formsOf } from '../../codec/catalog.js';
import { countersOf } from '../../codec/forms/scalar.js';
import type { Machine } from '../../codec/machine.js';
import { type Definition, ENCODINGS } from '../../isa/instruction-set.js';
import { ABSENT } from '../../isa/registers.js';
import { HARDWARE_REGISTERS, MESSAGE_OPERATIONS, MESSAGES } from '../../isa/symbols.js';
import { hiddenArgumentNames } from '../../object/abi/hidden-arguments.js';
import { REGISTER_INPUTS } from '../../object/abi/inputs.js';
import { DIRECTIVE_PREFIX, descriptorDirectives } from '../../object/headers/kernel-descriptor.js';
import { printedSyntax } from '../../syntax/form-syntax.js';
import { splitSuffix } from '../../syntax/mnemonics.js';
import { makeTarget } from '../../target/target.js';
import { isIr, type Project } from '../project.js';
import { definitionsIn } from '../text/definitions.js';
import { codeOf, lineAt, lineSpan } from '../text/text.js';
import { type Completion, macroCompletions, mnemonicPrefix, symbolCompletions, typedWord } from './complete.js';
import { covers } from './navigate.js';
import { directives, machineOf } from './vocabulary.js';

function signature({ results, sources, encoding }: Definition): string {
  const [written, read] = [results, sources].map((specs) => specs.map(({ type }) => type).join(', '));
  return `${written}${written && read && ' ← '}${read}${(written || read) && ' · '}${encoding}`;
}

const all = (labels: Iterable<string>, kind: Completion['kind'], detail: string): Completion[] =>
  Array.from(new Set(labels), (label) => ({ label, kind, detail }));

/** The words at the start of a line. With no GPU, those are the directives that all have. */
export function gpuCompletions(gpu: string): Completion[] {
  const common = all(directives(), 'directive', 'directive');
  const machine = machineOf(gpu);
  if (!machine) return common;
  const names = new Set(ENCODINGS.flatMap((encoding) => machine.names(encoding)));
  const instructions = [...names].flatMap((name) => machine.find(name) ?? []);
  const fields = descriptorDirectives(makeTarget({ mcpu: gpu })).filter(({ refusal }) => refusal === undefined);
  return [
    ...instructions.map((each): Completion => ({ label: each.name, kind: 'instruction', detail: signature(each) })),
    ...fields.flatMap(({ name, required, initial = 0 }) =>
      all([DIRECTIVE_PREFIX + name], 'directive', required ? 'required' : `default ${initial}`),
    ),
    ...common,
  ];
}

/** The modifiers of the encoding that the mnemonic's suffix asks for, or of any encoding. */
export function modifiersOf(machine: Machine, mnemonic: string): string[] {
  const [name, suffix] = splitSuffix(mnemonic);
  const definition = machine.find(name);
  const forms = definition ? formsOf(machine, definition).filter((form) => !suffix || form.suffix === suffix) : [];
  const words = new Set(forms.flatMap((form) => printedSyntax(form, machine).keywords.map(({ text }) => text)));
  return [...words].filter((word) => !(word.startsWith('no') && words.has(word.slice(2))));
}

function operandWords(machine: Machine, mnemonic: string): Completion[] {
  const definition = machine.find(splitSuffix(mnemonic)[0]);
  const specs = definition ? [...definition.results, ...definition.sources] : [];
  const namesIn = (...tables: string[]) => tables.flatMap((table) => machine.symbols(table).map(({ name }) => name));
  const words = specs.flatMap(({ type }) => {
    if (type === 'waitcnt' || type === 'depctr')
      return all(
        countersOf(machine, type).map(({ name }) => name),
        'modifier',
        'counter',
      );
    if (type === 'hwreg') return all([type, ...namesIn(HARDWARE_REGISTERS)], 'modifier', 'hardware register');
    return type === 'sendmsg' ? all([type, ...namesIn(MESSAGES, MESSAGE_OPERATIONS)], 'modifier', 'message') : [];
  });
  // Branches, waits and messages take no register.
  if (definition?.encoding === 'SOPP') return words;
  const { named } = machine.registers;
  const special = named.names.filter((_, i) => named.values[i] !== ABSENT);
  return [
    ...words,
    ...all(modifiersOf(machine, mnemonic), 'modifier', 'modifier'),
    ...all([...special, 'vcc_wave', 'exec_wave'], 'register', 'special register'),
  ];
}

const KERNEL_NAMES = [
  ...all(REGISTER_INPUTS, 'register', 'an input of the kernel'),
  ...all(['first_free_sgpr', 'first_free_vgpr'], 'symbol', "the first register after the kernel's inputs"),
];

const MNEMONIC = /^(?:.*::|(?:\s*[\w.$]+:)*)\s*([\w.$]+)/;

/** The mnemonic, the macro or the directive that a line's text up to the cursor belongs to. */
export const mnemonicOf = (before: string): string => MNEMONIC.exec(before)?.[1] ?? '';

function operandCompletions(project: Project, offset: number, mnemonic: string): Completion[] {
  if (mnemonic === '.inputs') return all([...REGISTER_INPUTS, ...hiddenArgumentNames()], 'register', 'input');
  const machine = machineOf(project.gpu);
  const macros = mnemonic.startsWith('.') ? macroCompletions(project) : [];
  const takesRegisters = !mnemonic.startsWith('.') || macros.some(({ label }) => label === mnemonic);
  const isInKernel = definitionsIn(project.main).some(
    ({ kind, extent }) => kind === 'kernel' && covers(extent, offset),
  );
  const offers = [
    ...(machine && takesRegisters ? operandWords(machine, mnemonic) : []),
    ...(isInKernel ? KERNEL_NAMES : []),
    ...symbolCompletions(project, offset),
  ];
  return [...new Map(offers.map((offer) => [offer.label, offer])).values()];
}

/** What may replace the main file's text from `from` up to `offset`. */
export function completionsAt(project: Project, offset: number): { from: number; offers: Completion[] } {
  const { main } = project;
  const start = lineSpan(main, lineAt(main, offset)).from;
  const before = codeOf(main).slice(start, offset);
  const from = offset - typedWord(before).length;
  // Comments and strings have been blanked, so the text there differs from the code.
  const written = main.text.slice(start, offset).trimEnd();
  if (isIr(main) || written.at(-1) !== before[written.length - 1]) return { from, offers: [] };
  if (main.text[from - 1] === '\\') return { from, offers: symbolCompletions(project, offset) };
  if (mnemonicPrefix(before) === undefined)
    return { from, offers: operandCompletions(project, offset, mnemonicOf(before)) };
  return { from, offers: [...macroCompletions(project), ...gpuCompletions(project.gpu)] };
}
