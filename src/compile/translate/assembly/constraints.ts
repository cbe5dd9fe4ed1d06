/** The constraints of inline assembly: where each operand must be, and which registers the text destroys. */
import { CONSTANT_TYPES } from '../../../codec/constants.js';
import { readable } from '../../../core/text/text.js';
import { type Register, type RegisterFileName, register } from '../../../isa/instruction.js';
import type { InstructionSet } from '../../../isa/instruction-set.js';
import { resourcesOf } from '../../../target/resources.js';
import { NAMEABLE } from '../../allocate/limits.js';
import type { File } from '../../ir/node.js';
import { isInline } from '../../select/emit/legalize.js';
import type { Translation } from '../translation.js';

export interface Constraint {
  /** As it is written. */
  readonly text: string;
  /** Any registers of a file, or certain ones. Undefined if the operand can only be a constant. */
  place: File | Register | undefined;
  /** The output whose registers an input shares. */
  tiedTo: number | undefined;
  /** The kinds of constant that it may be. */
  readonly immediates: string[];
}

export interface Constraints {
  readonly outputs: Constraint[];
  readonly inputs: Constraint[];
  readonly clobbers: Register[];
  clobbersMemory: boolean;
}

const FILES: Readonly<Record<string, File>> = { v: 'v', VA: 'v', s: 's', r: 's', a: 'a' };

const isSmall = (value: bigint): boolean => value >= -16n && value <= 64n;
const isSigned = (value: bigint, bits: number): boolean => BigInt.asIntN(bits, value) === value;

function isInlineConstant(value: bigint, bits: number, isa: InstructionSet): boolean {
  const type = CONSTANT_TYPES[bits <= 16 ? 'f16' : bits <= 32 ? 'f32' : 'f64'];
  const [low, high] = [value, value >> 32n].map((word) => Number(BigInt.asIntN(32, word)));
  return isInline({ kind: 'constant', value: low, high }, { type }, isa);
}

/** Each is given the value as signed, and its width. */
const IMMEDIATES: Readonly<Record<string, (value: bigint, bits: number, isa: InstructionSet) => boolean>> = {
  i: () => true,
  n: () => true,
  DB: () => true,
  I: isSmall,
  J: (value) => isSigned(value, 16),
  A: isInlineConstant,
  B: (value) => isSigned(value, 32),
  C: (value, bits) => isSmall(value) || BigInt.asUintN(bits, value) < 2n ** 32n,
  DA: (value, _, isa) => [value, value >> 32n].every((word) => isInlineConstant(BigInt.asIntN(32, word), 32, isa)),
};

export const allowsConstant = ({ immediates }: Constraint, value: bigint, bits: number, isa: InstructionSet): boolean =>
  immediates.some((code) => IMMEDIATES[code](value, bits, isa));

const NUMBERED = String.raw`([vsa])(?:gpr)?(?:(\d+)|\[(\d+)(?::(\d+))?\])`;
const SPECIAL = '(vcc|exec|flat_scratch|m0)(?:_(lo|hi))?';
const REGISTER = new RegExp(`^(?:${NUMBERED}|${SPECIAL})$`, 'i');

/** Undefined for what is no register of this GPU. */
function registerNamed({ isa }: Translation, name: string): Register | undefined {
  const [found, file, only, first = only, last = first, special, half] = REGISTER.exec(name.toLowerCase()) ?? [];
  if (!found) return undefined;
  if (special) return register(special as RegisterFileName, Number(half === 'hi'), half || special === 'm0' ? 1 : 2);
  const count =
    file === 's' ? resourcesOf(isa.processor).addressableSgprs : file === 'v' || isa.has('cdna1') ? NAMEABLE : 0;
  const size = Number(last) - Number(first) + 1;
  return size > 0 && Number(last) < count ? register(file as File, Number(first), size) : undefined;
}

const MENTION = new RegExp(String.raw`(?<![\w.$])(?:${NUMBERED}|vcc(?:_lo|_hi)?)(?![\w$])`, 'g');

/** The registers that a text names itself. Programs often forget to list them as destroyed. */
export const mentionedRegisters = (t: Translation, text: string): Register[] =>
  [...new Set(text.replace(/(;|\/\/).*/g, '').match(MENTION))].flatMap((name) => registerNamed(t, name) ?? []);

function parseConstraint(t: Translation, text: string): Constraint {
  const constraint: Constraint = { text, place: undefined, tiedTo: undefined, immediates: [] };
  const refuse = (why: string) => t.error(`the constraint '${readable(text)}' of inline assembly ${why}`);
  if (text.includes('*')) throw refuse('is for an operand in memory, which is not supported');
  for (const code of text.match(/\{[^}]*\}|\^..|\d+|[^=&%|]/g) ?? []) {
    const letters = code.replace('^', '');
    if (code[0] === '{') {
      constraint.place ??= registerNamed(t, code.slice(1, -1));
      if (!constraint.place) throw refuse(`names no register that an operand can be in on ${t.target.processor.name}`);
    } else if (/^\d/.test(code)) constraint.tiedTo ??= Number(code);
    else if (Object.hasOwn(IMMEDIATES, letters)) constraint.immediates.push(letters);
    else if (Object.hasOwn(FILES, letters)) constraint.place ??= FILES[letters];
  }
  if (constraint.place === 'a' && !t.isa.has('cdna1'))
    throw refuse(`needs AGPRs, which ${t.target.processor.name} lacks`);
  const isMet =
    constraint.place || (text[0] !== '=' && (constraint.tiedTo !== undefined || constraint.immediates.length > 0));
  if (!isMet) throw refuse('is not supported');
  return constraint;
}

export function parseConstraints(t: Translation, list: string): Constraints {
  const found: Constraints = { outputs: [], inputs: [], clobbers: [], clobbersMemory: false };
  for (const text of list.split(',').filter(Boolean)) {
    if (text === '~{memory}') found.clobbersMemory = true;
    // SCC never holds a value across inline assembly, and other names are those of other processors.
    else if (text[0] === '~') found.clobbers.push(...[registerNamed(t, text.slice(2, -1)) ?? []].flat());
    else found[text[0] === '=' ? 'outputs' : 'inputs'].push(parseConstraint(t, text));
  }
  return found;
}
