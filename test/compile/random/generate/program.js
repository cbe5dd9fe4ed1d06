// A random module with the kernel `k`. Its first line says how to launch it.
import { storeSizeOf } from '../../../../src/llvm-ir/layout.js';
import { AddressSpace, formatType } from '../../../../src/llvm-ir/types.js';
import { launchComment } from '../launch.js';
import { Choices, I32, I64, pointer, times, vector } from './choices.js';
import { fill, globalId, isStorable, itemId, OWN_BYTES, ownLds, ROW_BYTES, ROWS, TABLE_BYTES } from './memory.js';
import { call, leaveFunction, observeUnused, statements } from './statements.js';
import { holdsFloats, Writer } from './writer.js';

const GLOBAL = pointer(AddressSpace.Global);

function registerLimits(random) {
  return [
    random.chance(0.3) ? `"amdgpu-num-vgpr"="${random.pick([12, 16, 24, 32, 48])}"` : '',
    random.chance(0.3) ? `"amdgpu-num-sgpr"="${random.pick([24, 32, 48])}"` : '',
    random.chance(0.1) ? `"amdgpu-waves-per-eu"="${random.pick([2, 8, 10])}"` : '',
  ].join(' ');
}

function begin(program, types) {
  const w = new Writer(program);
  [w.output, w.input] = [w.name(GLOBAL), w.name(GLOBAL)];
  w.parameters = types.map((type) => w.name(type));
  w.pool.push(...w.parameters);
  return w;
}

function finish(w, count) {
  statements(w, count);
  observeUnused(w, 0);
  leaveFunction(w);
}

/** Its first three arguments are the two buffers and how deep it may still recurse. */
function addFunction(program, parameters, resultType) {
  const { random, functions } = program;
  const name = `@f${functions.length}`;
  const w = begin(program, [I32, ...parameters]);
  for (const each of w.parameters)
    Object.assign(each, { isUniform: random.chance(0.3), mayBeAnyNan: holdsFloats(each.type) });
  Object.assign(w, { level: w.parameters[0], resultType, isStructured: false, mayReturn: random.chance(0.5) });
  if (random.chance(0.3)) w.self = { name, parameters, resultType };
  finish(w, 1 + random.below(5));
  const head = `${resultType ? formatType(resultType) : 'void'} ${name}(${[w.output, w.input, ...w.parameters].join(', ')})`;
  const attributes = `${random.chance(0.7) ? 'noinline' : ''} ${random.chance(0.3) ? registerLimits(random) : ''}`;
  functions.push(`define ${random.flags('internal')}${head} ${attributes} {\n${w}\n}`);
  return { name, parameters, resultType, cost: w.cost * (w.recurses ? 3 : 1) };
}

function addKernel(program) {
  const { random, launch } = program;
  const isPassable = (type) => isStorable(type) && Number.isInteger(Math.log2(storeSizeOf(type)));
  const w = begin(program, [I32, I32, I64, ...random.types.filter(isPassable)]);
  w.mayReturn = random.chance(0.3);
  w.hasAllLanes = !w.mayReturn;
  w.pool.push(itemId(w), globalId(w));
  w.define(I32, `load i32, ${w.define(GLOBAL, `getelementptr i32, ${w.input}, ${globalId(w)}`)}, align 4`);
  if (program.callees.length > 0 && random.chance(0.7)) call(w);
  finish(w, program.mostValues > 1000 ? 200 : random.pick([3, 6, 12, 24]));
  if (program.usesLds) w.once('filling', () => fill(w, ownLds(w), OWN_BYTES));
  const unique = random.flags('noalias');
  const buffers = [
    `${w.output.typeText} ${unique}${w.output.text}`,
    `${w.input.typeText} ${unique}${random.flags('readonly')}${w.input.text}`,
  ];
  const bound = random.chance(0.6) ? `"amdgpu-flat-work-group-size"="1,${launch.groupSize}" ` : '';
  const head = `@k(${[...buffers, ...w.parameters].join(', ')}) ${bound}${registerLimits(random)}`;
  program.functions.push(`define amdgpu_kernel void ${head} {\n${w}\n}`);
}

/** Some of its flags, such as `nsw`, do not hold yet. */
export function randomModule(seed) {
  const random = new Choices(seed);
  const [groups, groupSize] = random.pick([
    [3, 1],
    [1, 64],
    [1, 64],
    [2, 19],
    [1, 40],
    [1, 70],
  ]);
  const program = {
    random,
    launch: { seed, groups, groupSize },
    uniformShare: random.pick([0.1, 0.4, 0.4, 0.8]),
    usesFlags: random.chance(0.7),
    mostValues: random.chance(0.02) ? 3000 : random.pick([100, 300, 600]),
    /** Each entry is one function, or two of one type that are called through a pointer. */
    callees: [],
    functions: [],
    observed: 0,
    pressures: 0,
  };
  for (let count = random.pick([0, 0, 0, 1, 2, 3]); count > 0; count--) {
    const parameters = [
      ...times(random.below(5), () => random.type()),
      ...(random.chance(0.1) ? [vector(32, I32)] : []),
    ];
    const resultType = random.pick([
      undefined,
      ...random.types.filter((type) => storeSizeOf(type) <= 24 && !type.fields),
    ]);
    program.callees.push(times(random.chance(0.35) ? 2 : 1, () => addFunction(program, parameters, resultType)));
  }
  addKernel(program);
  const table = { kind: 'array', count: TABLE_BYTES / 4, element: I32 };
  return [
    launchComment(program.launch),
    ...(program.usesLds
      ? [`@lds = internal addrspace(3) global [${groupSize * OWN_BYTES} x i8] poison, align 16`]
      : []),
    ...(program.usesTable
      ? [`@table = internal addrspace(4) constant ${formatType(table)} ${random.constant(table)}, align 16`]
      : []),
    ...(program.usesRows ? [`@rows = internal addrspace(3) global [${ROWS * ROW_BYTES} x i8] poison, align 8`] : []),
    ...program.functions,
    '',
  ].join('\n');
}
