// Compares the kernel ABI model and `.kernel` with llc-22 and llc-14, on random declarations. Run it after a build:
//   node scripts/compare/kernel-abi.js [REGEX of target names] [kernels for each target] [seed]
import { spawnSync } from 'node:child_process';
import { assemble, gpus, kernelAbi, kernelSource } from '../../dist/index.js';
import { llvmModule, randomDeclarations } from './kernel-abi-cases.js';

const [only = '', perTarget = 8, seed = 1] = process.argv.slice(2);
const TRIPLES = { hsa: 'amdgcn-amd-amdhsa', mesa: 'amdgcn-mesa-mesa3d', pal: 'amdgcn-amd-amdpal', none: 'amdgcn--' };
const OLD_GPUS = { 2: /^gfx(60|70[0-4]|80[1-3]|810|90[0-6])/, 3: /^gfx([678]|90|10[13][0-3]$)/ };

function* targets() {
  for (const mcpu of gpus().filter((name) => !/^gfx(94[01]|1154|11-?7)/.test(name))) {
    const waves = /^gfx(10|11|120|12-)/.test(mcpu) ? [32, 64] : [undefined];
    for (const wave of waves) {
      for (const [os, triple] of Object.entries(TRIPLES)) {
        const versions = os !== 'hsa' || mcpu.includes('generic') ? [6] : [2, 3, 4, 5, 6];
        for (const codeObjectVersion of versions.filter((version) => OLD_GPUS[version]?.test(mcpu) ?? true)) {
          const name = `${os}${os === 'hsa' ? `-v${codeObjectVersion}` : ''}-${mcpu}${wave ? `-w${wave}` : ''}`;
          const mattr = wave === 64 ? '+wavefrontsize64' : '';
          yield { name, os, triple, mcpu, mattr, codeObjectVersion, llvm: codeObjectVersion < 4 ? 14 : 22 };
        }
      }
    }
  }
}

function run(command, args, input) {
  const { status, stdout, stderr, error } = spawnSync(command, args, { input, maxBuffer: 2 ** 28 });
  if (status !== 0) throw new Error(`${command} failed: ${error ?? stderr.toString().slice(0, 400)}`);
  return stdout;
}

function llc(target, declarations, ...flags) {
  const { llvm, triple, mcpu, mattr, codeObjectVersion } = target;
  const args = [
    `-mtriple=${triple}`,
    `-mcpu=${mcpu}`,
    `-mattr=${mattr}`,
    `--amdhsa-code-object-version=${codeObjectVersion}`,
  ];
  return run(`llc-${llvm}`, [...args, ...flags], llvmModule(target, declarations)).toString();
}

const LLVM_NAMES = {
  privateSegmentBuffer: 'private_segment_buffer',
  dispatchPtr: 'dispatch_ptr',
  queuePtr: 'queue_ptr',
  kernargSegmentPtr: 'kernarg_ptr',
  dispatchID: 'dispatch_id',
  flatScratchInit: 'flat_scratch_init',
  implicitBufferPtr: 'implicit_buffer_ptr',
  privateSegmentWaveByteOffset: 'scratch_wave_offset',
};

const functionOf = (mir, name) => mir.slice(mir.search(new RegExp(`^name: +${name}$`, 'm'))).split('\n...')[0];

/** What instruction selection recorded as each function's inputs. It lists no trap temporaries. */
function llvmPreloads(mir, { name, scratchBytes }) {
  const rows = functionOf(mir, name).matchAll(/^ {4}(\w+): +\{ reg: '\$([sv])gpr(\d+)[^']*'(?:, mask: (\d+))? \}/gm);
  const all = Array.from(rows, ([, key, file, first, mask]) => ({
    name: LLVM_NAMES[key] ?? key.toLowerCase().replace(/id(.)$/, '_id_$1'),
    text: `${file}${first}${mask ? ` & ${mask}` : ''}`,
  }));
  // LLVM sets the wave's offset aside in case it must spill, and drops it later.
  return all
    .filter(({ name }) => scratchBytes > 0 || name !== 'scratch_wave_offset')
    .map((each) => `${each.name} ${each.text}`);
}

const ourPreloads = ({ preloads }, declaration) =>
  preloads
    .filter(({ file, name }) => file !== 'ttmp' && !declaration.arguments.some((argument) => argument.name === name))
    .map(
      ({ name, file, first, bits }) =>
        `${name} ${file}${first}${bits ? ` & ${(2 ** bits.width - 1) << bits.shift}` : ''}`,
    );

const bodyOf = (text, name) => text.slice(text.search(new RegExp(`^${name}:`, 'm'))).split('s_endpgm')[0];

/** The prologue's instructions, whichever registers they were given. */
const shapeOf = (text) => text.replace(/\bs(\d+|\[\d+:\d+\])/g, 's').replace(/s_add_i32/g, 's_add_u32');

/** They follow from the instructions, which differ. */
const REGISTER_COUNTS =
  /next_free|accum_offset|reserve_(vcc|flat)|gpr_count(?<!user_sgpr_count)|spill|Num[SV]GPRs|inst_pref_size|named_barrier|dynamic_(call)?stack|cluster/;

/** `.kernel` names the types of values, which LLVM does only for OpenCL. */
const TYPE_NAMES = /^(\.type_name|TypeName):/;

/** The lines of headers and metadata, in order. Register blocks are cleared from COMPUTE_PGM_RSRC1. */
function headerLines(text) {
  const rsrc1 = (value) => `rsrc1 ${(Number(value) & ~0x3ff) >>> 0}`;
  const config = Array.from(text.matchAll(/\.long\s+(471\d\d|47200)\s+\.long\s+(-?\d+)/g), ([, register, value]) =>
    register === '47176' ? rsrc1(value) : `${register} ${value}`,
  );
  const blocks = text.match(/^\s*\.(amdhsa_kernel|amd_kernel_code_t|\w+_metadata)\b.*?\.end_\w+/gms) ?? [];
  const lines = blocks
    .flatMap((block) => block.split('\n'))
    .map((line) => line.replace(/^[\s-]+/, '').replace(/\s+/g, ' '));
  const kept = lines.filter(
    // llc tells PAL of wave32 only for a shader.
    (line) =>
      line !== '' &&
      line !== '.args: []' &&
      !REGISTER_COUNTS.test(line) &&
      !TYPE_NAMES.test(line) &&
      !line.includes('0x2e00'),
  );
  return [...config, ...kept.map((line) => line.replace(/^.*RSRC1\)': (\w+)/, (_, value) => rsrc1(value)))];
}

function* differences(what, ours, theirs) {
  const at = ours.findIndex((line, index) => line !== theirs[index]);
  if (at >= 0 || ours.length !== theirs.length) yield `${what}: ours '${ours[at]}', LLVM's '${theirs.at(at)}'`;
}

function* compareModel(target, declarations, text) {
  const mir = llc(target, declarations, '-stop-after=finalize-isel');
  for (const declaration of declarations) {
    const { name, convention } = declaration;
    const abi = kernelAbi({ ...target, ...declaration });
    const body = bodyOf(text, name);
    yield* differences(
      `${name}'s preloads`,
      ourPreloads(abi, declaration).sort(),
      llvmPreloads(mir, declaration).sort(),
    );
    for (const { name: input, file, first } of abi.preloads) {
      const used = file !== 'ttmp' || !declaration.inputs.includes(input) || body.includes(`ttmp${first}`);
      if (!used) yield `${name}: LLVM does not read ${input} from ttmp${first}`;
    }
    for (const instruction of abi.prologue.filter((line) => !/_bfe_| m0,/.test(line))) {
      if (!shapeOf(body).includes(shapeOf(instruction))) yield `${name}: LLVM's prologue has no '${instruction}'`;
    }
    if (convention !== 'kernel') {
      const numbers = ({ name }) =>
        Array.from({ length: abi.registers[name].count }, (_, i) => abi.registers[name].first + i);
      const copies = functionOf(mir, name).matchAll(/:sgpr_32 = COPY \$sgpr(\d+)$/gm);
      const theirs = Array.from(copies, ([, number]) => Number(number));
      yield* differences(`${name}'s SGPRs`, abi.arguments.flatMap(numbers).sort(), theirs.sort());
    } else if (target.os !== 'hsa') {
      // There is no metadata, but the lowered IR shows each offset.
      const ir = mir.slice(mir.indexOf(`@${name}(`)).split('ret void')[0];
      const theirs = ({ name }) =>
        new RegExp(`%${name}\\.byval\\.kernarg\\.offset = .*, i64 (\\d+)`).exec(ir)?.[1] ?? '0';
      yield* differences(
        `${name}'s offsets`,
        abi.arguments.map(({ offset }) => String(offset)),
        abi.arguments.map(theirs),
      );
    }
  }
}

function* compareDirective(target, kernels, text) {
  const source = kernels.map((kernel) => kernelSource(kernel, 's_endpgm')).join('');
  const { triple, mcpu, mattr, codeObjectVersion } = target;
  const flags = [
    `--triple=${triple}`,
    `--mcpu=${mcpu}`,
    `--mattr=${mattr}`,
    `--code-object-version=${codeObjectVersion}`,
  ];
  const expansion = run(process.execPath, ['dist/cli/main.cjs', 'build', '--expand', '-', ...flags], source).toString();
  yield* differences('headers', headerLines(expansion), headerLines(text));

  // The expansion's first line is the command that assembles it.
  const [command, ...args] = expansion.slice(2, expansion.indexOf('\n')).split(' ');
  const object = run(command === 'llvm-mc' ? 'llvm-mc-22' : command, args, expansion);
  if (target.os === 'mesa') clearReservedBits(object);
  const missing = sectionsMissing(object, assemble(source, target).bytes);
  if (missing.length > 0) yield `llvm-mc makes other bytes of the expansion, in sections ${missing}`;
}

/** From gfx10 on, llvm-mc sets the reserved top bit of COMPUTE_PGM_RSRC2 in each amd_kernel_code_t. */
function clearReservedBits(object) {
  const start = Buffer.from('01000000020000000100', 'hex');
  for (let at = object.indexOf(start); at >= 0; at = object.indexOf(start, at + 1)) object[at + 55] &= 0x7f;
}

/** The indices of the sections of code, data and notes in `ours` whose bytes `theirs` does not hold. */
function sectionsMissing(theirs, bytes) {
  const ours = Buffer.from(bytes);
  const [table, count] = [Number(ours.readBigUInt64LE(0x28)), ours.readUInt16LE(0x3c)];
  return Array.from({ length: count }, (_, index) => index).filter((index) => {
    const header = table + 64 * index;
    const [start, size] = [24, 32].map((field) => Number(ours.readBigUInt64LE(header + field)));
    return [1, 7].includes(ours.readUInt32LE(header + 4)) && !theirs.includes(ours.subarray(start, start + size));
  });
}

function* compare(target, declarations) {
  const kernels = declarations.filter(({ convention }) => convention === 'kernel');
  const shaders = declarations.filter(({ convention }) => convention !== 'kernel');
  const text = llc(target, kernels);
  yield* compareModel(target, kernels, text);
  if (shaders.length > 0) yield* compareModel(target, shaders, llc(target, shaders));
  // A PAL pipeline has one kernel.
  if (target.os === 'pal') yield* compareDirective(target, kernels.slice(0, 1), llc(target, kernels.slice(0, 1)));
  else yield* compareDirective(target, kernels, text);
}

const totals = { targets: 0, functions: 0, differing: 0 };
for (const target of targets()) {
  if (!new RegExp(only).test(target.name)) continue;
  const declarations = randomDeclarations(target, Number(perTarget), Number(seed) + 1000 * totals.targets);
  const found = [];
  try {
    for (const difference of compare(target, declarations)) found.push(difference);
  } catch (error) {
    found.push(error.message);
  }
  for (const difference of found.slice(0, 3)) console.log(`${target.name}: ${difference}`);
  totals.targets++;
  totals.functions += declarations.length;
  totals.differing += Number(found.length > 0);
}
console.log(`${totals.functions} kernels and shaders on ${totals.targets} targets; ${totals.differing} targets differ`);
process.exitCode = Number(totals.differing > 0);
