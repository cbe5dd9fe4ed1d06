/** The names that exist between `.kernel` and `.end_kernel`. */
import { NameTable } from '../../../core/text/name-table.js';
import type { Scanner } from '../../../core/text/scanner.js';
import { readable } from '../../../core/text/text.js';
import type { RegisterName, RegisterNames } from '../../../expr/reader.js';
import { type AsmSymbol, SymbolKind } from '../../../expr/symbol.js';
import { REGISTER_INPUTS } from '../../../object/abi/inputs.js';
import type { KernelAbi } from '../../../object/abi/kernel-abi.js';
import { formatRegisters, type Registers } from '../../../object/headers/preloaded-registers.js';
import type { Assembler } from '../../assembler.js';
import { InputWatch } from './input-watch.js';

const OFFSET_PREFIX = 'arg.';

function offsetsOf(abi: KernelAbi): [string, number][] {
  const named = [...abi.arguments, ...abi.hiddenArguments].filter(({ kind }) => kind !== 'hidden_none');
  return named.map(({ name, offset }) => [OFFSET_PREFIX + name, offset]);
}

const constantsOf = (abi: KernelAbi): [string, number][] => [
  ...offsetsOf(abi),
  ['first_free_sgpr', abi.firstFreeSgpr],
  ['first_free_vgpr', abi.firstFreeVgpr],
];

/** Comments that say what each name stands for, since an expansion shows only registers and numbers. */
export const describeNames = (abi: KernelAbi): string[] => [
  ...Object.entries(abi.registers).map(([name, registers]) => `; ${name} = ${formatRegisters(registers)}`),
  ...constantsOf(abi).map(([name, value]) => `; ${name} = ${value}`),
];

export class KernelNames implements RegisterNames {
  readonly watch: InputWatch;
  private readonly registers = new NameTable<Registers>();
  private readonly symbols: AsmSymbol[] = [];
  private readonly argumentNames: ReadonlySet<string>;

  constructor(
    private readonly assembler: Assembler,
    private readonly abi: KernelAbi,
  ) {
    this.watch = new InputWatch(assembler, abi);
    this.argumentNames = new Set(abi.arguments.map(({ name }) => name));
    for (const [name, registers] of Object.entries(abi.registers)) {
      this.registers.set(name, registers);
      if (registers.count !== 2) continue;
      this.registers.set(`${name}_lo`, { ...registers, count: 1 });
      this.registers.set(`${name}_hi`, { ...registers, count: 1, first: registers.first + 1 });
    }
  }

  find(scanner: Scanner): RegisterName | undefined {
    const registers = this.registers.find(scanner);
    if (registers) this.watch.noteUse(scanner, registers);
    return registers;
  }

  define(): void {
    const { object, parser, input } = this.assembler;
    const constants = constantsOf(this.abi);
    for (const name of [...this.registers.names, ...constants.map(([constant]) => constant)]) {
      if ((object.symbols.get(name)?.kind ?? SymbolKind.Undefined) === SymbolKind.Undefined) continue;
      parser.fail(`a kernel defines '${readable(name)}' itself: rename the source's symbol`, input.statementStart);
    }
    for (const [name, value] of constants) {
      const symbol = object.symbols.predefine(name, value);
      symbol.redefinable = false;
      this.symbols.push(symbol);
    }
    parser.expressions.objection = (name) => this.objection(name);
  }

  undefine(): void {
    const { expressions } = this.assembler.parser;
    for (const symbol of this.symbols) {
      symbol.detachReferences();
      symbol.kind = SymbolKind.Undefined;
    }
    expressions.objection = undefined;
  }

  /** Taken for undefined symbols, these names would assemble, and fail only at link time. */
  private objection(name: string): string | undefined {
    const registers = this.registers.get(name);
    if (registers)
      return `${name} is the register ${formatRegisters(registers)}, not a number: write it alone, like vcc`;
    if (name.startsWith(OFFSET_PREFIX)) return this.unknownArgument(readable(name.slice(OFFSET_PREFIX.length)));
    if (this.argumentNames.has(name)) {
      return `the argument ${readable(name)} is in memory: load it from kernarg_ptr, at the offset arg.${readable(name)}`;
    }
    const input = name.replace(/_(lo|hi)$/, '');
    if (REGISTER_INPUTS.includes(input) && !this.registers.get(input)) {
      return `the kernel has not asked for ${input}: add '.inputs ${input}' after .kernel`;
    }
    if (name !== 'scratch_buffer') return undefined;
    return this.abi.scratch.flat === 'architected'
      ? 'this GPU has no scratch buffer: use the scratch_ instructions'
      : "the kernel has no scratch: add '.scratch BYTES' after .kernel";
  }

  private unknownArgument(name: string): string {
    if (name.startsWith('hidden_')) return `the kernel has not asked for ${name}: add '.inputs ${name}' after .kernel`;
    const names = Array.from(this.argumentNames, readable);
    return `the kernel has no argument '${name}'${names.length > 0 ? `, only ${names.join(', ')}` : ''}`;
  }
}
