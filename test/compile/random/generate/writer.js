// Writes the text of one function, and knows which values dominate the present place.
import { formatType } from '../../../../src/llvm-ir/types.js';
import { bitsOfFloat } from '../evaluate/floats.js';
import { elementOf, floatText, I1, like, splat } from './choices.js';

export class Value {
  isUsed = false;
  /** As far as its operands say. It only steers the choices, so it need not be right. */
  isUniform = true;
  /** It may hold a NaN that arithmetic made, whose sign and payload are not defined. */
  mayBeAnyNan = false;

  constructor(type, text) {
    Object.assign(this, { type, text, typeText: formatType(type) });
  }

  toString() {
    return `${this.typeText} ${this.text}`;
  }
}

/** A number in every element. */
export function constant(type, number) {
  const element = elementOf(type);
  const isFloat = element.kind === 'float';
  const text = isFloat ? floatText(element, bitsOfFloat(element, number)) : BigInt.asIntN(element.bits, BigInt(number));
  return new Value(type, splat(type, `${text}`));
}

export const holdsFloats = (type) =>
  type.kind === 'float' || (type.fields ?? [type.element]).some((each) => each && holdsFloats(each));

export class Writer {
  named = new Map();
  blocks = [];
  /** What may be used here. */
  pool = [];
  /** Only uniform values are chosen while this is set. */
  wantsUniform = false;
  /** How deep the present expression and statement are, and how often the present place may run. */
  depth = 0;
  nesting = 0;
  turns = 1;
  /** How many instructions a work-item may run. */
  cost = 0;
  /** The labels to which a statement may jump, as `break` and `continue` do. */
  exits = [];
  /** Whether it is defined which lanes are active here, and whether those are all of the group. */
  isStructured = true;
  hasAllLanes = false;
  remembered = new Map();
  labels = 0;

  constructor(program) {
    this.program = program;
    this.random = program.random;
    this.entry = this.label();
    this.enter(this.entry);
    const start = this.label();
    this.entry.end = `br label %${start.name}`;
    this.enter(start, []);
  }

  name(type) {
    const value = new Value(type, `%v${this.named.size}`);
    this.named.set(value.text, value);
    return value;
  }

  /** Adds an instruction with no result. Gives the values that it uses. */
  emit(text) {
    this.block.lines.push(text);
    this.cost += this.turns;
    const operands = (text.match(/%v\d+/g) ?? []).map((name) => this.named.get(name));
    for (const operand of operands) operand.isUsed = true;
    return operands;
  }

  /** A pointer does not join the pool by itself, since those in the pool must have room round them. */
  define(type, text) {
    const operands = this.emit(text);
    const value = this.name(type);
    this.block.lines.push(`${value.text} = ${this.block.lines.pop()}`);
    value.isUniform = operands.every(({ isUniform }) => isUniform);
    const computes = /^(f(add|sub|mul|div|rem|pext|ptrunc)|call)\b/.test(text) && !text.includes('@llvm.fabs');
    value.mayBeAnyNan = holdsFloats(type) && (computes || operands.some(({ mayBeAnyNan }) => mayBeAnyNan));
    if (type.kind !== 'pointer') this.pool.push(value);
    return value;
  }

  /** A number stands for a constant. The flags that turn out not to hold are taken off after a first evaluation. */
  binary(opcode, a, b) {
    const { type } = a.type ? a : b;
    const [x, y] = [a, b].map((each) => (each.type ? each : constant(type, each)));
    return this.define(type, `${opcode} ${this.flagsOf(opcode)}${x}, ${y.text}`);
  }

  cast(opcode, value, type) {
    return this.define(type, `${opcode} ${this.flagsOf(opcode)}${value} to ${formatType(type)}`);
  }

  /** Extends or truncates the elements. */
  resize(value, element, isSigned = this.random.chance(0.5)) {
    const { bits } = elementOf(value.type);
    if (bits === element.bits) return value;
    return this.cast(bits > element.bits ? 'trunc' : isSigned ? 'sext' : 'zext', value, like(value.type, element));
  }

  compare(predicate, a, b) {
    const opcode = elementOf(a.type).kind === 'float' ? 'fcmp' : 'icmp';
    const { text } = b.type ? b : constant(a.type, b);
    return this.define(like(a.type, I1), `${opcode} ${this.flagsOf(opcode)}${predicate} ${a}, ${text}`);
  }

  select(condition, a, b) {
    return this.define(a.type, `select ${condition}, ${a}, ${b}`);
  }

  /** `suffixes` are the types that its name spells. */
  intrinsic(name, type, suffixes, ...args) {
    const spell = (each) =>
      each.kind === 'vector'
        ? `v${each.count}${spell(each.element)}`
        : each.kind === 'pointer'
          ? `p${each.space}`
          : `${each.kind === 'integer' ? 'i' : each.name === 'bfloat' ? 'bf' : 'f'}${each.bits}`;
    const text = `call ${formatType(type)} @llvm.${[name, ...suffixes.map(spell)].join('.')}(${args.join(', ')})`;
    return type.kind === 'void' ? this.emit(text) : this.define(type, text);
  }

  /** Keeps values from being chosen as operands, as one that may be poison must be. */
  hide(...values) {
    this.pool = this.pool.filter((each) => !values.includes(each));
  }

  flagsOf(opcode) {
    return this.program.usesFlags ? this.random.flags(...(FLAGS[opcode] ?? [])) : '';
  }

  /** Makes something in the entry block, the first time that it is asked for. */
  once(key, make) {
    if (!this.remembered.has(key)) {
      const { block, pool, turns } = this;
      Object.assign(this, { block: this.entry, pool: [], turns: 1 });
      this.remembered.set(key, make());
      Object.assign(this, { block, pool, turns });
    }
    return this.remembered.get(key);
  }

  /** A block that is still to be written, with a phi of each type. */
  label(types = []) {
    const phis = types.map((type) =>
      Object.assign(this.name(type), {
        isUniform: this.random.chance(this.program.uniformShare),
        mayBeAnyNan: holdsFloats(type),
      }),
    );
    return { name: `b${this.labels++}`, phis, edges: [], lines: [], end: undefined };
  }

  /** By default, what all the edges so far have in their pools may be used in it. */
  enter(label, pool = commonStart(label.edges.map((edge) => edge.pool))) {
    this.blocks.push(label);
    this.block = label;
    this.pool = [...pool, ...label.phis];
  }

  /** Ends the block. Each edge is a label and what its phis are given. */
  leave(text, edges) {
    this.emit(text);
    this.block.end = this.block.lines.pop();
    for (const [label, values] of edges) {
      for (const value of values) value.isUsed = true;
      label.edges.push({ from: this.block.name, values, pool: this.pool });
    }
  }

  toString() {
    const phiText = ({ edges }, phi, i) =>
      `${phi.text} = phi ${phi.typeText} ${edges.map(({ from, values }) => `[${values[i].text}, %${from}]`).join(', ')}`;
    const linesOf = (block) => [...block.phis.map((phi, i) => phiText(block, phi, i)), ...block.lines, block.end];
    return this.blocks.map((block) => [`${block.name}:`, ...linesOf(block)].join('\n  ')).join('\n');
  }
}

const FLAGS = Object.fromEntries(
  [
    ['add sub mul shl trunc', 'nuw nsw'],
    ['lshr ashr udiv sdiv', 'exact'],
    ['or', 'disjoint'],
    ['zext uitofp', 'nneg'],
    ['fdiv fcmp', 'nnan ninf'],
    ['fadd fsub fmul', 'nnan ninf contract'],
    ['getelementptr', 'inbounds nuw'],
  ].flatMap(([opcodes, flags]) => opcodes.split(' ').map((opcode) => [opcode, flags.split(' ')])),
);

function commonStart([first = [], ...others]) {
  const end = first.findIndex((value, i) => others.some((pool) => pool[i] !== value));
  return end < 0 ? first : first.slice(0, end);
}
