/** The operands that are less than a whole register: which bits they are, and what a write does to the others. */
import { type Instruction, RESULT_HALF, type Register, Selection, UnusedBits } from '../instruction.js';
import type { Definition, InstructionSet } from '../instruction-set.js';
import { type RoleSpec, unitOf } from '../roles.js';
import { isHalf } from '../signature.js';
import { expandNames } from '../table.js';

export const ALL_BITS = 0xffffffff;
export const LOW_HALF = 0x0000ffff;
const HIGH_HALF = 0xffff0000;

const SELECTED_BITS = [0xff, 0xff00, 0xff0000, 0xff000000, LOW_HALF, HIGH_HALF, ALL_BITS];

const VECTOR_MEMORY = '{buffer,flat,global,scratch}';
const withBits = (bits: number, ...patterns: string[]) =>
  patterns.flatMap(expandNames).map((op) => [op, bits] as const);

/** The loads and stores whose data is part of a register. */
let memoryData: ReadonlyMap<string, number> | undefined;

function memoryDataBits({ op }: Definition): number {
  memoryData ??= new Map([
    ...withBits(
      LOW_HALF,
      `${VECTOR_MEMORY}_{load_d16_u8,load_d16_i8,load_d16_b16,store_b8,store_b16}`,
      '{,t}buffer_{load,store}_d16_format_x',
      'ds_{load_u8_d16,load_i8_d16,load_u16_d16,store_b8,store_b16}',
    ),
    ...withBits(
      HIGH_HALF,
      `${VECTOR_MEMORY}_{load_d16_hi_u8,load_d16_hi_i8,load_d16_hi_b16,store_d16_hi_b8,store_d16_hi_b16}`,
      'buffer_{load,store}_d16_hi_format_x',
      'ds_{load_u8,load_i8,load_u16,store_b8,store_b16}_d16_hi',
    ),
  ]);
  return memoryData.get(op) ?? ALL_BITS;
}

const halfBits = (isHigh: boolean | number): number => (isHigh ? HIGH_HALF : LOW_HALF);

/** The bits of the source at `index` that matter. */
export function sourceBits(
  { modifiers }: Instruction,
  definition: Definition,
  { role, type }: RoleSpec,
  operand: Register,
  index: number,
): number {
  if (role === 'data') return memoryDataBits(definition);
  if (role === 'mask' || unitOf(definition) !== 'valu') return ALL_BITS;
  const selection = index === 0 ? modifiers.src0_sel : modifiers.src1_sel;
  if (selection !== undefined) return SELECTED_BITS[selection];
  const isHigh = operand.half === 'high' || ((modifiers.op_sel ?? 0) >> index) & 1;
  if (definition.traits.has('mix')) return ((modifiers.op_sel_hi ?? 0) >> index) & 1 ? halfBits(isHigh) : ALL_BITS;
  return isHalf(type) ? halfBits(isHigh) : ALL_BITS;
}

/** Whether a 16-bit result of the vector ALU leaves the other half of its VGPR as it was. If not, that is cleared. */
export function keepsOtherHalf({ traits }: Definition, isa: InstructionSet): boolean {
  if (traits.has('clears-half')) return isa.has('true16');
  if (isa.has('results-keep-half')) return true;
  return isa.has('op-sel-keeps-half') && (traits.has('op_sel') || traits.has('mix') || traits.has('keeps-half'));
}

/** Whether the 16-bit result of a vector ALU instruction goes to the high half of its VGPR. */
export const writesHighHalf = ({ modifiers }: Instruction, { traits }: Definition, result: Register): boolean =>
  result.half === 'high' || traits.has('high-result') || (((modifiers.op_sel ?? 0) >> RESULT_HALF) & 1) === 1;

/** The bits of a result's last register that are written. The others keep their old value. */
export function resultBits(
  instruction: Instruction,
  definition: Definition,
  { type }: RoleSpec,
  result: Register,
  isa: InstructionSet,
): number {
  const { modifiers } = instruction;
  if (result.file !== 'v' && result.file !== 'a') return ALL_BITS;
  switch (unitOf(definition)) {
    case 'valu':
      if (modifiers.dst_sel !== undefined || modifiers.dst_unused !== undefined) {
        const preserves = (modifiers.dst_unused ?? UnusedBits.Preserve) === UnusedBits.Preserve;
        const selection = modifiers.dst_sel ?? Selection.Dword;
        if (selection !== Selection.Dword) return preserves ? SELECTED_BITS[selection] : ALL_BITS;
      }
      if (!(isHalf(type) || definition.traits.has('keeps-half')) || !keepsOtherHalf(definition, isa)) return ALL_BITS;
      return halfBits(writesHighHalf(instruction, definition, result));
    case 'wmma':
      // Only the first generation of WMMA has `op_sel`, and it keeps one 16-bit element in each register.
      return definition.traits.has('op_sel') ? halfBits((modifiers.op_sel ?? 0) & 4) : ALL_BITS;
    default:
      if (!isa.has('packed-d16')) return ALL_BITS;
      return type === 'd16x3' || (modifiers.d16 && hasOddComponents(modifiers.dmask ?? 1))
        ? LOW_HALF
        : memoryDataBits(definition);
  }
}

const hasOddComponents = (mask: number): boolean => ((mask ^ (mask >> 1) ^ (mask >> 2) ^ (mask >> 3)) & 1) === 1;

/** Whether DPP may leave an active lane's result unwritten: its row or bank is masked, or its source lane is invalid. */
export const masksLanes = ({
  modifiers: { dpp_ctrl, row_mask = 15, bank_mask = 15, bound_ctrl },
}: Instruction): boolean => dpp_ctrl !== undefined && (row_mask !== 15 || bank_mask !== 15 || !bound_ctrl);
