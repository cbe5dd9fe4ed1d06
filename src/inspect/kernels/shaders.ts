/** Shaders, whose resources are given as values for hardware registers: in PAL's notes, or in Mesa's own section. */

import { SymbolType } from '../../elf/constants.js';
import type { MsgpackMap, MsgpackValue } from '../../msgpack/value.js';
import { scratchUnit } from '../../object/abi/kernel-abi.js';
import { HeaderReader, isAlwaysWave32 } from '../../object/headers/kernel-header.js';
import { palRegisterNames } from '../../object/metadata/pal-registers.js';
import { asCount, asDimensions, asMap, asMaps, asString } from '../../object/metadata/values.js';
import { SGPR_BLOCK, vgprBlock } from '../../object/occupancy.js';
import type { Symbols } from '../../program/symbols.js';
import type { Processor } from '../../target/processors.js';
import { llvmLdsGranule, resourcesOf } from '../../target/resources.js';
import type { Target } from '../../target/target.js';
import { kernelOfHeader } from './kernel-code.js';
import type { KernelFacts } from './model.js';
import { wavefrontSizeOf } from './wavefront-size.js';

export const CONFIG_SECTION = '.AMDGPU.config';

/** Values by register number. */
type Registers = ReadonlyMap<MsgpackValue, MsgpackValue>;

interface Stage {
  readonly name: string;
  /** PGM_RSRC2 is the next register. */
  readonly rsrc1: number;
  /** The register and the bit that ask for 32 lanes. */
  readonly wave32?: readonly [number, number];
}

const SHADER_STAGES_EN = 0xa2d5;
/** In the order in which PAL's older note numbers them. */
const STAGES: readonly Stage[] = [
  { name: 'ls', rsrc1: 0x2d4a },
  { name: 'hs', rsrc1: 0x2d0a, wave32: [SHADER_STAGES_EN, 21] },
  { name: 'es', rsrc1: 0x2cca },
  { name: 'gs', rsrc1: 0x2c8a, wave32: [SHADER_STAGES_EN, 22] },
  { name: 'vs', rsrc1: 0x2c4a, wave32: [SHADER_STAGES_EN, 23] },
  { name: 'ps', rsrc1: 0x2c0a, wave32: [0xa1b6, 15] },
  { name: 'cs', rsrc1: 0x2e12, wave32: [0x2e00, 15] },
];
/** The older note's keys for the first stage's figures. */
const LEGACY_KEYS = { '.vgpr_count': 0x10000021, '.sgpr_count': 0x10000028, '.scratch_memory_size': 0x10000044 };
const THREAD_COUNTS = [0x2e07, 0x2e08, 0x2e09];
const TMPRING_SIZES = [0x2e18, 0xa1ba];
/** Mesa's section has these among the registers, which it numbers in bytes. */
const CONFIG_SGPR_SPILLS = 1;
const CONFIG_VGPR_SPILLS = 2;

const bitsOf = (registers: Registers, register: number, shift: number, width: number): number =>
  ((asCount(registers.get(register)) ?? 0) >>> shift) % 2 ** width;

/**
 * A file does not say who wrote it, and on gfx950 LLVM counts larger blocks than the GPU and Wavesmith do. LLVM's are
 * assumed, unless they would come to more LDS than the GPU has.
 */
function ldsOfBlocks(blocks: number, processor: Processor): number {
  const { ldsBytes, ldsGranule } = resourcesOf(processor);
  const asLlvmCounts = blocks * llvmLdsGranule(processor);
  return asLlvmCounts <= ldsBytes ? asLlvmCounts : blocks * ldsGranule;
}

/** Null for the stages whose LDS the driver works out. A pixel shader's is what it takes besides its inputs. */
function ldsOf({ name, rsrc1 }: Stage, registers: Registers, { processor }: Target): number | null {
  if (name === 'cs') return ldsOfBlocks(bitsOf(registers, rsrc1 + 1, 15, 9), processor);
  if (name !== 'ps') return null;
  return ldsOfBlocks(bitsOf(registers, rsrc1 + 1, 8, 8) * (processor.major >= 11 ? 2 : 1), processor);
}

function shaderOfRegisters(name: string, stage: Stage, registers: Registers, target: Target): KernelFacts {
  const { processor, wavefrontSize } = target;
  const { rsrc1 } = stage;
  const isCompute = stage.name === 'cs';
  const isGiven = registers.has(rsrc1);
  const allocatedVgprs = isGiven ? (bitsOf(registers, rsrc1, 0, 6) + 1) * vgprBlock(target) : undefined;
  return {
    name,
    vgprs: allocatedVgprs,
    sgprs: isGiven && processor.major < 10 ? (bitsOf(registers, rsrc1, 6, 4) + 1) * SGPR_BLOCK : undefined,
    roundedCounts: true,
    ldsBytes: ldsOf(stage, registers, target),
    wavefrontSize,
    cuMode: isCompute && bitsOf(registers, rsrc1, 29, 1) === 0,
    requiredWorkGroupSize: isCompute
      ? asDimensions(THREAD_COUNTS.map((each) => bitsOf(registers, each, 0, 16)))
      : undefined,
    details() {
      const names = palRegisterNames();
      const own = [rsrc1, rsrc1 + 1].filter((register) => registers.has(register));
      return { descriptor: Object.fromEntries(own.map((each) => [names.get(each), bitsOf(registers, each, 0, 32)])) };
    },
  };
}

function palShader(
  stage: Stage,
  entry: MsgpackMap,
  registers: Registers,
  symbols: Symbols,
  target: Target,
): KernelFacts {
  const count = (key: string) => asCount(entry.get(key));
  const names = ['.entry_point_symbol', '.entry_point'].flatMap((key) => asString(entry.get(key)) ?? []);
  const name = names.find((each) => symbols.find(each)) ?? names[0] ?? `_amdgpu_${stage.name}_main`;
  const code = symbols.find(name);
  const asksFor32 = count('.wavefront_size') === 32 || (stage.wave32 && bitsOf(registers, ...stage.wave32, 1) === 1);
  const wavefrontSize = (target.processor.major >= 10 && asksFor32) || isAlwaysWave32(target.processor) ? 32 : 64;
  const facts = shaderOfRegisters(name, stage, registers, { ...target, wavefrontSize });
  return {
    ...facts,
    vgprs: count('.vgpr_count') ?? facts.vgprs,
    agprs: count('.agpr_count'),
    sgprs: count('.sgpr_count') ?? facts.sgprs,
    roundedCounts: !entry.has('.vgpr_count'),
    ldsBytes: count('.lds_size') ?? facts.ldsBytes,
    scratchBytes: count('.scratch_memory_size'),
    cuMode: entry.has('.wgp_mode') ? !entry.get('.wgp_mode') : facts.cuMode,
    requiredWorkGroupSize: asDimensions(entry.get('.threadgroup_dimensions')) ?? facts.requiredWorkGroupSize,
    codeBytes: code && symbols.sizeOf(code),
  };
}

/** One for each hardware stage of each pipeline. */
export const palShaders = (document: MsgpackMap, symbols: Symbols, target: Target): KernelFacts[] =>
  asMaps(document.get('amdpal.pipelines')).flatMap((pipeline) => {
    const [stages, registers] = ['.hardware_stages', '.registers'].map((key) => asMap(pipeline.get(key)));
    const used = STAGES.filter(({ name, rsrc1 }) => stages.has(`.${name}`) || registers.has(rsrc1));
    return used.map((stage) => palShader(stage, asMap(stages.get(`.${stage.name}`)), registers, symbols, target));
  });

function* pairs(words: readonly number[]): Generator<[number, number]> {
  for (let at = 0; at + 1 < words.length; at += 2) yield [words[at], words[at + 1]];
}

/** The older note is a list of registers, and names no function. */
export function legacyPalShaders(words: readonly number[], symbols: Symbols, target: Target): KernelFacts[] {
  const registers = new Map(pairs(words));
  const used = STAGES.filter(({ rsrc1 }) => registers.has(rsrc1));
  const functions = symbols.ofType(SymbolType.Func, SymbolType.AmdgpuHsaKernel);
  return used.map((stage) => {
    const entry: MsgpackMap = new Map();
    for (const [key, first] of Object.entries(LEGACY_KEYS)) {
      const value = registers.get(first + STAGES.indexOf(stage));
      if (value !== undefined) entry.set(key, value);
    }
    if (used.length === 1 && functions.length === 1) entry.set('.entry_point', functions[0].name);
    return palShader(stage, entry, registers, symbols, target);
  });
}

/** Mesa's section has a run of registers for each function in turn, which starts with the stage's PGM_RSRC1. */
export function mesaShaders(words: readonly number[], symbols: Symbols, target: Target): KernelFacts[] {
  const runs: { stage: Stage; registers: Map<number, number> }[] = [];
  for (const [address, value] of pairs(words)) {
    const stage = STAGES.find(({ rsrc1 }) => rsrc1 === address / 4);
    if (stage) runs.push({ stage, registers: new Map() });
    runs.at(-1)?.registers.set(address / 4, value);
  }
  const functions = symbols.ofType(SymbolType.Func, SymbolType.AmdgpuHsaKernel);
  const reader = new HeaderReader(target);
  const scratchGranule = scratchUnit(target).bytes;
  return functions.flatMap((symbol, index): KernelFacts | [] => {
    const run = runs.length === functions.length ? runs[index] : undefined;
    const figures = {
      ...(symbols.hasUnplacedLds && { ldsBytes: null }),
      sgprSpills: run?.registers.get(CONFIG_SGPR_SPILLS),
      vgprSpills: run?.registers.get(CONFIG_VGPR_SPILLS),
    };
    if (symbol.type === SymbolType.AmdgpuHsaKernel) return { ...kernelOfHeader(symbol, symbols, reader), ...figures };
    if (!run) return [];
    const scratchBlocks = Math.max(...TMPRING_SIZES.map((register) => bitsOf(run.registers, register, 12, 18)));
    const codeBytes = symbols.sizeOf(symbol);
    const vgprBlocks = bitsOf(run.registers, run.stage.rsrc1, 0, 6);
    const inferred = wavefrontSizeOf(symbols.record(symbol, codeBytes), vgprBlocks, target.processor);
    const wavefrontSize = inferred ?? target.wavefrontSize;
    return {
      ...shaderOfRegisters(symbol.name, run.stage, run.registers, { ...target, wavefrontSize }),
      ...figures,
      ...(inferred === undefined && { vgprs: undefined }),
      scratchBytes: (scratchBlocks * scratchGranule) / wavefrontSize,
      codeBytes,
    };
  });
}
