/**
 * Runs a kernel of LLVM IR in JavaScript. All the work-items of a group go in step, and those at the earliest block go
 * first. So barriers have nothing to do, and in structured code that is written in order, lanes meet where they should.
 */
import { sizeOf, storeSizeOf } from '../../../../src/llvm-ir/layout.js';
import { Flag } from '../../../../src/llvm-ir/module.js';
import { AddressSpace } from '../../../../src/llvm-ir/types.js';
import { filled, fromBits, Memory, offsetIn, read, toBits, write } from './memory.js';
import { INSTRUCTIONS, INTRINSICS, POISON, UndefinedBehaviour } from './operations.js';

/** Shrinking may make a loop endless. */
const MOST_STEPS = 300_000;
const MOST_CALLS = 20;
const TYPE_SUFFIXES = /(\.(v\d+)?(i|f|bf|p)\d+)+$/;
const ATOMICS = { ...INSTRUCTIONS, ...INTRINSICS, xchg: (_, __, y) => y, min: INTRINSICS.smin, max: INTRINSICS.smax };

const elementOf = (type) => (type.kind === 'vector' ? type.element : type);

function defined(value) {
  if (value === POISON) throw new UndefinedBehaviour('poison has an effect');
  return value;
}

class Evaluation {
  memory = new Memory();
  /** The instructions with a flag that does not hold. */
  broken = new Set();
  constants = new Map();
  functions = new Map();
  steps = 0;
  calls = 0;

  constructor(module, waveSize) {
    Object.assign(this, { module, waveSize });
  }

  startGroup(group) {
    this.group = group;
    for (const global of this.module.globals.values()) {
      if (this.constants.has(global) && global.type.space !== AddressSpace.Local) continue;
      const size = global.kind === 'variable' ? sizeOf(global.valueType) : 0;
      const address = this.memory.add(size);
      this.constants.set(global, address);
      this.functions.set(address, global);
      if (size > 0) write(global.valueType, this.constant(global.initializer), this.memory.at(address, size));
    }
  }

  constant(value) {
    if (value.kind === 'scalar') return value.bits;
    if (this.constants.has(value)) return this.constants.get(value);
    if (value.kind === 'aggregate') return value.elements.map((each) => this.constant(each));
    return value.kind === 'data'
      ? read(value.type, value.bytes)
      : filled(value.type, value.kind === 'zero' ? 0n : POISON);
  }

  /** `args` and the result have a list for each value, with an entry for each lane. */
  call(func, args, lanes) {
    if (++this.calls > MOST_CALLS) throw new UndefinedBehaviour('calls do not end');
    const { blocks } = func.body();
    const values = new Map(func.arguments.map((each, i) => [each, args[i]]));
    const valuesOf = (value) => {
      if (!values.has(value))
        values.set(value, value.kind === 'instruction' ? [] : new Array(lanes.at(-1) + 1).fill(this.constant(value)));
      return values.get(value);
    };
    const [places, results] = [new Map(lanes.map((lane) => [lane, 0])), []];
    while (places.size > 0) {
      const block = blocks[Math.min(...places.values())];
      const active = lanes.filter((lane) => places.get(lane) === block.index);
      for (const instruction of block.instructions.slice(0, -1)) {
        if (++this.steps > MOST_STEPS) throw new UndefinedBehaviour('a loop does not end');
        if (instruction.opcode === 'phi') continue;
        const compute = this.prepare(instruction, instruction.operands.map(valuesOf), active);
        const own = valuesOf(instruction);
        for (const lane of active) own[lane] = compute(lane);
      }
      const { opcode, operands, blocks: targets } = block.instructions.at(-1);
      if (opcode === 'unreachable' || ++this.steps > MOST_STEPS)
        throw new UndefinedBehaviour('the code does not return');
      for (const lane of active) {
        const [subject, ...keys] = operands.map((each) => valuesOf(each)[lane]);
        if (opcode === 'ret') {
          results[lane] = subject;
          places.delete(lane);
          continue;
        }
        const choice =
          operands.length === 0
            ? 0
            : opcode === 'br'
              ? 1 - Number(defined(subject))
              : 1 + keys.indexOf(defined(subject));
        const phis = targets[choice].instructions.filter((each) => each.opcode === 'phi');
        const incoming = phis.map((phi) => valuesOf(phi.operands[phi.blocks.indexOf(block)])[lane]);
        for (const [i, phi] of phis.entries()) valuesOf(phi)[lane] = incoming[i];
        places.set(lane, targets[choice].index);
      }
    }
    this.calls--;
    return results;
  }

  contextOf(instruction, type) {
    const { flags, variant } = instruction;
    const require = (flag, holds) => !holds && flags & flag && this.broken.add(instruction);
    return { type: elementOf(type), result: elementOf(instruction.type), flags, variant, require };
  }

  elementwise(operation, instruction, type, args) {
    const context = this.contextOf(instruction, type);
    const divides = /^[us](div|rem)$/.test(instruction.opcode);
    const apply = (each) =>
      (divides ? each.map(defined) : each).includes(POISON) ? POISON : operation(context, ...each);
    if (type.kind !== 'vector') return (lane) => apply(args.map((arg) => arg[lane]));
    return (lane) =>
      args[0][lane].map((_, i) => apply(args.map((arg) => (Array.isArray(arg[lane]) ? arg[lane][i] : arg[lane]))));
  }

  /** Gives a function from a lane to the result. */
  prepare(instruction, args, active) {
    const { opcode, operands, type, indices, alignment, variant } = instruction;
    const [x, y, z] = args;
    const bytesAt = (address, of) => this.memory.at(address, storeSizeOf(of), alignment);
    switch (opcode) {
      case 'call':
        return this.prepareCall(instruction, args, active);
      case 'select': {
        const choose = (test, a, b, of) => (test === POISON ? filled(of, POISON) : test ? a : b);
        if (operands[0].type.kind !== 'vector') return (lane) => choose(x[lane], y[lane], z[lane], type);
        return (lane) => x[lane].map((test, i) => choose(test, y[lane][i], z[lane][i], type.element));
      }
      // What it makes of poison is not known, so that must not be compared either.
      case 'freeze':
        return (lane) => x[lane];
      case 'bitcast':
        return (lane) => fromBits(type, toBits(operands[0].type, x[lane]));
      case 'extractelement':
        return (lane) => x[lane][y[lane]];
      case 'insertelement':
        return (lane) => (z[lane] < type.count ? x[lane].with(Number(z[lane]), y[lane]) : filled(type, POISON));
      case 'shufflevector':
        return (lane) => indices.map((at) => [...x[lane], ...y[lane]][at]);
      case 'extractvalue':
        return (lane) => x[lane][indices[0]];
      case 'insertvalue':
        return (lane) => x[lane].with(indices[0], y[lane]);
      case 'getelementptr':
        return (lane) =>
          this.elementAddress(
            instruction,
            args.map((arg) => arg[lane]),
          );
      case 'alloca':
        return () => this.memory.add(sizeOf(instruction.elementType));
      case 'load':
        return (lane) => read(type, bytesAt(x[lane], type));
      case 'store':
        return (lane) => write(operands[0].type, x[lane], bytesAt(y[lane], operands[0].type));
      case 'fence':
        return () => POISON;
      case 'atomicrmw':
      case 'cmpxchg':
        return (lane) => {
          const [of, data] = [operands[1].type, defined(y[lane])];
          const bytes = bytesAt(x[lane], of);
          const old = defined(read(of, bytes));
          write(
            of,
            z ? (old === data ? z[lane] : old) : ATOMICS[variant](this.contextOf(instruction, of), old, data),
            bytes,
          );
          return z ? [old, BigInt(old === data)] : old;
        };
      default:
        return this.elementwise(INSTRUCTIONS[opcode], instruction, operands[0].type, args);
    }
  }

  elementAddress(instruction, [base, ...indices]) {
    if (base === POISON || indices.includes(POISON)) return POISON;
    const { require } = this.contextOf(instruction, instruction.type);
    let [address, type] = [base, { element: instruction.elementType }];
    for (const [i, bits] of indices.entries()) {
      const index = Number(BigInt.asIntN(instruction.operands[i + 1].type.bits, bits));
      address += BigInt(offsetIn(type, index));
      type = type.fields?.[index] ?? type.element;
      require(Flag.NoUnsignedWrap, index >= 0);
      require(Flag.InBounds | Flag.NoUnsignedWrap, this.memory.find(base, 0) && this.memory.find(address, 0));
    }
    return address;
  }

  prepareCall(instruction, [targets, ...args], active) {
    const [callee, ...operands] = instruction.operands;
    if (!callee.name?.startsWith('llvm.')) {
      const results = new Map();
      for (const target of new Set(active.map((lane) => targets[lane]))) {
        const func = this.functions.get(target);
        if (!func?.isDefined) throw new UndefinedBehaviour('a call has no callee');
        results.set(
          target,
          this.call(
            func,
            args,
            active.filter((lane) => targets[lane] === target),
          ),
        );
      }
      return (lane) => results.get(targets[lane])[lane];
    }
    const name = callee.name.slice('llvm.'.length).replace(TYPE_SUFFIXES, '');
    if (name.startsWith('amdgcn.')) return this.acrossLanes(name.slice('amdgcn.'.length), args, active);
    if (name.startsWith('mem'))
      return (lane) =>
        this.copy(
          name,
          args.map((arg) => defined(arg[lane])),
        );
    const on = (operation) => this.elementwise(operation, instruction, operands[0].type, args);
    if (!name.endsWith('.with.overflow')) return on(INTRINSICS[name]);
    const wrapped = on((c, x, y) => INSTRUCTIONS[name.slice(1, 4)]({ ...c, result: c.type }, x, y));
    const overflows = on(INTRINSICS[`${name.slice(0, 4)}.overflows`]);
    return (lane) => [wrapped(lane), overflows(lane)];
  }

  copy(name, [to, from, count]) {
    const bytes = this.memory.at(to, Number(count));
    if (name === 'memset') bytes.fill(Number(from));
    else bytes.set(this.memory.at(from, Number(count)));
  }

  acrossLanes(name, [x, y, z], active) {
    const { waveSize } = this;
    const firstOf = (lane) => lane - (lane % waveSize);
    const peersOf = (lane) => active.filter((other) => firstOf(other) === firstOf(lane));
    const fetch = (values, lane, other) => {
      const from = firstOf(lane) + (Number(defined(other)) % waveSize);
      return active.includes(from) ? values[from] : POISON;
    };
    return {
      'workitem.id.x': (lane) => BigInt(lane),
      'workgroup.id.x': () => BigInt(this.group),
      's.barrier': () => POISON,
      ballot: (lane) =>
        peersOf(lane).reduce((mask, other) => mask | (defined(x[other]) << BigInt(other % waveSize)), 0n),
      readfirstlane: (lane) => x[peersOf(lane)[0]],
      readlane: (lane) => fetch(x, lane, y[lane]),
      writelane: (lane) => (BigInt(lane % waveSize) === y[lane] ? x[lane] : z[lane]),
      'ds.bpermute': (lane) => fetch(y, lane, defined(x[lane]) >> 2n),
      'mbcnt.lo': (lane) => {
        const below = BigInt.asUintN(lane % waveSize, defined(x[lane]));
        return BigInt.asUintN(32, INTRINSICS.ctpop({ type: { bits: 32 } }, below) + defined(y[lane]));
      },
    }[name];
  }
}

/** Gives the bytes of the first buffer afterwards, and the instructions whose flags do not hold. */
export function evaluate(module, { groups, groupSize, args }, waveSize) {
  const evaluation = new Evaluation(module, waveSize);
  const { memory, broken } = evaluation;
  const kernel = module.globals.get('k');
  const lanes = Array.from({ length: groupSize }, (_, lane) => lane);
  const values = kernel.arguments.map(({ type }, i) =>
    type.kind === 'pointer' ? memory.add(args[i]) : read(type, args[i]),
  );
  for (let group = 0; group < groups; group++) {
    evaluation.startGroup(group);
    evaluation.call(
      kernel,
      values.map((value) => lanes.map(() => value)),
      lanes,
    );
  }
  const output = memory.at(values[0], args[0].length);
  if (output.some((byte) => byte < 0)) throw new UndefinedBehaviour('poison is stored in the output');
  return { output: Uint8Array.from(output), broken };
}
