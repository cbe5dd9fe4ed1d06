import { NameTable } from '../core/text/name-table.js';
import type { Processor } from '../target/processors.js';
import type { Register, RegisterFileName } from './instruction.js';
import { NAMED_REGISTERS, REGISTER_RANGES } from './symbols.js';
import { allNames, readRows } from './table.js';

/**
 * An operand's code is the one of the hardware's 9-bit source field: scalars and constants below 256, then the
 * VGPRs. AGPRs follow, though the hardware tells them from VGPRs by another bit.
 */
export enum Code {
  Vcc = 106,
  Exec = 126,
  Zero = 128,
  Dpp8 = 233,
  Dpp8FetchInactive = 234,
  FirstFloat = 240,
  Inv2Pi = 248,
  Sdwa = 249,
  Dpp = 250,
  Vccz = 251,
  Execz = 252,
  Scc = 253,
  Literal64 = 254,
  Literal = 255,
  Vgpr = 256,
  Agpr = 512,
  End = 768,
}

/** Where an operand's value is. An operand accepts a set of these. */
export enum Place {
  None = 0,
  /** An SGPR or a trap temporary. */
  Sgpr = 1 << 0,
  Vcc = 1 << 1,
  Exec = 1 << 2,
  ExecHi = 1 << 3,
  M0 = 1 << 4,
  Null = 1 << 5,
  /** flat_scratch, xnack_mask, tba and tma. */
  Special = 1 << 6,
  /** A value that the hardware supplies at any size, such as `src_scc`. */
  Value = 1 << 7,
  LdsDirect = 1 << 8,
  Vgpr = 1 << 9,
  Agpr = 1 << 10,
  Inline = 1 << 11,
  Literal = 1 << 12,

  /** What a scalar memory instruction may load. */
  ScalarData = Sgpr | Vcc | Null | Special,
  ScalarRegister = ScalarData | Exec | ExecHi | M0,
  Scalar = ScalarRegister | Value,
  Constant = Inline | Literal,
  Vector = Vgpr | Agpr,
  /** What holds a value that an instruction can write. */
  Storage = Vector | (ScalarRegister & ~Null),
}

const PLACES: Record<string, Place> = {
  special: Place.Special,
  vcc: Place.Vcc,
  m0: Place.M0,
  null: Place.Null,
  exec: Place.Exec,
  value: Place.Value,
  'lds-direct': Place.LdsDirect,
};

/** The size of a register that fits an operand of any size. */
export const ANY_SIZE = -1;

export interface NamedRegister {
  readonly code: number;
  readonly size: number;
}

/** A register that only other processors have. Taking its name for a symbol would hide the mistake. */
export const ABSENT: NamedRegister = { code: 0, size: 0 };

/** The registers of one processor: their codes, their names and which ranges of them exist. */
export class RegisterFile {
  /** The `Place` of each code. */
  readonly places = new Int32Array(Code.End);
  readonly named: NameTable<NamedRegister>;
  readonly sgprCount: number;
  readonly firstTtmp: number;
  readonly ttmpCount: number;
  /** There are more VGPRs than a field can name, so a range may run past v255. */
  readonly vgprsOverhang: boolean;
  private readonly vectorAlignment: number;
  /** By size and code, made when first printed. */
  private readonly names: (string | undefined)[][] = [];
  private readonly specialNames = new Map<number, string>();
  /** The first code and the number of registers of each kind that the processor has. */
  private readonly kinds = new Map<RegisterFileName, readonly [first: number, count: number]>();
  private readonly specialKinds = new Map<number, RegisterFileName>();
  /** By size and code, made when first decoded. Values never change, so instructions share them. */
  private readonly values: (Register | undefined)[][] = [];

  constructor(processor: Processor) {
    const { features } = processor;
    const [lastSgpr, firstTtmp, lastTtmp] = readRows(REGISTER_RANGES, processor).map((row) => row.code);
    this.sgprCount = lastSgpr + 1;
    this.firstTtmp = firstTtmp;
    this.ttmpCount = lastTtmp + 1 - firstTtmp;
    this.vgprsOverhang = features.has('vgpr-banks');
    this.vectorAlignment = features.has('aligned-vgprs') ? 2 : 1;
    this.places
      .fill(Place.Sgpr, 0, lastSgpr + 1)
      .fill(Place.Sgpr, firstTtmp, lastTtmp + 1)
      .fill(Place.Inline, Code.Zero, Code.Zero + 64 + 16 + 1)
      .fill(Place.Inline, Code.FirstFloat, Code.Inv2Pi + (features.has('inv-2pi') ? 1 : 0))
      .fill(Place.Literal, features.has('literal64') ? Code.Literal64 : Code.Literal, Code.Literal + 1)
      .fill(Place.Vgpr, Code.Vgpr, Code.Agpr)
      .fill(features.has('cdna1') ? Place.Agpr : Place.None, Code.Agpr);
    const named = new Map<string, NamedRegister>();
    for (const name of allNames(NAMED_REGISTERS)) {
      named.set(name, ABSENT);
      if (name.endsWith('_lo')) named.set(name.slice(0, -3), ABSENT);
    }
    for (const { name, code, rest } of readRows(NAMED_REGISTERS, processor)) {
      const place = code === Code.Exec + 1 ? Place.ExecHi : PLACES[rest.split(' ')[0]];
      const isHalf = name.endsWith('_lo') || name.endsWith('_hi');
      const anySize = place === Place.Null || (place === Place.Value && !isHalf) || name.startsWith('src_flat');
      this.places[code] = place;
      named.set(name, { code, size: anySize ? ANY_SIZE : 1 });
      if (!anySize && name.endsWith('_lo')) named.set(name.slice(0, -3), { code, size: 2 });
      if (this.specialNames.has(code)) continue;
      const kind = name.replace(/^src_|_(lo|hi)$/g, '') as RegisterFileName;
      const [first, count] = this.kinds.get(kind) ?? [code, 0];
      this.specialNames.set(code, name);
      this.specialKinds.set(code, kind);
      this.kinds.set(kind, [first, count + 1]);
    }
    this.named = new NameTable(named);
    this.kinds.set('s', [0, this.sgprCount]).set('ttmp', [firstTtmp, this.ttmpCount]).set('v', [Code.Vgpr, 256]);
    if (features.has('cdna1')) this.kinds.set('a', [Code.Agpr, 256]);
  }

  /** The code of the first register of a range. Undefined where the processor has no such register. */
  encode({ file, index }: Pick<Register, 'file' | 'index'>): number | undefined {
    if (index >>> 0 !== index) return undefined;
    if (file === 'v') return index < Code.Agpr - Code.Vgpr ? Code.Vgpr + index : undefined;
    if (file === 's') return index < this.sgprCount ? index : undefined;
    const kind = this.kinds.get(file);
    return kind && index < kind[1] ? kind[0] + index : undefined;
  }

  /** The range of `size` registers from `code` on, which must be the code of a register. */
  decode(code: number, size: number): Register {
    this.values[size] ??= new Array(Code.End);
    const values = this.values[size];
    let value = values[code];
    if (!value) {
      const file = this.specialKinds.get(code) ?? this.fileOf(code)[0];
      value = Object.freeze({ kind: 'register', file, index: code - (this.kinds.get(file)?.[0] ?? 0), size });
      values[code] = value;
    }
    return value;
  }

  /** Undefined where the processor has no such register. */
  codeOf(name: string): number | undefined {
    const register = this.named.get(name);
    return register === ABSENT ? undefined : register?.code;
  }

  /** What the first code of a range must be a multiple of. */
  alignment(code: number, size: number): number {
    if (size === 1) return 1;
    if (code >= Code.Vgpr) return this.vectorAlignment;
    return size === 2 ? 2 : 4;
  }

  /** Whether `size` registers can start at `code`. */
  hasRange(code: number, size: number, unaligned = false): boolean {
    const place = this.places[code];
    if (size === 1 || place & (Place.Constant | Place.Null | Place.Value)) return true;
    if (!unaligned && code & (this.alignment(code, size) - 1)) return false;
    if (place === Place.Vgpr && this.vgprsOverhang) return true;
    if (place & (Place.Sgpr | Place.Vector)) {
      return this.places[code + size - 1] === place && (code >= this.firstTtmp || code + size <= this.sgprCount);
    }
    return size === 2 && (place & (Place.Vcc | Place.Exec | Place.Special)) !== 0;
  }

  name(code: number, size: number): string {
    this.names[size] ??= new Array(Code.End);
    const names = this.names[size];
    names[code] ??= this.spell(code, size);
    return names[code];
  }

  private spell(code: number, size: number): string {
    const special = this.specialNames.get(code);
    if (special) return size === 1 || this.places[code] === Place.Value ? special : special.replace(/_lo$/, '');
    const [prefix, first] = this.fileOf(code);
    const index = code - first;
    return size === 1 ? `${prefix}${index}` : `${prefix}[${index}:${index + size - 1}]`;
  }

  private fileOf(code: number): [prefix: RegisterFileName, first: number] {
    if (code >= Code.Agpr && !this.vgprsOverhang) return ['a', Code.Agpr];
    if (code >= Code.Vgpr) return ['v', Code.Vgpr];
    return code >= this.firstTtmp ? ['ttmp', this.firstTtmp] : ['s', 0];
  }
}
