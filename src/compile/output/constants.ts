/** Evaluates the constant expressions of initialisers and aliases. */
import { bitsOf, layoutOf, sizeOf } from '../../llvm-ir/layout.js';
import { type Global, type Instruction, IrError, type Value } from '../../llvm-ir/module.js';
import { AddressSpace, formatType, type PointerType, type Type } from '../../llvm-ir/types.js';

/** The bits of a scalar or a vector, to which the linker adds the address of `global`. */
export interface Evaluated {
  readonly bits: bigint;
  readonly global?: Global;
}

/** The null pointer of these spaces is all ones, since their address 0 is in use. IR's `null` is still 0 there. */
const isSegment = (space: number): boolean =>
  space === AddressSpace.Local || space === AddressSpace.Private || space === AddressSpace.Region;

const ARITHMETIC: Readonly<Record<string, (a: bigint, b: bigint, width: number) => bigint>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shl: (a, b, width) => (b < width ? a << b : 0n),
  lshr: (a, b) => a >> b,
  ashr: (a, b, width) => BigInt.asIntN(width, a) >> b,
};

class Evaluator {
  constructor(
    private readonly position: number,
    private readonly throughAliases: boolean,
  ) {}

  value(value: Value): Evaluated {
    switch (value.kind) {
      case 'scalar':
        return { bits: value.bits };
      case 'zero':
      case 'undefined':
        return { bits: 0n };
      case 'alias':
        return this.throughAliases ? this.value(value.aliasee) : { bits: 0n, global: value };
      case 'function':
      case 'variable':
        return { bits: 0n, global: value };
      case 'aggregate': {
        const join = (bits: bigint, element: Value) =>
          (bits << BigInt(this.width(element.type))) | this.number(element);
        return { bits: value.elements.reduceRight(join, 0n) };
      }
      case 'instruction': {
        const { bits, global } = this.expression(value);
        return { bits: BigInt.asUintN(this.width(value.type), bits), global };
      }
      default:
        return this.refuse(`a constant of type ${formatType(value.type)} is not supported here`);
    }
  }

  private width(type: Type): number {
    if (type.kind === 'vector') return bitsOf(type.element) * type.count;
    if (type.kind === 'integer' || type.kind === 'float' || type.kind === 'pointer') return bitsOf(type);
    return this.refuse(`a constant expression of type ${formatType(type)} is not supported`);
  }

  private number(value: Value): bigint {
    const { bits, global } = this.value(value);
    return global ? this.refuse('no relocation can compute this from an address') : bits;
  }

  private expression(expression: Instruction): Evaluated {
    const { opcode, operands, type } = expression;
    if (opcode === 'bitcast') return this.value(operands[0]);
    if (type.kind === 'vector') this.refuse(`a constant ${opcode} of vectors is not supported`);
    switch (opcode) {
      case 'getelementptr':
        return this.element(expression);
      case 'addrspacecast':
        return this.castSpace(operands[0], type as PointerType);
      case 'trunc':
      case 'zext':
      case 'ptrtoint':
      case 'ptrtoaddr':
      case 'inttoptr':
        return this.resize(operands[0], type);
      case 'sext':
        return { bits: this.signed(operands[0]) };
      default:
        return this.arithmetic(expression);
    }
  }

  private signed(value: Value): bigint {
    return BigInt.asIntN(this.width(value.type), this.number(value));
  }

  /** A relocation can drop the high half of an address, but cannot then extend it. */
  private resize(value: Value, to: Type): Evaluated {
    return this.width(to) > this.width(value.type) ? { bits: this.number(value) } : this.value(value);
  }

  private castSpace(pointer: Value, to: PointerType): Evaluated {
    const from = (pointer.type as PointerType).space;
    if (isSegment(to.space)) return { bits: this.number(pointer) || -1n };
    if (!isSegment(from)) return this.resize(pointer, to);
    const { bits, global } = this.value(pointer);
    if (!global && bits === 0xffffffffn) return { bits: 0n };
    return this.refuse(`the flat address of a pointer in address space ${from} is not known until a kernel runs`);
  }

  private element({ operands: [base, ...indices], elementType }: Instruction): Evaluated {
    let { bits, global } = this.value(base);
    let type = elementType as Type;
    for (const [depth, operand] of indices.entries()) {
      const index = this.signed(operand);
      if (depth > 0 && type.kind === 'struct') {
        bits += BigInt(layoutOf(type).offsets[Number(index)]);
        type = (type.fields as readonly Type[])[Number(index)];
        continue;
      }
      if (depth > 0 && (type.kind === 'array' || type.kind === 'vector')) type = type.element;
      bits += index * BigInt(sizeOf(type));
    }
    return { bits, global };
  }

  private arithmetic({ opcode, operands, type }: Instruction): Evaluated {
    const compute = ARITHMETIC[opcode] ?? this.refuse(`a constant ${opcode} is not supported here`);
    const [a, b] = operands.map((operand) => this.value(operand));
    const bits = compute(a.bits, b.bits, this.width(type));
    if (!a.global && !b.global) return { bits };
    if (opcode === 'add' && !(a.global && b.global)) return { bits, global: a.global ?? b.global };
    if (opcode === 'sub' && !b.global) return { bits, global: a.global };
    if (opcode === 'sub' && a.global === b.global) return { bits };
    return this.refuse(`no relocation can compute this ${opcode} of an address`);
  }

  private refuse(message: string): never {
    throw new IrError(message, this.position);
  }
}

/** `position` is where an error points. */
export const evaluate = (value: Value, position: number, throughAliases = false): Evaluated =>
  new Evaluator(position, throughAliases).value(value);
