// Every kind of access and fence, in every ordering, scope and address space. Our code must have LLVM's cache operations
// and cache policies, and at each of its steps must have waited for all that LLVM's has.
import { llvmCompile, ourCompile } from '../compilers.js';

const SCOPES = ['singlethread', 'wavefront', 'workgroup', 'cluster', 'agent', ''].flatMap((scope) => [
  scope,
  scope ? `${scope}-one-as` : 'one-as',
]);
const SPACES = { flat: 'ptr %flat', global: 'ptr addrspace(1) %global', lds: 'ptr addrspace(3) %lds' };
const SCRATCH = 'ptr addrspace(5) %scratch';
const STRONG = ['acquire', 'release', 'acq_rel', 'seq_cst'];

const METADATA = `
!1 = !{i32 1}
!2 = !{!"amdgpu-synchronize-as", !"local"}
!3 = !{!"amdgpu-synchronize-as", !"global"}
!4 = !{!2, !3}
`;

/** An instruction that starts with `%r` has a result that is used. */
function* instructions() {
  const inScopes = (make) => SCOPES.map((scope) => make(`syncscope("${scope}")`));
  for (const pointer of Object.values(SPACES)) {
    for (const order of ['unordered', 'monotonic', 'acquire', 'seq_cst'])
      yield* inScopes((scope) => `%r = load atomic i32, ${pointer} ${scope} ${order}, align 4`);
    for (const order of ['unordered', 'monotonic', 'release', 'seq_cst'])
      yield* inScopes((scope) => `store atomic i32 %v, ${pointer} ${scope} ${order}, align 4`);
    for (const order of ['monotonic', ...STRONG]) {
      for (const result of ['%r = ', ''])
        yield* inScopes((scope) => `${result}atomicrmw xchg ${pointer}, i32 %v ${scope} ${order}`);
    }
    for (const orders of ['monotonic monotonic', 'monotonic acquire', 'release acquire', 'monotonic seq_cst'])
      yield* inScopes((scope) => `%pair = cmpxchg ${pointer}, i32 %v, i32 %w ${scope} ${orders}`);
    yield `%r = load atomic volatile i32, ${pointer} syncscope("workgroup") monotonic, align 4, !nontemporal !1`;
    yield `store atomic volatile i32 %v, ${pointer} syncscope("workgroup") monotonic, align 4, !nontemporal !1`;
    yield `atomicrmw volatile xchg ${pointer}, i32 %v syncscope("workgroup") monotonic, !nontemporal !1`;
    yield `atomicrmw xchg ${pointer}, i32 %v seq_cst, !mmra !2`;
  }
  for (const pointer of [...Object.values(SPACES), SCRATCH]) {
    for (const volatile of ['', 'volatile']) {
      for (const hint of ['', ', !nontemporal !1']) {
        // A plain load from scratch may leave its place, since no fence orders it.
        if (volatile || pointer !== SCRATCH) yield `%r = load ${volatile} i32, ${pointer}${hint}`;
        yield `store ${volatile} i32 %v, ${pointer}${hint}`;
      }
    }
  }
  yield `store atomic i32 %v, ${SCRATCH} seq_cst, align 4`;
  for (const order of STRONG) {
    for (const tags of ['', ', !mmra !2', ', !mmra !3']) yield* inScopes((scope) => `fence ${scope} ${order}${tags}`);
    yield `fence ${order}, !mmra !4`;
  }
  yield 'call void @llvm.amdgcn.s.barrier()';
}

const CASES = [...instructions()];

/**
 * Three accesses come first, so that there is something to wait for, and a store of a byte marks the end. Fences
 * of one thread keep all in order, and cost nothing.
 */
function inContext(text, i) {
  const relaxed = 'syncscope("singlethread") monotonic, align 8';
  const lines = [
    `%early = load atomic i64, ptr addrspace(1) %other ${relaxed}`,
    `store atomic i16 %half, ptr addrspace(1) %other ${relaxed}`,
    `store atomic i16 %half, ptr addrspace(3) %otherLds ${relaxed}`,
    text,
    `store atomic i8 %byte, ptr addrspace(1) %other ${relaxed}`,
    `store atomic i64 %early, ptr addrspace(1) %other ${relaxed}`,
    ...(text.startsWith('%pair') ? ['%r = extractvalue {i32, i1} %pair, 0'] : []),
    ...(text.startsWith('%') ? [`store atomic i32 %r, ptr addrspace(1) %other ${relaxed}`] : []),
  ];
  return lines.join('\nfence syncscope("singlethread") seq_cst\n').replace(/%(early|r|pair)\b/g, `$&${i}`);
}

const PER_FUNCTION = 12;

function source() {
  const pointers = [...Object.values(SPACES), SCRATCH, 'ptr addrspace(1) %other', 'ptr addrspace(3) %otherLds'];
  const functions = [];
  for (let first = 0; first < CASES.length; first += PER_FUNCTION) {
    const body = CASES.slice(first, first + PER_FUNCTION).map(inContext);
    const parameters = `${pointers.join(', ')}, i32 %v, i32 %w, i16 %half, i8 %byte`;
    functions.push(`define void @f${first}(${parameters}) {\n${body.join('\n')}\nret void\n}`);
  }
  return functions.join('\n') + METADATA;
}

const POLICY = / (glc|slc|dlc|sc0|sc1|nt|th:\w+|scope:\w+)\b/g;
const WAITS = {
  load: /vmcnt\(0\)|loadcnt\w* 0x0/,
  store: /vscnt null, 0x0|storecnt\w* 0x0/,
  lds: /lgkmcnt\(0\)|dscnt 0x0/,
};

/** The counters that an instruction adds to. */
function countersOf(line, { hasStoreCounter, replays }) {
  if (line.startsWith('s_')) return [];
  if (line.startsWith('ds_')) return ['lds'];
  const isStore = /_store_|global_wb/.test(line) || (/_atomic_/.test(line) && !/ glc|RETURN/.test(line));
  const replay = replays && !/_inv|_wb/.test(line) ? ['replay'] : [];
  return [isStore && hasStoreCounter ? 'store' : 'load', ...(line.startsWith('flat_') ? ['lds'] : []), ...replay];
}

/** For each case its steps, each with the earlier accesses that may still be under way. */
function stepsOf(assembly, gpu) {
  const family = { hasStoreCounter: /^gfx1\d\d\d/.test(gpu), replays: gpu === 'gfx1250' };
  const cases = [];
  let [steps, pending] = [undefined, []];
  for (const line of assembly
    .toString()
    .match(/(?<=^\s+)(s_wait|s_barrier|buffer_|global_|flat_|ds_|scratch_)[^;\n]*/gm)) {
    if (line.startsWith('s_wait')) {
      pending = pending.filter(([, counter]) => !(WAITS[counter] ?? /xcnt 0x0/).test(line));
      // What has finished cannot run again.
      pending = pending.filter(([step]) => pending.some((other) => other[0] === step && other[1] !== 'replay'));
      continue;
    }
    if (/_load_(dwordx2|b64)/.test(line)) [steps, pending] = [[], []];
    if (!steps) continue;
    const name = line.match(/^\w*(_inv|_wb|barrier)\w*/)?.[0] ?? 'access';
    const isEnd = /_store_(byte|b8)/.test(line);
    // The accesses round a case may wait for a replay only to reuse a register.
    const waitedFor = pending.filter(([, counter]) => counter !== 'replay' || (name === 'access' && !isEnd));
    steps.push({ text: name + (line.match(POLICY) ?? []).join(''), pending: waitedFor.map((each) => each.join(' ')) });
    for (const counter of countersOf(line, family)) pending.push([steps.length, counter]);
    if (isEnd) {
      cases.push(steps.slice(3));
      steps = undefined;
    }
  }
  if (cases.length !== CASES.length) throw new Error(`${gpu} has ${cases.length} sequences for ${CASES.length} cases`);
  return cases;
}

const spelt = (steps) => steps.map(({ text, pending }) => `{${pending}} ${text}`).join('; ');

/** Gives the number of cases, and the differences in words. */
export function compareOrderings(gpu) {
  const text = source();
  const [theirs, ours] = [llvmCompile, ourCompile].map((compile) => stepsOf(compile(gpu, text), gpu));
  const covers = (own, step) => own.text === step.text && own.pending.every((each) => step.pending.includes(each));
  const differences = CASES.flatMap((name, i) =>
    ours[i].length === theirs[i].length && ours[i].every((own, at) => covers(own, theirs[i][at]))
      ? []
      : `${name}\n  LLVM: ${spelt(theirs[i])}\n  ours: ${spelt(ours[i])}`,
  );
  return { count: CASES.length, differences };
}
