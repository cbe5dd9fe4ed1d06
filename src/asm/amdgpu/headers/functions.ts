/** The functions with which compilers leave a kernel's resources to be worked out once its callees are known. */
import type { ExpressionFunction } from '../../../expr/expression.js';
import { extraSgprs, totalVgprs, wavesBySgprs, wavesByVgprs } from '../../../object/occupancy.js';
import type { Processor } from '../../../target/processors.js';

const unsigned = (value: bigint): bigint => BigInt.asUintN(64, value);
/** Register counts are 32-bit. */
const count = (value: bigint): number => Number(BigInt.asUintN(32, value));

export const MAX: ExpressionFunction = {
  name: 'max',
  apply(args) {
    let largest = args[0];
    for (const arg of args) if (arg > largest) largest = arg;
    return largest;
  },
};

export const ALIGN_TO: ExpressionFunction = {
  name: 'alignto',
  arity: 2,
  apply(args) {
    const [value, step] = args.map(unsigned);
    return step === 0n ? undefined : ((value + step - 1n) / step) * step;
  },
};

const OR: ExpressionFunction = { name: 'or', apply: (args) => args.reduce((a, b) => a | b) };

/** `occupancy` names a generation by LLVM's number for it. */
const [GENERATION_GFX8, GENERATION_GFX10] = [7, 9];

const OCCUPANCY: ExpressionFunction = {
  name: 'occupancy',
  arity: 7,
  apply(args) {
    const [wavesPerSimd, granule, file, generation, ceiling, sgprs, vgprs] = args.map(count);
    if (granule === 0 && vgprs !== 0) return undefined;
    const major = generation >= GENERATION_GFX10 ? 10 : generation >= GENERATION_GFX8 ? 8 : 6;
    const bySgprs = sgprs === 0 ? ceiling : wavesBySgprs(major, sgprs, wavesPerSimd);
    const byVgprs = vgprs === 0 ? ceiling : wavesByVgprs(file, granule, vgprs, wavesPerSimd);
    return BigInt(Math.min(ceiling, bySgprs, byVgprs));
  },
};

export const extraSgprsFunction = (processor: Processor): ExpressionFunction => ({
  name: 'extrasgprs',
  arity: 3,
  apply(args) {
    const [vcc, flatScratch, xnackMask] = args.map((arg) => arg !== 0n);
    return BigInt(extraSgprs(processor, { vcc, flatScratch, xnackMask }));
  },
});

const totalVgprsFunction = (processor: Processor): ExpressionFunction => ({
  name: 'totalnumvgprs',
  arity: 2,
  apply: (args) => BigInt(totalVgprs(processor, Number(unsigned(args[0])), Number(unsigned(args[1])))),
});

export const functionsOf = (processor: Processor): ExpressionFunction[] => [
  MAX,
  OR,
  ALIGN_TO,
  OCCUPANCY,
  extraSgprsFunction(processor),
  totalVgprsFunction(processor),
];
