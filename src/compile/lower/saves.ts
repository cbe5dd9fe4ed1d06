/** What a function that is no kernel does first and last: it saves and restores the registers that its caller keeps. */
import { constant, type Instruction, instruction, type Register, register } from '../../isa/instruction.js';
import { Code } from '../../isa/registers.js';
import { FRAME_POINTER, isCalleeSaved, STACK_POINTER } from '../abi/calling-convention.js';
import { FIRST_CODE } from '../allocate/assign.js';
import type { File } from '../ir/node.js';
import { type MachineFunction, stackUnit } from '../machine/code.js';
import { NEAR_SCRATCH, scratchAccess } from '../machine/scratch.js';
import type { Substitution } from './substitute.js';

export interface Saves {
  readonly prologue: Instruction[];
  readonly epilogue: Instruction[];
}

/** No argument, no result and no value of the caller is here at either end of a function. */
const RELAY = register('v', 32);

const range = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

/** The frame grows by what is saved in it. `carriers` are the VGPRs whose lanes hold spilled SGPRs. */
export function saveRegisters(
  func: MachineFunction,
  { isUsed, isWritten }: Substitution,
  carriers: readonly Register[],
): Saves {
  const { frame, isa, maskSize } = func;
  const written = (file: File, count: number): Register[] =>
    range(count)
      .filter((i) => isWritten[FIRST_CODE[file] + i] && isCalleeSaved(file, i))
      .map((i) => register(file, i));
  const sgprs = written('s', Code.Vcc).filter(({ index }) => index > FRAME_POINTER.index);
  const free = range(256).filter(
    (i) => !isUsed[Code.Vgpr + i] && i > RELAY.index && (!frame.movesStack || isCalleeSaved('v', i)),
  );
  const holders = free.slice(0, Math.ceil(sgprs.length / isa.wavefrontSize)).map((i) => register('v', i));
  const whole = [...carriers, ...holders];
  const active = [
    ...written('v', 256).filter(({ index }) => !whole.some((each) => each.index === index)),
    ...written('a', 256),
  ];
  for (const { index } of holders) isUsed[Code.Vgpr + index] = 1;

  const start = Math.ceil(frame.bytes / 4) * 4;
  frame.bytes = start + 4 * (whole.length + active.length);
  const shift = frame.bytes > NEAR_SCRATCH && frame.bytes > start ? start : 0;
  const access = (each: Register, slot: number, isLoad: boolean): Instruction[] => {
    const data = each.file === 'a' && !isa.has('cdna2') ? RELAY : each;
    const { op, uses, modifiers } = scratchAccess(frame, isLoad ? 'load_b32' : 'store_b32', isLoad ? [] : [data], {
      stack: STACK_POINTER,
      offset: start - shift + 4 * slot,
    });
    const made = instruction(op, isLoad ? [data] : [], uses, modifiers);
    if (data === each) return [made];
    isUsed[Code.Vgpr + RELAY.index] = 1;
    return isLoad
      ? [made, instruction('v_accvgpr_write_b32', [each], [data])]
      : [instruction('v_accvgpr_read_b32', [data], [each]), made];
  };
  const [exec, vcc] = (['exec', 'vcc'] as const).map((file) => register(file, 0, maskSize));
  const moveStack = (by: number) =>
    shift ? [instruction('s_add_co_i32', [STACK_POINTER], [STACK_POINTER, constant(by * stackUnit(func))])] : [];
  const transfer = (isLoad: boolean): Instruction[] => {
    const inAllLanes = [
      instruction(`s_or_saveexec_b${isa.wavefrontSize}`, [vcc], [constant(-1)]),
      ...whole.flatMap((each, i) => access(each, i, isLoad)),
      instruction(`s_mov_b${isa.wavefrontSize}`, [exec], [vcc]),
    ];
    const others = active.flatMap((each, i) => access(each, whole.length + i, isLoad));
    return [...moveStack(shift), ...(whole.length > 0 ? inAllLanes : []), ...others, ...moveStack(-shift)];
  };
  if (whole.length > 0) isUsed[Code.Vcc] = 1;
  const lanes = sgprs.map((sgpr, i) => ({
    sgpr,
    holder: holders[Math.floor(i / isa.wavefrontSize)],
    lane: constant(i % isa.wavefrontSize),
  }));
  return {
    prologue: [
      ...transfer(false),
      ...lanes.map(({ sgpr, holder, lane }) => instruction('v_writelane_b32', [holder], [sgpr, lane])),
    ],
    epilogue: [
      ...lanes.map(({ sgpr, holder, lane }) => instruction('v_readlane_b32', [sgpr], [holder, lane])),
      ...transfer(true),
    ],
  };
}
