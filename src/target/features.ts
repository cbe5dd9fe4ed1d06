/** The first and last generation that has a feature throughout. */
type Generations = readonly [first: number, last?: number];

/**
 * What whole generations can do. The codec asks for these by name and never tests a generation.
 * A processor's row may add one that its generation lacks.
 */
const GENERATION_FEATURES = {
  /** LLVM can disassemble it, so a listing spells an immediate as LLVM does even where that loses bits. */
  'llvm-decodes': [8],
  /** 1/(2π) is an inline constant. */
  'inv-2pi': [8],
  /** `clamp` works on integer results and on compares. */
  'int-clamp': [8],
  sdwa: [8, 10],
  /** SDWA takes scalar sources, a scalar compare result and an output modifier. */
  'sdwa-scalars': [9, 10],
  dpp: [8],
  /** The DPP controls that cross rows: `wave_shl` and its like, and `row_bcast`. */
  'dpp-across-rows': [8, 9],
  /** `bound_ctrl:0` sets the bit, as AMD's own assembler had it. */
  'bound-ctrl-zero': [8, 10],
  /** `row_share`, `row_xmask` and `dpp8`. */
  dpp8: [10],
  /** VOP3, VOP3P and compares have DPP forms. */
  'vop3-dpp': [11],
  /** The second source of a VOP3 DPP form may be a scalar or a constant. */
  'dpp-scalar-src1': [12],
  'vop3-literal': [10],
  /** An instruction may read two scalars or literals, not one. */
  'dual-constant-bus': [10],
  /** `v_cmpx` writes EXEC alone. */
  'cmpx-exec-only': [10],
  /** 16-bit operands name half a VGPR. */
  true16: [11],
  /** With no mode asked for, LLVM takes `v0.l` beside `v0`. */
  'true16-by-default': [11, 11],
  wave32: [10],
  /** Both halves of a VOPD may name one source bank if they are moves. */
  'vopd-move-cache': [12],
  /** A scalar memory offset that is too large for its field may follow as a literal. */
  'smem-literal': [7, 7],
  /** A scalar memory access with a register offset always shows its immediate offset too. */
  'smem-two-offsets': [12],
  /** Scalar memory offsets are signed, except into a buffer. */
  'signed-smem-offset': [9],
  /** The offset of a plain flat access is signed, like those of global and scratch. */
  'signed-flat-offset': [12],
  /** A scratch access may have neither address register. */
  'scratch-offset-only': [11],
  /** A load may write LDS in place of a register. */
  'loads-to-lds': [6, 10],
  /** A buffer format is one number, not a data format and a number format. */
  'unified-buffer-format': [10],
  /** A buffer's scalar offset cannot be a constant. */
  'register-soffset': [12],
  /** The last address operand of an image instruction may be a range. */
  'partial-nsa': [11],
  /** A multisample load gives one component of four samples, as a gather does. */
  'msaa-gather': [11],
  /** `ds_swizzle_b32` has the FFT and ROTATE modes. */
  'swizzle-fft': [9],
  /** Each 16-bit component of a d16 access takes half a register. */
  'packed-d16': [9],
  /** A typed store fills the components that it does not name with its first one, and not with zero. */
  'stores-repeat-x': [12],
  /** Every LDS address is checked against M0. */
  'lds-bound-in-m0': [6, 8],
  /** FLAT_SCRATCH is a pair of scalar registers. */
  'flat-scratch-sgprs': [7, 9],
  /** A scalar memory instruction's immediate offset counts words, not bytes. */
  'smem-word-offset': [6, 7],
  /** A 16-bit result keeps the other half of its register if the instruction has `op_sel`. Before, it cleared it. */
  'op-sel-keeps-half': [9],
  /** Every 16-bit result keeps the other half of its register. */
  'results-keep-half': [10],
  /** Minimum and maximum obey the denormal mode. Before, they never flushed. */
  'min-max-flush': [9],
  /** Of two NaNs that are treated alike, minimum and maximum give the second. Later they give the first. */
  'min-max-second-nan': [6, 10],
  /** Sine and cosine take at most 256 turns. */
  'reduced-trig-range': [6, 8],
  /** DPP moves the second source of a reversed shift, as it does that of a reversed integer subtraction everywhere. */
  'dpp-moves-shifted-source': [8, 10],
  /** A bit of MODE makes M0 index the VGPRs. */
  'gpr-index-mode': [8, 9],
  /** `s_max` sets SCC when its sources are equal, too. */
  'max-tie-sets-scc': [12],
  /** MODE has no IEEE and DX10_CLAMP bits. Output modifiers always apply, and `clamp` turns a NaN into zero. */
  'fixed-ieee-mode': [12],
  /** An inline constant fills both halves of a dot product's source. */
  'dot-splats-constants': [11],
  /** In a wave64, `ds_permute_b32` and `ds_bpermute_b32` stay within each half. */
  'permute-within-halves': [10, 11],
  /** A buffer's descriptor chooses how its range is checked. */
  'oob-select': [10],
  /** A buffer's descriptor holds the size of a swizzled element. Later it is 4 bytes, or else 16 from gfx11 on. */
  'element-size-field': [6, 8],
  'wide-swizzle': [11],
  /** A swizzled buffer's scalar offset is part of the offset in a record, not of the base. */
  'swizzled-soffset': [12],
  /** FLAT_SCRATCH holds a size and an offset, not an address. */
  'flat-scratch-offset': [7, 8],
  /** The trap temporaries hold the IDs of the work-group and of the wave. */
  'ids-in-ttmps': [12],
} as const satisfies Record<string, Generations>;

/** What only some processors of a generation have. The instruction tables name most of these. */
const PROCESSOR_FEATURES = [
  // A target ID may set the mode.
  'xnack',
  'sramecc',
  // The additions of each CDNA design. The first brought AGPRs; the second lets memory instructions use them.
  'cdna1',
  'cdna2',
  'cdna3',
  'cdna4',
  'rdna2',
  // gfx12's matrix instructions, 8-bit floats and vector minimum and maximum, in gfx11's formats.
  'gfx1170',
  'gfx1250',
  // Each 16 lanes hold the whole of a WMMA's factors, and a 16-bit sum takes half of a register of its own.
  'replicated-wmma',
  'mad-mix',
  'fma-mix',
  'fmac',
  'dot',
  'fp8',
  'xf32',
  'bvh',
  'salu-float',
  // A range of VGPRs starts at an even one.
  'aligned-vgprs',
  // 64-bit operations have DPP forms, with the one control that broadcasts within a row.
  'dpp64',
  'literal64',
  // `s_set_vgpr_msb` chooses among four banks of 256 VGPRs.
  'vgpr-banks',
  // A packed single-precision source in SGPRs is one register, which serves both halves.
  'packed-scalar-splat',
  // A flat access may add a 32-bit VGPR to a scalar base, as a global one does.
  'flat-saddr',
  // A branch by 0x3f words misbehaves, so the assembler pads it.
  'offset-3f-bug',
] as const;

export type Feature = keyof typeof GENERATION_FEATURES | (typeof PROCESSOR_FEATURES)[number];

/** For a name in a table that is written as text, which the type checker cannot see. */
export function featureNamed(name: string): Feature {
  if (name in GENERATION_FEATURES || (PROCESSOR_FEATURES as readonly string[]).includes(name)) return name as Feature;
  throw new Error(`a table names the unknown feature '${name}'`);
}

const GENERATION_ENTRIES = Object.entries(GENERATION_FEATURES) as [Feature, Generations][];
const BY_GENERATION: (readonly Feature[])[] = [];

/** A table's conditions ask about every processor of a generation, so its list is made once. */
export function featuresOfGeneration(major: number): readonly Feature[] {
  const holds = ([, [first, last = major]]: [Feature, Generations]) => first <= major && major <= last;
  BY_GENERATION[major] ??= GENERATION_ENTRIES.filter(holds).map(([feature]) => feature);
  return BY_GENERATION[major];
}
