// Runs the built commands in this process on mutated input, and tells its parent of each case before it starts.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { compileCall, hasPlace, mutatedBitcode, mutatedText } from './ir.js';
import { exampleCall, INPUT, RANDOM_CALL, randomKernel } from './launches.js';
import { Mutator } from './mutations.js';
import { archive, MANGLED_NAMES, sources, YAML_OBJECT } from './seeds.js';

const [folder, seed, first, last, only] = process.argv.slice(2);
const [input, output] = ['input', 'output'].map((name) => join(folder, name));
const { loadBundle } = createRequire(import.meta.url)(resolve('dist/cli/startup/load-bundle.cjs'));
const GPUS = ['gfx600', 'gfx803', 'gfx900', 'gfx90a', 'gfx950', 'gfx1030', 'gfx1100', 'gfx1201', 'gfx1250'];

let messages = '';
process.stderr.write = (text) => {
  messages += text;
  return true;
};

const commands = new Map();

function run([name, ...args], bytes) {
  messages = '';
  writeFileSync(input, bytes);
  if (!commands.has(name)) commands.set(name, loadBundle(resolve(`dist/cli/commands/${name}.cjs`)).run);
  return commands.get(name)(args);
}

async function made(args, bytes) {
  if ((await run([...args, output], bytes)) !== 0) throw new Error(`a seed does not build: ${messages}`);
  return readFileSync(output);
}

const texts = sources();
const [objects, images, bundles] = [[], [], []];
for (const { gpu, text } of [...texts]) {
  const build = ['build', '--mcpu', gpu, input];
  objects.push(await made([...build, '-c', '-o'], text));
  images.push(await made([...build, '-o'], text));
  if (text.includes('.end_kernel')) texts.push({ gpu, text: String(await made([...build, '--expand', '-o'], text)) });
  const bundle = ['clang-offload-bundler', '--type=o', `--targets=hipv4-amdgcn-amd-amdhsa--${gpu}`, `--input=${input}`];
  for (const flags of [[], ['--compress']]) bundles.push(await made([...bundle, ...flags, '--output'], images.at(-1)));
}

const launches = [];
for (const { text } of texts.filter(({ text }) => exampleCall(text))) {
  launches.push({ text, call: exampleCall(text), image: await made(['build', '-g', input, '-o'], text) });
}
const SAXPY = 'run examples/saxpy-gfx1201.s --groups 1 --group-size 32 f32[6]=arange'.split(' ');
await run([...SAXPY, `f32[2,3]:${output}.npy`, '2', '6'], '');
const array = readFileSync(`${output}.npy`);

const ANY_BINARY = [['info', '--json'], ['info'], ['check'], ['disasm', '-o', output]];
const ELF_READERS = [
  ['llvm-readelf', '--all'],
  ['llvm-readobj', '--all', '--notes'],
  ['llvm-objdump', '-D', '-r', '-t', '-h'],
];
const LINKERS = [
  ['link', '-o', output],
  ['ld.lld', '-shared', '--gc-sections', '--whole-archive', '-o', output],
];

/** Each gives a command, without its input, and the input. */
const KINDS = {
  async source(random) {
    const { gpu, text } = random.pick(texts);
    const mc = ['llvm-mc', '-triple=amdgcn-amd-amdhsa', `-mcpu=${gpu}`, '-show-encoding'];
    const command = random.pick([
      ['build', '--mcpu', gpu, '--check', '-g', '-o', output],
      ['build', '--mcpu', gpu, '-o', output],
      mc,
    ]);
    return [command, random.text(text, random.pick(texts).text)];
  },
  async object(random) {
    return [random.pick([...ANY_BINARY, ...ELF_READERS, ...LINKERS]), random.bytes(random.pick(objects))];
  },
  async image(random) {
    return [random.pick([...ANY_BINARY, ...ELF_READERS]), random.bytes(random.pick(images))];
  },
  async archive(random) {
    const whole = archive([random.pick(objects), random.pick(objects)]);
    const headers = random.bytes(whole.subarray(0, 80));
    return [random.pick([...ANY_BINARY, ...ELF_READERS, ...LINKERS]), Buffer.concat([headers, whole.subarray(80)])];
  },
  async bundle(random) {
    const whole = random.pick(bundles);
    const command = random.pick([...ANY_BINARY, ['extract', '--out-dir', join(folder, 'extracted')]]);
    return [
      command,
      random.below(2)
        ? random.bytes(whole)
        : Buffer.concat([random.bytes(whole.subarray(0, 120)), whole.subarray(120)]),
    ];
  },
  async names(random) {
    const names = Array.from({ length: 100 }, () =>
      random.text(random.pick(MANGLED_NAMES), random.pick(MANGLED_NAMES), /./g).replace(/[^\w.]/g, ''),
    );
    const source = [...new Set(names)].map((name) => `"_Z${name.slice(2)}.${random.below(1e9)}":\n`).join('');
    return [['llvm-readelf', '-s', '-C'], await made(['build', '--mcpu', 'gfx900', '-c', input, '-o'], source)];
  },
  async words(random) {
    const source = `.text\n.globl f\n.type f,@function\nf:\n${Array.from({ length: 400 }, () => `.short ${random.below(0x10000)}\n`).join('')}`;
    const image = await made(['build', '--mcpu', random.pick(GPUS), input, '-o'], source);
    return [random.pick([['llvm-objdump', '-d', '--symbolize-operands'], ['check'], ['disasm', '-o', output]]), image];
  },
  async launch(random) {
    const { text, call, image } = random.pick(launches);
    return [call, random.below(4) ? random.bytes(image) : random.text(text, random.pick(launches).text)];
  },
  async kernel(random) {
    const gpu = random.pick(GPUS.filter((name) => name !== 'gfx600'));
    return [[...RANDOM_CALL, '--mcpu', gpu], randomKernel(random, gpu)];
  },
  async array(random) {
    const bytes = random.below(2) ? random.bytes(array) : Buffer.from(random.text(array.toString('latin1')), 'latin1');
    return [[...SAXPY, 'f32[2,3]', '2', '6', '--expect', `y=${INPUT}`], bytes];
  },
  async ir(random) {
    return [compileCall(random, GPUS, output), mutatedText(random)];
  },
  async bitcode(random) {
    return [compileCall(random, GPUS, output), mutatedBitcode(random)];
  },
  async yaml(random) {
    return [['yaml2obj', '-o', output], random.text(YAML_OBJECT)];
  },
};
const SCHEDULE = [
  'source',
  'object',
  'source',
  'image',
  'source',
  'archive',
  'object',
  'bundle',
  'image',
  'names',
  'words',
  'yaml',
  'launch',
  'kernel',
  'array',
  'ir',
  'bitcode',
];

const tell = (message) => new Promise((sent) => process.send(message, sent));
for (let index = Number(first); index < Number(last); index++) {
  const kind = only || SCHEDULE[index % SCHEDULE.length];
  const [command, bytes] = await KINDS[kind](
    new Mutator(Math.imul(Number(seed), 0x01000193) ^ Math.imul(index, 0x85ebca6b)),
  );
  const args = command.some((arg) => arg.includes(INPUT)) ? command : [...command, INPUT];
  await tell({ index, kind, command: args });
  const status = await run(
    args.map((arg) => arg.replace(INPUT, input)),
    bytes,
  );
  // `check` and `run` exit with 1 for findings, which they print on standard output. A changed kernel may not suit its call.
  const isExplained = command[0] === 'llc' ? hasPlace(messages) : messages !== '';
  const isRefused = status === 1 && (isExplained || ['check', 'run'].includes(command[0]));
  const isClean = status === 0 || isRefused || (status === 2 && messages.includes('; the kernel is '));
  if (isClean) continue;
  // The parent copies the input before the next case overwrites it.
  await Promise.all([once(process, 'message'), tell({ fault: `exit ${status}: ${messages}` })]);
}
// A command may have set the exit code for a damaged file.
process.exit(0);
