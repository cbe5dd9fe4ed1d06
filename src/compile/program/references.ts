/** Which globals each function and variable names. */

import { stronglyConnectedComponents } from '../../graph/components.js';
import { flowGraphOf } from '../../llvm-ir/flow-graph.js';
import {
  type Body,
  type CallDetails,
  Flag,
  type Func,
  type Global,
  type Instruction,
  type Value,
} from '../../llvm-ir/module.js';
import { sameLayout } from '../../llvm-ir/same-layout.js';

export interface References {
  /** With how often each is called. */
  readonly callees: ReadonlyMap<Func, number>;
  /** Those whose address it takes. */
  readonly addressed: ReadonlySet<Global>;
  readonly callsIndirectly: boolean;
  /** Those that may run more than once, or have a size that is not constant. */
  readonly dynamicAllocas: ReadonlySet<Instruction>;
  readonly hasMustTail: boolean;
  /** In instructions. */
  readonly size: number;
}

const REPLACEABLE = ['weak', 'linkonce', 'common', 'extern_weak'];
const NOT_EMITTED = ['weak_odr', 'linkonce_odr', 'available_externally'];

export const isDefined = (global: Global): boolean =>
  global.kind === 'function' ? global.isDefined : global.kind === 'alias' || global.initializer !== undefined;

/** Whether what the module says of it holds in the linked program. */
export const isKnown = (global: Global): boolean => isDefined(global) && !REPLACEABLE.includes(global.linkage);

/** Whether this object's copy is the one that the linker takes. */
export const isDefinitive = (global: Global): boolean => isKnown(global) && !NOT_EMITTED.includes(global.linkage);

/** The function that a call names, through any aliases and casts that leave its type alone. */
export function calleeOf({ operands, call }: Instruction): Func | undefined {
  const target = operands[0];
  let value = target;
  while (
    (value.kind === 'alias' && isKnown(value)) ||
    (value.kind === 'instruction' && value.id < 0 && value.opcode === 'bitcast')
  ) {
    value = value.kind === 'alias' ? value.aliasee : value.operands[0];
  }
  return value.kind === 'function' && (value === target || sameLayout(value.valueType, (call as CallDetails).type))
    ? value
    : undefined;
}

function collect(value: Value, addressed: Set<Global>): void {
  if (value.kind === 'function' || value.kind === 'variable' || value.kind === 'alias') addressed.add(value);
  else if (value.kind === 'aggregate') for (const element of value.elements) collect(element, addressed);
  else if (value.kind === 'instruction' && value.id < 0)
    for (const operand of value.operands) collect(operand, addressed);
}

/** By block, whether it is in a loop. */
function findRepeated(body: Body): boolean[] {
  const { successors } = flowGraphOf(body);
  const { componentOf } = stronglyConnectedComponents(successors);
  return body.blocks.map((_, i) => successors.of(i).some((next) => componentOf[next] === componentOf[i]));
}

export function findReferences(global: Global): References {
  const found = {
    callees: new Map<Func, number>(),
    addressed: new Set<Global>(),
    callsIndirectly: false,
    dynamicAllocas: new Set<Instruction>(),
    hasMustTail: false,
    size: 0,
  };
  if (global.kind !== 'function') {
    const value = global.kind === 'alias' ? global.aliasee : global.initializer;
    if (value) collect(value, found.addressed);
    return found;
  }
  const body = global.body();
  if (!body) return found;
  let repeated: boolean[] | undefined;
  for (const { instructions, index } of body.blocks) {
    found.size += instructions.length;
    for (let at = 0; at < instructions.length; at++) {
      const instruction = instructions[at];
      const { opcode, operands } = instruction;
      const callee = opcode === 'call' ? calleeOf(instruction) : undefined;
      if (callee) found.callees.set(callee, (found.callees.get(callee) ?? 0) + 1);
      else if (opcode === 'call') found.callsIndirectly ||= operands[0].kind !== 'assembly';
      else if (opcode === 'alloca') {
        if (index > 0) repeated ??= findRepeated(body);
        if (repeated?.[index] || (operands[0]?.kind ?? 'scalar') !== 'scalar') found.dynamicAllocas.add(instruction);
      }
      if (instruction.flags & Flag.MustTail) found.hasMustTail = true;
      for (let i = callee ? 1 : 0; i < operands.length; i++) {
        const operand = operands[i];
        if (operand.kind === 'instruction' ? operand.id < 0 : operand.kind !== 'scalar')
          collect(operand, found.addressed);
      }
    }
  }
  return found;
}
