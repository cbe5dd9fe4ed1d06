import type { Instruction } from '../instruction.js';
import type { InstructionSet } from '../instruction-set.js';
import { MESSAGES } from '../symbols.js';
import { expandNames, readRows } from '../table.js';

const WITHOUT_PAYLOAD = expandNames(
  'MSG_{DEALLOC_VGPRS,SAVEWAVE,HALT_WAVES,ORDERED_PS_DONE,EARLY_PRIM_DEALLOC,GET_DOORBELL,GET_DDID}',
);

/** M0 holds the payload of most messages. One that is not known is taken to have one. */
export function messageReadsM0({ uses: [message] }: Instruction, { processor, formats }: InstructionSet): boolean {
  if (message?.kind !== 'constant') return true;
  const id = message.value & formats.get('MESSAGE').field('id').max;
  return !readRows(MESSAGES, processor).some(({ code, name }) => code === id && WITHOUT_PAYLOAD.includes(name));
}
