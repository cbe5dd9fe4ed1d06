/**
 * An instruction as a value: what it does, to which operands, and with which modifiers. It is plain data that does not
 * depend on how a family spells or encodes it. The codec turns it into words and back, and `syntax/` into text and back.
 */

/**
 * What an instruction does, whatever a family calls it. An operation has the name that the latest family gives it, so
 * `v_add_u32` is `v_add_co_u32` on gfx8, where it writes a carry, and `v_add_nc_u32` on gfx9.
 */
export type Op = string;

/** The numbered files, the special registers, and the values that the hardware supplies. */
export type RegisterFileName =
  | ('s' | 'v' | 'a' | 'ttmp')
  | ('vcc' | 'exec' | 'm0' | 'null' | 'flat_scratch' | 'xnack_mask' | 'tba' | 'tma')
  | ('scc' | 'vccz' | 'execz' | 'lds_direct' | 'pops_exiting_wave_id' | 'flat_scratch_base')
  | ('shared_base' | 'shared_limit' | 'private_base' | 'private_limit');

export interface SourceModifiers {
  readonly neg?: boolean;
  readonly abs?: boolean;
  readonly sext?: boolean;
}

/** `size` registers from `index` on. `vcc_hi` is index 1 of the file `vcc`. */
export interface Register extends SourceModifiers {
  readonly kind: 'register';
  readonly file: RegisterFileName;
  readonly index: number;
  readonly size: number;
  /** Set where the instruction names half a VGPR, as in `v0.h`. */
  readonly half?: 'low' | 'high';
}

/** The bits that the operand sees, so `1.0` is 0x3f800000 for a single and 0x3c00 for a half, or an immediate field. */
export interface Constant extends SourceModifiers {
  readonly kind: 'constant';
  /** The low 32 bits, signed or unsigned. */
  readonly value: number;
  /** The high 32 bits of a 64-bit operand. If they are left out, they are those of `value` as a number. */
  readonly high?: number;
  /** The width in bits of the literal that holds it. If this is left out, the shortest encoding is used. */
  readonly literal?: 32 | 64;
}

/** A literal that a relocation fills in. */
export interface SymbolRef {
  readonly kind: 'symbol';
  readonly name: string;
}

/** The addresses of an image access, where they need not be consecutive. */
export interface RegisterList {
  readonly kind: 'list';
  readonly registers: readonly Register[];
}

/** An operand that is absent (`off`), such as the scalar base of a global load. */
export interface Off {
  readonly kind: 'off';
}

export type Operand = Register | Constant | SymbolRef | RegisterList | Off;

/** Each has the name and the number of its field. A list such as `op_sel` has bit `i` for source `i`. */
export type ModifierName =
  | ('clamp' | 'omod' | 'op_sel' | 'op_sel_hi' | 'neg_lo' | 'neg_hi' | 'bitop3' | 'byte_sel' | 'scale_sel' | 'high')
  | ('dst_sel' | 'dst_unused' | 'src0_sel' | 'src1_sel')
  | ('dpp_ctrl' | 'dpp8' | 'row_mask' | 'bank_mask' | 'bound_ctrl' | 'fi')
  | ('cbsz' | 'abid' | 'blgp' | 'neg' | 'index_key' | `matrix_${'a' | 'b'}_${'fmt' | 'scale' | 'scale_fmt' | 'reuse'}`)
  | ('offset' | 'offset0' | 'offset1' | 'offen' | 'idxen' | 'addr64' | 'format' | 'scale_offset' | 'lds' | 'gds')
  | ('glc' | 'slc' | 'dlc' | 'scc' | 'sc0' | 'sc1' | 'nt' | 'nv' | 'th' | 'scope')
  | ('dmask' | 'dim' | 'unorm' | 'r128' | 'a16' | 'd16' | 'tfe' | 'lwe' | 'da')
  | ('done' | 'compr' | 'vm' | 'row_en' | 'wait_exp' | 'wait_vdst' | 'wait_va_vdst' | 'wait_vm_vsrc')
  | ('vmcnt' | 'expcnt' | 'lgkmcnt' | 'reserved')
  | `depctr_${'hold_cnt' | 'sa_sdst' | 'va_vdst' | 'va_sdst' | 'va_ssrc' | 'va_vcc' | 'vm_vsrc'}`;

/** A modifier that is left out has its default, as in a source. A counter's default is not to wait. */
export type Modifiers = { readonly [Name in ModifierName]?: number };

export interface Instruction<O = Operand> {
  readonly op: Op;
  /** The results. An accumulator stands here alone, though it is read too. */
  readonly defs: readonly O[];
  /** The sources, in the order in which they are written. `off` may be left out at the end. */
  readonly uses: readonly O[];
  readonly modifiers: Modifiers;
  /** The second half of a dual-issue instruction. */
  readonly dual?: Instruction<O>;
  /** The encoding, such as `VOP3` or `VOP2+SDWA`. If it is left out, the shortest that fits is taken. */
  readonly form?: string;
  /**
   * For words that no ordinary instruction gives, as with `flip:[…]` in a source. The rules across operands are waived,
   * and each number is XORed into a word.
   */
  readonly flip?: readonly number[];
}

export const OFF: Off = Object.freeze({ kind: 'off' });

export const register = (file: RegisterFileName, index = 0, size = 1): Register => ({
  kind: 'register',
  file,
  index,
  size,
});

export const constant = (value: number): Constant => ({ kind: 'constant', value });

export const instruction = (
  op: Op,
  defs: readonly Operand[],
  uses: readonly Operand[],
  modifiers: Modifiers = {},
): Instruction => ({ op, defs, uses, modifiers });

/** What `dst_sel`, `src0_sel` and `src1_sel` of an SDWA instruction choose. */
export enum Selection {
  Byte0,
  Byte1,
  Byte2,
  Byte3,
  Word0,
  Word1,
  Dword,
}

/** What `dst_unused` does with the bits that `dst_sel` leaves out. */
export enum UnusedBits {
  Pad,
  Extend,
  Preserve,
}

/** The bit of `op_sel` that belongs to the result. */
export const RESULT_HALF = 3;
