/** What AMD's intrinsics share: most are one instruction, whose operands and modifiers are their arguments. */
import type { Op as IsaOp, ModifierName, Modifiers } from '../../../../isa/instruction.js';
import type { Definition } from '../../../../isa/instruction-set.js';
import { type Builder, MissingOperation } from '../../../ir/builder.js';
import { Effect, type Machine, type Node, Op } from '../../../ir/node.js';
import { isIn, part } from '../../../machine/code.js';
import type { Translation } from '../../translation.js';
import { joined, split, type Values } from '../../values.js';
import { type Call, type Intrinsic, immediate } from '../intrinsic.js';

/** Each lane's result depends on other lanes. */
export const CROSS_LANE = { effect: Effect.Convergent, uniformity: 'divergent' } as const;
/** It keeps its place among the effects, but writes no memory. */
export const IN_ORDER = { effect: Effect.Writes, leavesMemory: true } as const;

export const argument = ({ b, types, args }: Call, at: number): Node => joined(b, types[at], args[at]);

export const resultOf = ({ b, type }: Call, node: Node): Values => (type.kind === 'void' ? [] : split(b, type, node));

/** A constant argument that goes into a field. */
export function field(call: Call, at: number, most: number): number {
  const value = immediate(call, at);
  if (value <= most) return value;
  throw call.t.error(`argument ${at + 1} of @llvm.${call.name} must be from 0 to ${most}`);
}

/** The row of the first of these operations that the GPU has. */
export function rowOf({ isa }: Builder, ...ops: IsaOp[]): Definition {
  for (const op of ops) {
    const definition = isa.findOp(op);
    if (definition) return definition;
  }
  throw new MissingOperation(ops[0]);
}

/** Leaves out those that are zero. An instruction without modifiers may have a shorter encoding. */
export function withoutZeros(modifiers: Modifiers): Modifiers | undefined {
  const set = (Object.keys(modifiers) as ModifierName[]).filter((name) => modifiers[name]);
  return set.length === 0 ? undefined : Object.fromEntries(set.map((name) => [name, modifiers[name]]));
}

/** The instruction whose sources are the arguments at these positions. */
export const apply = (call: Call, machine: Machine, positions: readonly number[]): Values =>
  resultOf(call, call.b.machine(machine, ...positions.map((at) => argument(call, at))));

/** An intrinsic whose first arguments are the sources of an instruction. A constant that follows is this modifier. */
export const direct = (signature: string, op: IsaOp, modifier?: ModifierName, most = 1): Intrinsic => [
  signature,
  (call) => {
    const { sources } = rowOf(call.b, op);
    const modifiers = modifier && withoutZeros({ [modifier]: field(call, sources.length, most) });
    return apply(call, { op, modifiers }, [...sources.keys()]);
  },
];

/** A value that must reach its instruction in registers, even if it turns out to be a constant. */
export const inRegisters = (b: Builder, value: Node): Node => b.node(Op.Opaque, value.size, [value]);

/** What the first active lane has, in SGPRs. That takes no instruction if it is there already. */
export const firstLane = (t: Translation, value: Node): Node =>
  t.custom(value.size, [value], {
    effect: Effect.Convergent,
    uniformity: 'uniform',
    select(s, node) {
      const result = s.result(node);
      for (const [i, word] of s.words(node.args[0]).entries()) {
        if (isIn('v', word) || isIn('a', word)) s.emit('v_readfirstlane_b32', [part(result, i)], [word]);
        else s.copy(part(result, i), word);
      }
    },
  });

/** An argument that the program promises to be the same in all active lanes. */
export function uniformArgument(call: Call, at: number): Node {
  const value = argument(call, at);
  return value.isConstant ? value : firstLane(call.t, value);
}

/** Where the flags before gfx12 are in the argument that gives a cache policy. */
const POLICY_BITS: Modifiers = { glc: 1, sc0: 1, slc: 2, nt: 2, dlc: 4, scc: 16, sc1: 16 };

/** The bits that the instruction has no field for are ignored. */
export function policyOf({ isa }: Builder, { encoding, traits }: Definition, bits: number): Modifiers {
  // The lowest makes an atomic return a value, which its use decides.
  const own = traits.has('atomic') ? bits & ~1 : bits;
  const format = isa.formats.get(encoding);
  const hint = format.optional('th');
  const nv = format.optional('nv') ? (own >> 5) & 1 : 0;
  if (hint) return withoutZeros({ th: own & hint.max, scope: (own >> 3) & 3, nv }) ?? {};
  const flags = Object.entries(POLICY_BITS).filter(
    ([name, bit]) => own & bit && format.optional(name) && traits.get('drops') !== name,
  );
  return Object.fromEntries(flags.map(([name]) => [name, 1]));
}

/** The load that puts so many bytes of each lane in LDS, such as `global_load_b32`. */
export function ldsLoad(call: Call, unit: 'buffer' | 'global', at: number): Definition {
  const { b, t, name } = call;
  const bytes = immediate(call, at);
  if (![1, 2, 4, 12, 16].includes(bytes)) throw t.error(`@llvm.${name} can load 1, 2, 4, 12 or 16 bytes`);
  if (!b.isa.has(bytes > 4 ? 'cdna4' : 'loads-to-lds')) throw new MissingOperation(name);
  t.body.loadsToLds = true;
  return rowOf(b, `${unit}_load_${bytes < 4 ? 'u' : 'b'}${8 * bytes}`);
}
