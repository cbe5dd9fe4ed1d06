// Mutated LLVM IR. Most changes to tokens stop at the reader, so these also make some that leave a module valid.
import { readdirSync, readFileSync } from 'node:fs';

const seeds = (suffix) =>
  ['scripts/fuzz/ir', 'test/llvm-ir/fixtures'].flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => name.endsWith(suffix))
      .map((name) => readFileSync(`${folder}/${name}`)),
  );
const [TEXTS, BITCODES] = [seeds('.ll').map(String), seeds('.bc')];

/** What may stand for each other. */
const KINDS = [
  'i1 i3 i8 i16 i24 i32 i48 i64 i96 i128 i256',
  'half bfloat float double fp128',
  'add sub mul udiv sdiv urem srem shl lshr ashr and or xor',
  'fadd fsub fmul fdiv frem',
  'eq ne ugt ule slt sge',
  'umax min xchg nand uinc_wrap usub_sat',
  'unordered monotonic acquire release acq_rel seq_cst',
  'internal private weak linkonce linkonce_odr common available_externally hidden protected',
  'amdgpu_kernel spir_kernel fastcc amdgpu_ps amdgpu_gfx',
  'noalias inreg signext zeroext readonly nest',
  'sqrt exp2 log floor round sin canonicalize fabs',
  'global constant',
  'poison undef zeroinitializer null',
].map((words) => words.split(' '));
const NUMBERS = [0, 1, 2, 3, 5, 7, 16, 31, 33, 64, 255, 1024, 4096, 65536, 2 ** 24, 2 ** 31, 2 ** 32, -1];
const SUFFIXES = { half: 'f16', bfloat: 'bf16', float: 'f32', double: 'f64', fp128: 'f128' };

function replaceOne(random, text, pattern, make) {
  const found = random.pick([...text.matchAll(pattern), undefined].filter((each, i) => each || i === 0));
  return found ? text.slice(0, found.index) + make(found[0]) + text.slice(found.index + found[0].length) : text;
}

function replaceAll(random, text, pattern, make) {
  const old = random.pick(text.match(pattern) ?? ['']);
  const made = make(old);
  return text.replace(pattern, (each) => (each === old ? made : each));
}

const CHANGES = [
  (random, text) => {
    const words = random.pick(KINDS);
    return replaceOne(random, text, new RegExp(`\\b(${words.join('|')})\\b`, 'g'), () => random.pick(words));
  },
  (random, text) => {
    const types = KINDS[random.below(2)];
    const [old, made] = [random.pick(types.filter((type) => text.includes(type))), random.pick(types)];
    const suffixes = new RegExp(`(?<=\\.|v\\d+)${SUFFIXES[old] ?? old}\\b`, 'g');
    return text.replace(suffixes, SUFFIXES[made] ?? made).replace(new RegExp(`(?<!\\.)\\b${old}\\b`, 'g'), made);
  },
  (random, text) => replaceAll(random, text, /addrspace\(\d\)/g, () => `addrspace(${random.below(11)})`),
  (random, text) => replaceAll(random, text, /\d+ x /g, () => `${random.pick(NUMBERS)} x `),
  (random, text) => replaceOne(random, text, /(?<=[ "[,])-?\d+\b(?! x|\.)/g, () => random.pick(NUMBERS)),
  (random, text) => replaceOne(random, text, /(?<=\S )%\w+(?=[,)\n])/g, () => random.pick(KINDS.at(-1))),
  (random, text) => replaceOne(random, text, /(?<=\S )%\w+(?=[,)\n])/g, () => random.pick(text.match(/%\w+/g))),
  (random, text) => replaceOne(random, text, /^ {2}\w.*\n/gm, (line) => line.repeat(2 * random.below(2))),
];

export function mutatedText(random) {
  let text = random.pick(TEXTS.slice(0, random.below(4) ? 3 : undefined));
  if (random.below(4) === 0) return random.text(text, random.pick(TEXTS));
  for (let count = 1 + random.below(2); count > 0; count--) text = random.pick(CHANGES)(random, text);
  return text;
}

/** Its fields are not aligned, and one flipped bit often leaves it readable. */
export function mutatedBitcode(random) {
  const bytes = Buffer.from(random.pick(BITCODES));
  if (random.below(4) === 0) return random.bytes(bytes);
  for (let count = 1 + random.below(2); count > 0; count--) bytes[random.below(bytes.length)] ^= 1 << random.below(8);
  return bytes;
}

export function compileCall(random, gpus, output) {
  const gpu = random.pick(gpus.map((name) => name.replace('gfx600', 'gfx700')));
  const system = random.pick(['amdhsa', 'amdhsa', 'amdhsa', 'mesa3d', 'amdpal']);
  const type = random.pick(['obj', 'asm']);
  return ['llc', `-mtriple=amdgcn-amd-${system}`, `-mcpu=${gpu}`, `-filetype=${type}`, '-o', output];
}

/** Only a fault of the module as a whole, such as one of its flags, has no line, function or byte. */
export const hasPlace = (message) => /:\d+:\d+: error|in function |at byte |: the flag \w+ is/.test(message);
