/** Sets of operand kinds, as the instruction tables write them and as messages describe them. */
import type { Operand, Register } from '../../isa/instruction.js';
import { Place, type RegisterFile } from '../../isa/registers.js';
import type { OperandSpec } from '../../isa/signature.js';
import type { Location } from './location.js';

const LETTERS: Record<string, Place> = {
  v: Place.Vgpr,
  a: Place.Agpr,
  s: Place.Scalar,
  r: Place.ScalarRegister,
  c: Place.Constant,
  i: Place.Inline,
  l: Place.Literal,
  n: Place.Null,
  d: Place.LdsDirect,
};

/** The places that a row names, as in `sc:i32`, or else `usual`. */
export const placesOf = ({ places }: OperandSpec, usual: Place): Place =>
  places === undefined ? usual : [...places].reduce((all, letter) => all | LETTERS[letter], Place.None);

/** "a VGPR or an inline constant" */
export function describePlaces(places: Place, size: number, location: Location): string {
  const registers = (one: string, name: string): string =>
    size === 1 ? `${one} ${name}` : `a range of ${size} ${name}s`;
  const choices = [
    places & Place.Vgpr && (location.halfBit ? 'half a VGPR (as in v0.l)' : registers('a', 'VGPR')),
    places & Place.Agpr && registers('an', 'AGPR'),
    places & Place.Sgpr ? registers('an', 'SGPR') : places & Place.M0 && 'm0',
    places === Place.Null && 'null',
    places & Place.Literal ? 'a constant' : places & Place.Inline && 'an inline constant',
  ].filter(Boolean);
  return choices.length > 1 ? `${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}` : String(choices[0]);
}

export const misalignment = (registers: RegisterFile, code: number, size: number): string =>
  `this range must start at a multiple of ${registers.alignment(code, size)}`;

export const absentRegister = ({ file, index }: Register): string =>
  `this GPU has no register ${index} in the file ${file}`;

/** The code of a range of whole registers that has no modifier. Undefined for any other operand. */
export function plainCode(registers: RegisterFile, operand: Operand): number | undefined {
  if (operand.kind !== 'register' || operand.neg || operand.abs || operand.sext || operand.half) return undefined;
  return registers.encode(operand);
}
