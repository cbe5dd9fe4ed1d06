/** `check --fix`: writes the waits and guards that the checker asks for into the text of a source. */
import { assemble } from '../../asm/assemble.js';
import { AssembledCode } from '../../asm/guards/code.js';
import type { GuardPlan, Statement } from '../../asm/guards/statements.js';
import type { AssemblerOptions, SourceFile } from '../../asm/options.js';
import { diagnosticAt, StatementError } from '../../asm/parse/reporter.js';
import { Sink } from '../../core/bytes/sink.js';
import type { Diagnostic } from '../../core/diagnostics.js';
import { Char } from '../../core/text/chars.js';
import { byteString, utf8Text } from '../../core/text/text.js';
import type { Instruction } from '../../isa/instruction.js';
import type { GuardOptions } from '../../program/flow/guards.js';
import { formatGuards } from '../../syntax/printers.js';
import { AssembledSource, type Choices } from './checked-build.js';

export interface Fixed {
  readonly bytes: Uint8Array;
  /** One flag for each of `bytes`: 1 if it was inserted. */
  readonly isAdded: Uint8Array;
  /** How many instructions it has gained. */
  readonly added: number;
  /** Warnings of the places that were left, or an error that kept all from being changed. */
  readonly diagnostics: readonly Diagnostic[];
}

type Text = Pick<Fixed, 'bytes' | 'isAdded'>;

/** One mistake can hide the next, so the source is checked again after each round. */
const MOST_ROUNDS = 16;

const RULES = { wait: 'missing-wait', hazard: 'hazard' } as const;

function codeOf(file: SourceFile, options: AssemblerOptions, guards: GuardPlan) {
  const { output, statements } = assemble(file, { ...options, guards });
  if (!output || !statements) return undefined;
  const source = new AssembledSource(file, options, output);
  return { source, code: new AssembledCode(output, statements, source.wavefrontSize) };
}

function planFixes(
  source: AssembledSource,
  code: AssembledCode,
  choices: Choices,
): Map<number, readonly Instruction[]> {
  const reported = new Set<string>();
  const accepts: Choices['accepts'] = ({ rule }, at) => Boolean(reported.add(`${rule} ${at}`));
  source.check({ ...choices, rules: Object.values(RULES), accepts });
  const plan = new Map<number, readonly Instruction[]>();
  for (const routine of reported.size > 0 ? code.routines : []) {
    const options: GuardOptions = {
      policy: choices.strict ? 'strict' : 'likely',
      startsBusy: routine.blocks.some(({ returns }) => returns),
      meets: (address, need) => reported.has(`${RULES[need]} ${address}`),
    };
    const planned = plan.size;
    code.planGuards(routine, options, plan);
    if (plan.size > planned) continue;
    // What is left then is a load of a caller or a callee, whose count is not known here.
    const waitsAt = code.flow.addresses
      .slice(routine.start, routine.end)
      .find((address) => options.meets?.(address, 'wait'));
    if (waitsAt !== undefined) code.planGuards(routine, { ...options, waitsAt }, plan);
  }
  return plan;
}

/** What a statement comes from, unless it is a line of the main file. */
function originOf({ location: { source }, isGenerated }: Statement): string | undefined {
  if (isGenerated) return 'a directive';
  if (source.kind !== 'file') return `a ${source.kind}`;
  return source.parent && 'an include';
}

/** The lines go before the statement's own, or after a label on that line, and keep its indentation and line end. */
function insertLines({ bytes, isAdded }: Text, edits: readonly (readonly [Statement, readonly string[]])[]): Text {
  const out = new Sink(bytes.length + 64);
  const marks = new Sink(bytes.length + 64);
  const usualEnd = /\r\n|\r|\n/.exec(byteString(bytes))?.[0] ?? '\n';
  let copied = 0;
  for (const [{ location }, lines] of edits.toSorted(([a], [b]) => a.location.offset - b.location.offset)) {
    const { source, offset } = location;
    const lineStart = Math.max(source.start, source.bytes.lastIndexOf(Char.Newline, offset) + 1);
    const indent = utf8Text(bytes.subarray(lineStart, offset)).replace(/[^\t]/gu, ' ');
    out.copy(bytes, copied, offset);
    for (const line of lines) out.text(line + usualEnd + indent);
    marks.copy(isAdded, copied, offset);
    marks.fill(1, out.length - marks.length);
    copied = offset;
  }
  out.copy(bytes, copied, bytes.length);
  marks.copy(isAdded, copied, bytes.length);
  return { bytes: out.view(), isAdded: marks.view() };
}

/** A source that does not assemble comes back as it is. */
export function fixSource(original: SourceFile, options: AssemblerOptions, choices: Choices): Fixed {
  let text: Text = { bytes: original.bytes, isAdded: new Uint8Array(original.bytes.length) };
  let added = 0;
  let left: Diagnostic[] = [];
  try {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const file = { name: original.name, bytes: text.bytes };
      const assembled = codeOf(file, options, new Map());
      if (!assembled) break;
      const { source, code } = assembled;
      const { all } = code.statements;
      const plan = planFixes(source, code, choices);
      const isa = code.routines[0]?.machine;
      const said = new Set<string>();
      left = [];
      for (const [number, guards] of plan) {
        const origin = originOf(all[number]);
        if (!origin) continue;
        plan.delete(number);
        const lines = formatGuards(isa, guards).map((line) => `'${line}'`);
        const message = `this needs ${lines.join(' and ')} before it, but comes from ${origin}, so --fix leaves it`;
        const diagnostic = diagnosticAt('warning', message, all[number].location);
        const key = `${diagnostic.place?.file} ${diagnostic.place?.line} ${message}`;
        if (!said.has(key)) left.push(diagnostic);
        said.add(key);
      }
      if (plan.size === 0) break;
      const trial = codeOf(file, options, plan);
      if (!trial) throw new StatementError('with its waits and guards, the source does not assemble', all[0].location);
      code.compareWith(trial.code);
      const edits = [...plan].map(([number, guards]) => [all[number], formatGuards(isa, guards)] as const);
      text = insertLines(text, edits);
      for (const [, lines] of edits) added += lines.length;
    }
  } catch (error) {
    if (!(error instanceof StatementError)) throw error;
    return {
      ...text,
      added,
      diagnostics: [diagnosticAt('error', `--fix stops: ${error.message}`, error.location)],
    };
  }
  return { ...text, added, diagnostics: left };
}
