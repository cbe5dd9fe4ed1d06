/** Calls, returns and the addresses of globals. */
import { type Operand, type Register, register, type SymbolRef } from '../../isa/instruction.js';
import type { Global } from '../../llvm-ir/module.js';
import { RETURN_ADDRESS, STACK_POINTER } from '../abi/calling-convention.js';
import type { Callee, Home, Node } from '../ir/node.js';
import { Mark, part } from '../machine/code.js';
import { NEAR_SCRATCH, scratchAccess } from '../machine/scratch.js';
import { liftLdsBound } from './instructions.js';
import type { Selector } from './selector.js';

export function selectAddress(s: Selector, node: Node): void {
  const to = node.detail as Global;
  const symbol: SymbolRef = { kind: 'symbol', name: to.name };
  const here = s.compute('s_get_pc_i64');
  const { major, minor } = s.isa.processor;
  // gfx12 gives the 48 bits of the address without their sign.
  const hereHigh = major === 12 && minor === 0 ? s.compute('s_sext_i32_i16', part(here, 1)) : part(here, 1);
  const [low, high] = s.halvesOf(node);
  const reference = { to, throughGot: node.imm === 1, offset: node.extra };
  s.emit('s_add_co_u32', [low], [part(here, 0), symbol]).reference = { ...reference, half: 'low' };
  s.emit('s_add_co_ci_u32', [high], [hereHigh, symbol]).reference = { ...reference, half: 'high' };
}

/** Gives the registers that it filled. */
export function putInHomes(s: Selector, words: readonly Node[], homes: readonly Home[]): Register[] {
  for (const [i, { place, index }] of homes.entries()) {
    if (place !== 'stack') continue;
    const isNear = index < NEAR_SCRATCH;
    const address = isNear ? undefined : s.inFile('v', { kind: 'constant', value: index }, 1);
    const { op, uses, modifiers } = scratchAccess(s.func.frame, 'store_b32', [s.operand(words[i])], {
      address,
      stack: STACK_POINTER,
      offset: isNear ? index : 0,
    });
    s.emit(op, [], uses, modifiers);
  }
  return homes.flatMap(({ place, index }, i) => {
    if (place === 'stack') return [];
    s.copy(register(place, index), s.operand(words[i]));
    return register(place, index);
  });
}

export function selectCall(s: Selector, node: Node): void {
  const callee = node.detail as Callee;
  const [address, ...words] = node.args;
  const { frame } = s.func;
  frame.outgoingBytes = Math.max(frame.outgoingBytes, callee.stackBytes);
  const target = s.operandIn('s', address);
  const passed = putInHomes(s, words, callee.arguments);
  const results: Operand[] = callee.results.map(({ index }) => register('v', index));
  s.push(s.operation('s_swap_pc_i64'), [RETURN_ADDRESS, ...results], [target, ...passed]).marks |= Mark.Call;
  s.inScc = undefined;
  if (results.length > 0) s.define(node, s.gather('v', results));
  liftLdsBound(s);
}
