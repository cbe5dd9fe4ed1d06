// Calls that pass values of many types. The callee stores each argument, and returns a value that the caller stores.

export const LANES = 40;
/** The room for one value, and for all those of a lane. */
const SLOT = 256;
export const ROW = 16 * SLOT;

export const GLOBAL = 'ptr addrspace(1)';
const STACK = 'ptr addrspace(5)';

/** A type with its size in bytes, and any attribute. A bool is stored as a byte. */
const of = (type, bytes, attribute = '') => ({ type, bytes, attribute });
const [I32, I64] = [of('i32', 4), of('i64', 8)];
const words = (count) => of(`[${count} x i32]`, 4 * count);
const NARROW = [of('i1', 1), of('i8', 1), of('i16', 2), of('half', 2), of('bfloat', 2)];
const SHORT_VECTORS = [
  of('<2 x half>', 4),
  of('<3 x i16>', 6),
  of('<2 x bfloat>', 4),
  of('<3 x i8>', 3),
  of('<1 x half>', 2),
];
const inMemory = (how, type, bytes, alignment) => of(type, bytes, `${how}(${type}) align ${alignment}`);

/** The result comes first. */
const SIGNATURES = {
  scalars: [of('double', 8), I32, I64, of('float', 4), of('double', 8), of('i128', 16), of('i24', 3), of('i48', 6)],
  narrow: [of('half', 2), ...NARROW],
  extended: [of('i8', 1, 'signext'), of('i8', 1, 'signext'), of('i16', 2, 'zeroext'), of('i1', 1, 'zeroext')],
  pointers: [of('ptr', 8), of('ptr', 8), of(GLOBAL, 8), of('ptr addrspace(3)', 4), of(`<2 x ${GLOBAL}>`, 16)],
  short_vectors: [of('<3 x half>', 6), ...SHORT_VECTORS, of('<8 x i1>', 1)],
  long_vectors: [of('<32 x float>', 128), of('<3 x i64>', 24), of('<5 x float>', 20), of('<16 x i8>', 16), I32],
  aggregates: [of('{ i16, i8, i8, bfloat, half }', 8), of('{ float, [2 x half], <2 x i32> }', 16), of('{}', 0), I32],
  on_stack: [of('i1', 1), words(30), I64, ...NARROW, ...SHORT_VECTORS, of('double', 8)],
  large_result: [words(33), I32, words(31)],
  large_halves: [of('[40 x half]', 80), I32],
  in_sgprs: [
    I32,
    of('i32', 4, 'inreg'),
    I32,
    of('i64', 8, 'inreg'),
    of('i16', 2, 'inreg'),
    of('<4 x float>', 16, 'inreg'),
  ],
  by_value: [I32, inMemory('byval', '[5 x i8]', 5, 1), words(32), inMemory('byval', '[50 x i32]', 200, 16), I64],
  by_reference: [I32, inMemory('byref', '[6 x i32]', 24, 4), inMemory('byval', 'i64', 8, 32), I32],
  variadic: [I32, I32, '...', I32, of('double', 8), of('<3 x i32>', 12), of('i16', 2), of('ptr', 8), words(3)],
};

const isCopied = ({ attribute }) => attribute.startsWith('by');

/** The start of a kernel `name`: each work-item has its own row of `%in` and of `%out`. */
export const kernelStart = (name) => `
  define amdgpu_kernel void @${name}(${GLOBAL} %in, ${GLOBAL} %out) #0 {
    %lane = call i32 @llvm.amdgcn.workitem.id.x()
    %from = getelementptr [${ROW} x i8], ${GLOBAL} %in, i32 %lane
    %to = getelementptr [${ROW} x i8], ${GLOBAL} %out, i32 %lane`;

const slot = (name, row, i) => `%${name} = getelementptr i8, ${GLOBAL} %${row}, i32 ${i * SLOT}`;

/** An argument in SGPRs must be uniform, so all lanes take it from the first row. */
const read = (value, i) => `
  ${slot(`from${i}`, value.attribute === 'inreg' ? 'in' : 'from', i)}
  %x${i} = load ${value.type}, ${GLOBAL} %from${i}`;

const write = ({ type }, i, name = `%x${i}`) => `
  ${slot(`to${i}`, 'to', i)}
  store ${type} ${name}, ${GLOBAL} %to${i}`;

const parameter = (value, i) =>
  isCopied(value) ? `${STACK} ${value.attribute} %copy${i}` : `${value.type} ${value.attribute} %x${i}`;

/** As Clang reads a variable argument, since llc-22 has no `va_arg`. */
const nextArgument = ({ type, bytes }, i) => `
  %at${i} = load ptr, ptr %second
  %next${i} = getelementptr i8, ptr %at${i}, i32 ${type === '<3 x i32>' ? 16 : Math.max(bytes, 4)}
  store ptr %next${i}, ptr %second
  %x${i} = load ${type}, ptr %at${i}, align 4`;

const VA_START = `
  %lists = alloca [2 x ptr], addrspace(5)
  %first = addrspacecast ${STACK} %lists to ptr
  %second = getelementptr ptr, ptr %first, i32 1
  call void @llvm.va_start.p0(ptr %first)
  call void @llvm.va_copy.p0(ptr %second, ptr %first)
  call void @llvm.va_end.p0(ptr %first)`;

function signatureCase([name, signature]) {
  const values = signature.filter((each) => each !== '...');
  const [result] = values;
  const fixed = signature.includes('...') ? signature.indexOf('...') : values.length;
  const eachArgument = (make) => values.flatMap((value, i) => (i > 0 ? make(value, i) : []));
  const rows = [`${GLOBAL} %from`, `${GLOBAL} %to`];
  const parameters = [...rows, ...eachArgument(parameter)];
  const declared = fixed < values.length ? [...parameters.slice(0, fixed + 1), '...'] : parameters;
  const type = fixed < values.length ? `(${declared.map((each) => each.replace(/%\w+/, ''))})` : '';
  const receive = (value, i) =>
    i >= fixed
      ? nextArgument(value, i)
      : isCopied(value)
        ? `%x${i} = load ${value.type}, ${STACK} %copy${i}, align 1`
        : '';
  const copy = (value, i) => (isCopied(value) ? `store ${value.type} %x${i}, ${STACK} %copy${i}` : '');
  const room = (value, i) => (isCopied(value) ? `%copy${i} = alloca ${value.type}, align 32, addrspace(5)` : '');
  return {
    name,
    far: `
      define ${result.attribute} ${result.type} @take_${name}(${declared}) #0 {
        ${type && VA_START}
        ${eachArgument((value, i) => receive(value, i) + write(value, i)).join('\n')}
        ${read(result, 0)}
        ret ${result.type} %x0
      }`,
    near: `${kernelStart(name)}
        ${eachArgument((value, i) => `${room(value, i)} ${read(value, i)} ${copy(value, i)}`).join('\n')}
        %r = call ${result.attribute} ${result.type} ${type} @take_${name}(${parameters})
        ${write(result, 0, '%r')}
        ret void
      }`,
    // No byte makes a NaN, which a half would not keep on its way through a single.
    fill(input) {
      for (let at = 0; at < input.length; at++) input[at] = (Math.imul(at + 1, 0x9e3779b1) >>> 24) & 0xb7;
      for (const [i, value] of values.entries())
        if (value.type === 'i1') for (let lane = 0; lane < LANES; lane++) input[lane * ROW + i * SLOT] &= 1;
    },
    expect(input, row, lane) {
      for (const [i, { bytes, attribute }] of values.entries()) {
        const start = (attribute === 'inreg' ? 0 : lane * ROW) + i * SLOT;
        row.set(input.subarray(start, start + bytes), i * SLOT);
      }
    },
  };
}

export const SIGNATURE_CASES = Object.entries(SIGNATURES).map(signatureCase);
