// Random control flow, calls and operations across lanes. Every loop ends.
import { formatType } from '../../../../src/llvm-ir/types.js';
import { INPUT_BYTES } from '../launch.js';
import { I1, I8, I16, I32, I64, times } from './choices.js';
import { bounded, compute, operand, value } from './expressions.js';
import { itemId, MEMORY_STATEMENTS, observe, offsetBy, walker } from './memory.js';
import { constant, Value } from './writer.js';

const DEEPEST = 4;
/** How often one place may run, and how many instructions a work-item may run in one function. */
const MOST_TURNS = 40;
const MOST_COST = 4000;

/** Runs `make` with some fields of the writer changed. */
function having(w, fields, make) {
  const before = Object.fromEntries(Object.keys(fields).map((key) => [key, w[key]]));
  Object.assign(w, fields);
  const made = make();
  Object.assign(w, before);
  return made;
}

const sometimesUniform = (w, make) => having(w, { wantsUniform: w.random.chance(w.program.uniformShare) }, make);
const condition = (w) => sometimesUniform(w, () => (w.random.chance(0.8) ? compute : value)(w, I1));
const phiTypes = (w) => times(w.random.pick([0, 1, 1, 2, 2, 3, 5]), () => w.random.type());

/** An edge to a label. `given` are the values of its first phis. Back edges often exchange the others. */
function edge(w, label, ...given) {
  const others = label.phis.slice(given.length).map((phi) => {
    const alike = label.phis.filter((each) => each.typeText === phi.typeText && w.pool.includes(each));
    if (alike.length > 0 && w.random.chance(0.3)) return w.random.pick(alike);
    return having(w, { wantsUniform: phi.isUniform }, () => operand(w, phi.type));
  });
  return [label, [...given, ...others]];
}

const jump = (w, to) => w.leave(`br label %${to[0].name}`, [to]);

function branch(w, test, ifTrue, ifFalse) {
  const [first, second, taken] = w.random.chance(0.25)
    ? [ifFalse, ifTrue, w.binary('xor', test, 1)]
    : [ifTrue, ifFalse, test];
  w.leave(`br ${taken}, label %${first[0].name}, label %${second[0].name}`, [first, second]);
}

/** The first edge is the default. Several cases may share one. */
function switchOn(w, subject, edges) {
  const keys = new Set(
    times(edges.length + w.random.below(8), (i) =>
      w.random.chance(0.8) ? BigInt(i + 1) : w.random.bits(subject.type.bits),
    ),
  );
  keys.delete(0n);
  for (let key = 1n; keys.size < edges.length; key++) keys.add(key);
  const cases = [...keys].map((key, i) => [constant(subject.type, key), edges[(i + 1) % edges.length]]);
  const list = cases.map(([key, [label]]) => `${key}, label %${label.name}`).join(' ');
  w.leave(`switch ${subject}, label %${edges[0][0].name} [${list}]`, [edges[0], ...cases.map(([, to]) => to)]);
}

const switchSubject = (w) =>
  sometimesUniform(w, () => bounded(w, w.random.pick([I32, I32, I8, I64]), w.random.pick([3, 7, 15])));

/** Those of a nested block. What they leave unused is often observed, or most of the program would be dead. */
function nested(w, fields = {}) {
  const start = w.pool.length;
  having(w, { nesting: w.nesting + 1, hasAllLanes: false, ...fields }, () => {
    statements(w, w.random.pick([0, 1, 1, 2, 3, 5]));
    if (w.random.chance(0.5)) observeUnused(w, start);
  });
}

export function observeUnused(w, start) {
  for (const each of w.pool.slice(start)) if (!each.isUsed) observe(w, each);
}

function diamond(w) {
  const join = w.label(phiTypes(w));
  const arms = times(1 + w.random.below(2), () => w.label());
  const isSmall = w.random.chance(0.4);
  branch(w, condition(w), edge(w, arms[0]), edge(w, arms[1] ?? join));
  for (const arm of arms) {
    w.enter(arm);
    if (!isSmall) nested(w);
    jump(w, edge(w, join));
  }
  w.enter(join);
}

/** A value that only one arm defines, as a variable with no initialiser has. */
function partlyDefined(w) {
  const type = w.random.type();
  const [inside, join, test] = [w.label(), w.label([type]), condition(w)];
  branch(w, test, edge(w, inside), edge(w, join, new Value(type, w.random.pick(['undef', 'poison']))));
  w.enter(inside);
  jump(w, edge(w, join, compute(w, type)));
  w.enter(join);
  w.hide(...join.phis);
  w.select(test, join.phis[0], operand(w, type));
}

/** A load that would be out of bounds if it ran without its test. */
function guardedLoad(w) {
  const [inside, join] = [w.label(), w.label([I32])];
  const index = sometimesUniform(w, () => value(w, I32));
  branch(w, w.compare('ult', index, INPUT_BYTES / 4), edge(w, inside), edge(w, join));
  w.enter(inside);
  jump(w, edge(w, join, w.define(I32, `load i32, ${offsetBy(w, w.input, index, 4)}, align 4`)));
  w.enter(join);
}

function cases(w) {
  const join = w.label(phiTypes(w));
  const arms = times(2 + w.random.below(4), () => w.label(phiTypes(w).slice(0, 1)));
  const subject = switchSubject(w);
  switchOn(
    w,
    subject,
    [...(w.random.chance(0.5) ? [join] : []), ...arms].map((label) => edge(w, label)),
  );
  // Lanes may or may not meet in a case that another falls into.
  having(w, { isStructured: false }, () => {
    for (const [i, arm] of arms.entries()) {
      w.enter(arm);
      if (w.random.chance(0.5)) nested(w);
      jump(w, edge(w, (w.random.chance(0.25) && arms[i + 1]) || join));
    }
  });
  w.enter(join);
}

function loop(w) {
  const { random } = w;
  const most = Math.min(random.pick([1, 2, 3, 4, 7, 8, 12, 33]), Math.floor(MOST_TURNS / w.turns));
  if (most === 0) return;
  const type = random.pick([I32, I32, I32, I64, I16, I8]);
  const isConstant = random.chance(0.45);
  const last = isConstant ? constant(type, most - 1) : sometimesUniform(w, () => bounded(w, type, most - 1));
  const [start, step] = random.pick([
    [0, 1],
    [0, 1],
    [0, 1],
    [most - 1, -1],
    [random.below(40) - 20, random.pick([2, 3, -2])],
  ]);
  const end = step === 1 ? last : w.binary('add', w.binary('mul', last, step), start);
  const walks = times(random.pick([0, 0, 1, 2]), () => walker(w, most));
  const [header, latch, exit] = [
    w.label([type, ...walks.map((each) => each.start.type), ...phiTypes(w)]),
    w.label(phiTypes(w).slice(2)),
    w.label(phiTypes(w)),
  ];
  const [counter, ...pointers] = header.phis.slice(0, 1 + walks.length);
  const firsts = [constant(type, start), ...walks.map((each) => each.start)];
  Object.assign(counter, { isUniform: true, most: step * step === 1 ? most - 1 : undefined });
  if (random.chance(0.3)) branch(w, condition(w), edge(w, header, ...firsts), edge(w, exit));
  else jump(w, edge(w, header, ...firsts));
  w.enter(header);
  w.hide(...pointers);
  for (const [i, { access }] of walks.entries()) access(pointers[i]);
  having(w, { turns: w.turns * most }, () => {
    const exits = random.chance(0.5) ? [...w.exits, exit, latch] : [];
    nested(w, { exits, hasAllLanes: w.hasAllLanes && isConstant && exits.length === 0 && exit.edges.length === 0 });
    const testsLast = random.chance(0.7);
    jump(w, edge(w, latch));
    w.enter(latch);
    const next = w.binary('add', counter, step);
    const moved = walks.map((each, i) => offsetBy(w, pointers[i], each.step));
    const again = random.chance(0.5)
      ? w.compare(random.pick(['ne', step > 0 ? 'slt' : 'sgt']), counter, end)
      : w.compare(step > 0 ? 'sle' : 'sge', next, end);
    if (testsLast) branch(w, again, edge(w, header, next, ...moved), edge(w, exit));
    else {
      const rest = w.label();
      branch(w, again, edge(w, rest), edge(w, exit));
      w.enter(rest);
      nested(w, { exits: [], isStructured: false });
      jump(w, edge(w, header, next, ...moved));
    }
  });
  w.enter(exit);
}

/** A `break` or a `continue`, of any loop round it, or a `return`. */
function leaveEarly(w) {
  const returns = w.exits.length === 0 || w.random.chance(0.1);
  if (returns && !w.mayReturn) return;
  const [away, rest] = [w.label(), w.label()];
  const test = w.binary('and', condition(w), condition(w));
  if (!returns && w.random.chance(0.5)) branch(w, test, edge(w, w.random.pick(w.exits)), edge(w, rest));
  else {
    branch(w, test, edge(w, away), edge(w, rest));
    w.enter(away);
    nested(w, { isStructured: false });
    if (returns) leaveFunction(w);
    else jump(w, edge(w, w.random.pick(w.exits)));
  }
  w.enter(rest);
}

export function leaveFunction(w) {
  w.leave(`ret ${w.resultType ? value(w, w.resultType) : 'void'}`, []);
}

/** By node, the last of the others that every path to it passes. Each node has an edge from an earlier one. */
function immediateDominators(successors) {
  const reachedWithout = (removed) => {
    const reached = new Set(removed === 0 ? [] : [0]);
    for (const node of reached) for (const next of successors[node] ?? []) if (next !== removed) reached.add(next);
    return reached;
  };
  const reached = successors.map((_, node) => reachedWithout(node));
  return times(successors.length + 1, (node) => reached.findLastIndex((set, other) => other < node && !set.has(node)));
}

/** Blocks with edges anywhere between them, so that loops may be irreducible. Each step back burns fuel. */
function tangle(w) {
  const { random } = w;
  const count = 2 + random.below(7);
  const fuel = Math.min(2 + random.below(5), Math.floor(MOST_TURNS / w.turns));
  const backShare = fuel < 2 ? 0 : random.pick([0, 0.2, 0.5]);
  const later = (node) => node + 1 + random.below(count - node);
  const successors = times(count, (node) => [later(node)]);
  for (let node = 1; node <= count; node++) {
    if (!successors.flat().includes(node) || random.chance(0.3)) successors[random.below(node)].push(node);
  }
  for (const [node, list] of successors.entries()) {
    if (node > 0) for (let i = 0; i < 2; i++) if (random.chance(backShare)) list.push(1 + random.below(node));
    successors[node] = [...new Set(list)];
  }
  const dominators = immediateDominators(successors);
  const labels = times(count + 1, () => w.label([I32, ...phiTypes(w)]));
  const pools = [];
  jump(
    w,
    edge(
      w,
      labels[0],
      random.chance(0.5) ? constant(I32, fuel - 1) : sometimesUniform(w, () => bounded(w, I32, Math.max(fuel - 1, 0))),
    ),
  );
  having(w, { isStructured: false, turns: w.turns * (backShare ? fuel : 1) }, () => {
    for (const [node, list] of successors.entries()) {
      w.enter(labels[node], pools[dominators[node]]);
      const [left] = labels[node].phis;
      if (random.chance(0.6)) nested(w, { nesting: w.nesting + 2 });
      const goesBack = list.some((next) => next <= node);
      const edges = list.map((next) => edge(w, labels[next], next <= node ? w.binary('add', left, -1) : left));
      const choice = list.length > 2 ? switchSubject(w) : list.length === 2 && condition(w);
      const allowed = goesBack ? w.select(w.compare('sgt', left, 0), choice, constant(choice.type, 0)) : choice;
      if (list.length > 2) switchOn(w, allowed, edges);
      else if (allowed) branch(w, allowed, edges[1], edges[0]);
      else jump(w, edges[0]);
      pools[node] = w.pool;
    }
  });
  w.enter(labels[count], pools[dominators[count]]);
}

/** Keeps many values live round other statements. */
function pressure(w) {
  if (w.program.pressures++ > 1) return;
  const isUniform = w.random.chance(0.4);
  const base = isUniform ? w.input : offsetBy(w, w.input, itemId(w), 4);
  const type = w.random.pick([I32, I32, I64]);
  const held = times(w.random.pick([12, 24, 40, 70]), () => {
    const loaded = w.define(type, `load ${formatType(type)}, ${offsetBy(w, base, w.random.below(100), 8)}, align 4`);
    return w.random.chance(0.15) ? w.compare('slt', loaded, 64) : loaded;
  });
  // The second pass needs the result of the first, so no order of instructions shortens the lives.
  const mix = (first) =>
    held.reduce(
      (all, each) =>
        each.type === type
          ? w.binary('xor', w.binary('mul', all, 31), each)
          : w.select(each, all, w.binary('add', all, 77)),
      first,
    );
  const first = mix(constant(type, 1));
  statements(w, 2);
  observe(w, mix(first));
}

export function call(w) {
  const { random } = w;
  const recurses = w.self && w.turns === 1 && random.chance(0.5);
  const twins = recurses ? [w.self] : random.pick(w.program.callees);
  if (!twins || (!recurses && twins[0].cost * w.turns > MOST_COST)) return;
  const [{ name, parameters, resultType, cost }] = twins;
  const join = recurses && w.label(resultType ? [resultType] : []);
  if (recurses) {
    const inside = w.label();
    w.self = undefined;
    w.recurses = true;
    branch(w, w.compare('ne', w.level, 0), edge(w, inside), edge(w, join));
    w.enter(inside);
  } else w.cost += cost * w.turns;
  const named = (each) => new Value({ kind: 'pointer', space: 0 }, each.name);
  const target = twins.length > 1 ? w.select(condition(w), ...twins.map(named)).text : name;
  const level = recurses ? w.binary('add', w.level, -1) : bounded(w, I32, 2);
  const args = [w.output, w.input, level, ...parameters.map((type) => operand(w, type))];
  const text = `call ${resultType ? formatType(resultType) : 'void'} ${target}(${args.join(', ')})`;
  const results = resultType ? [w.define(resultType, text)] : [];
  if (!resultType) w.emit(text);
  if (recurses) {
    jump(w, edge(w, join, ...results));
    w.enter(join);
  }
}

function acrossLanes(w) {
  const { random } = w;
  if (!w.isStructured) return;
  const kind = random.below(w.hasAllLanes && w.program.launch.groupSize % 64 === 0 ? 5 : 3);
  const x = value(w, kind === 2 && random.chance(0.3) ? I64 : I32);
  if (kind === 4) {
    const lane = w.binary('xor', w.binary('and', itemId(w), 63), 1 + random.below(31));
    w.intrinsic('amdgcn.ds.bpermute', I32, [], w.binary('shl', lane, 2), x);
    return;
  }
  const result =
    kind < 2
      ? w.intrinsic('amdgcn.ballot', I64, [I64], condition(w))
      : w.intrinsic(
          kind === 2 ? 'amdgcn.readfirstlane' : 'amdgcn.readlane',
          x.type,
          [x.type],
          x,
          ...(kind === 3 ? [constant(I32, random.below(32))] : []),
        );
  result.isUniform = true;
  if (kind === 2)
    w.intrinsic('amdgcn.writelane', x.type, [x.type], result, constant(I32, random.below(32)), value(w, x.type));
  if (kind === 1) w.intrinsic('amdgcn.mbcnt.lo', I32, [], w.resize(result, I32), x).isUniform = false;
}

const SIMPLE = {
  ...MEMORY_STATEMENTS,
  expression: [14, (w) => compute(w, w.random.type())],
  observe: [2, (w) => observe(w, value(w, w.random.type()))],
  call: [2, call],
  acrossLanes: [0.7, acrossLanes],
  leaveEarly: [2.5, (w) => w.nesting <= DEEPEST && leaveEarly(w)],
  partlyDefined: [0.7, partlyDefined],
  guardedLoad: [0.5, guardedLoad],
};

const ALL = {
  ...SIMPLE,
  diamond: [4, diamond],
  cases: [0.7, cases],
  loop: [4, loop],
  tangle: [1.5, tangle],
  pressure: [0.4, pressure],
};

export function statements(w, count) {
  for (let i = 0; i < count && w.cost < MOST_COST && w.named.size < w.program.mostValues; i++) {
    sometimesUniform(w, () => w.random.rule(w.nesting < DEEPEST ? ALL : SIMPLE)(w));
  }
}
