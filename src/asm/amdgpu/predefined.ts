import { type AsmSymbol, SymbolKind } from '../../expr/symbol.js';
import { UCODE_VERSION_FLAGS, UCODE_VERSIONS } from '../../isa/symbols.js';
import { totalVgprs } from '../../object/occupancy.js';
import type { RegisterUse } from '../../syntax/statement-encoder.js';
import type { Target } from '../../target/target.js';
import type { Assembler } from '../assembler.js';
import type { RegisterCounters } from '../extension.js';

const COUNTER_NAME = /^\.(amdgcn\.next_free_[sv]gpr|kernel\.[asv]gpr_count)$/;

const isBelow = (symbol: AsmSymbol | undefined, count: number): boolean =>
  symbol?.kind === SymbolKind.Constant && symbol.hi === 0 && symbol.lo >>> 0 < count;

function raiseUntilRestored(counts: readonly [AsmSymbol | undefined, number][]): () => void {
  const saved: [AsmSymbol, number][] = [];
  for (const [symbol, count] of counts) {
    if (!symbol || !isBelow(symbol, count)) continue;
    saved.push([symbol, symbol.lo]);
    symbol.assignConstant(count, 0);
  }
  return () => {
    for (const [symbol, count] of saved) symbol.assignConstant(count, 0);
  };
}

/** The symbols that the assembler defines, and keeps up to date as instructions name registers. */
export class PredefinedSymbols implements RegisterCounters {
  /** `.amdgcn.next_free_*`, which the source may assign. */
  private nextFreeVgpr: AsmSymbol | undefined = undefined;
  private nextFreeSgpr: AsmSymbol | undefined = undefined;
  /** What `.kernel.*_count` is made from: the registers since the last `.amdgpu_hsa_kernel`. */
  private countsKernel = false;
  private sgprs = 0;
  private vgprs = 0;
  private agprs = 0;

  constructor(
    private readonly assembler: Assembler,
    private target: Target,
  ) {
    for (const [name, value] of Object.entries({ ...UCODE_VERSIONS, ...UCODE_VERSION_FLAGS })) this.define(name, value);
    if (assembler.options.dialect === 'native') this.define('.wavesmith.native', 1);
    this.retarget(target);
  }

  /** LLVM has one family of names for each ABI. The native dialect has both, since its source may yet choose. */
  retarget(target: Target): void {
    const { isa, triple, codeObjectVersion } = target;
    const native = this.assembler.options.dialect === 'native';
    const modern = triple.os === 'amdhsa' && codeObjectVersion > 2 && isa.major > 0;
    const defineVersion = (stem: string, major: string, provisional: boolean) => {
      // A source that tests the generation before it names its GPU should not be told 0.
      if (native && isa.major === 0) return;
      for (const [part, value] of Object.entries({ [major]: isa.major, minor: isa.minor, stepping: isa.stepping })) {
        const symbol = this.define(stem + part, value);
        symbol.provisional = provisional && symbol.order === 0;
      }
    };
    this.target = target;
    if (native && isa.major > 0) this.define('.amdgcn.wavefront_size', target.wavefrontSize);
    if (native || modern) {
      defineVersion('.amdgcn.gfx_generation_', 'number', !modern);
      this.nextFreeVgpr ??= this.define('.amdgcn.next_free_vgpr', 0);
      this.nextFreeSgpr ??= this.define('.amdgcn.next_free_sgpr', 0);
    }
    if (native || !modern) {
      defineVersion('.option.machine_version_', 'major', modern);
      this.countsKernel = true;
      this.publishKernelCounts();
    }
  }

  beginKernel(): void {
    this.sgprs = 0;
    this.vgprs = 0;
    this.agprs = 0;
    this.publishKernelCounts();
  }

  /** Runs for every instruction: the usual case is a few comparisons. */
  count({ nextFreeSgpr, nextFreeVgpr, nextFreeAgpr }: RegisterUse): void {
    if (this.nextFreeVgpr) this.raise(this.nextFreeVgpr, nextFreeVgpr);
    if (this.nextFreeSgpr) this.raise(this.nextFreeSgpr, nextFreeSgpr);
    if (this.raisesKernel(nextFreeSgpr, nextFreeVgpr, nextFreeAgpr)) {
      this.sgprs = Math.max(this.sgprs, nextFreeSgpr);
      this.vgprs = Math.max(this.vgprs, nextFreeVgpr);
      this.agprs = Math.max(this.agprs, nextFreeAgpr);
      this.publishKernelCounts();
    }
  }

  includes(symbol: AsmSymbol): boolean {
    return COUNTER_NAME.test(symbol.name);
  }

  /** Runs for every expression of an instruction: the usual case is a few comparisons. */
  raiseForNow({ nextFreeSgpr, nextFreeVgpr, nextFreeAgpr }: RegisterUse): (() => void) | undefined {
    const raisesKernel = this.raisesKernel(nextFreeSgpr, nextFreeVgpr, nextFreeAgpr);
    if (!raisesKernel && !isBelow(this.nextFreeSgpr, nextFreeSgpr) && !isBelow(this.nextFreeVgpr, nextFreeVgpr)) {
      return undefined;
    }
    const counts: [AsmSymbol | undefined, number][] = [
      [this.nextFreeSgpr, nextFreeSgpr],
      [this.nextFreeVgpr, nextFreeVgpr],
    ];
    if (raisesKernel) {
      const { symbols } = this.assembler.object;
      const [vgprs, agprs] = [Math.max(this.vgprs, nextFreeVgpr), Math.max(this.agprs, nextFreeAgpr)];
      this.forKernelCounts(nextFreeSgpr, vgprs, agprs, (name, count) => counts.push([symbols.get(name), count]));
    }
    return raiseUntilRestored(counts);
  }

  private raisesKernel(sgprs: number, vgprs: number, agprs: number): boolean {
    return this.countsKernel && (sgprs > this.sgprs || vgprs > this.vgprs || agprs > this.agprs);
  }

  private raise(symbol: AsmSymbol, count: number): void {
    if (count === 0 || (symbol.kind === SymbolKind.Constant && symbol.hi === 0 && symbol.lo >= count)) return;
    const { parser, input } = this.assembler;
    const present = symbol.kind === SymbolKind.Constant ? symbol.toNumber() : parser.evaluateNow(symbol.reference());
    if (present === undefined) {
      parser.fail(
        `${symbol.name} counts the registers in use, so it must be set to a number that is known here`,
        input.statementStart,
      );
    } else if (present < count) {
      symbol.assignConstant(count, 0);
    }
  }

  private forKernelCounts(sgprs: number, vgprs: number, agprs: number, visit: (name: string, count: number) => void) {
    const { processor } = this.target;
    visit('.kernel.sgpr_count', sgprs);
    visit('.kernel.vgpr_count', totalVgprs(processor, agprs, vgprs));
    if (processor.features.has('cdna1')) visit('.kernel.agpr_count', agprs);
  }

  private publishKernelCounts(): void {
    this.forKernelCounts(this.sgprs, this.vgprs, this.agprs, this.define);
  }

  private readonly define = (name: string, value: number): AsmSymbol =>
    this.assembler.object.symbols.predefine(name, value);
}
