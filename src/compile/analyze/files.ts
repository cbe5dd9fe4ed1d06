/** Chooses the register file of each value. A uniform one stays scalar if the scalar unit can compute it from scalars. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { unitOf } from '../../isa/roles.js';
import type { Body } from '../ir/body.js';
import { shiftOf } from '../ir/fold/integers.js';
import { type Behaviour, BOOL, type File, Format, type Node, Op } from '../ir/node.js';

function hasScalarForm(node: Node, isa: InstructionSet): boolean {
  switch (node.op) {
    case Op.MulHigh:
      return isa.findOp('s_mul_hi_u32') !== undefined;
    case Op.MulWide:
      return isa.findOp('s_mul_hi_u32') !== undefined || shiftOf(node) !== undefined;
    case Op.Halves:
      return isa.findOp('s_pack_ll_b32_b16') !== undefined;
    case Op.FAdd:
    case Op.FMul:
    case Op.Fma:
      return node.imm <= Format.F32 && isa.findOp('s_add_f32') !== undefined;
    case Op.Machine:
      return node.machine.scalarOp !== undefined && isa.findOp(node.machine.scalarOp) !== undefined;
    default:
      return true;
  }
}

function fixedFile(node: Node, isa: InstructionSet, usesAgprs: boolean): File | undefined {
  switch (node.op) {
    case Op.Load:
      return node.access.isScalar ? 's' : 'v';
    case Op.Custom: {
      const { file, uniformity } = node.detail as Behaviour;
      return file ?? (uniformity === 'uniform' ? 's' : 'v');
    }
    case Op.PreferScalar:
      return node.isDivergent ? 'v' : 's';
    case Op.Extract:
      return node.args[0].file;
    case Op.Machine: {
      const definition = isa.definitionOf(node.machine.op);
      const unit = unitOf(definition);
      if (unit === 'mfma' && usesAgprs) return 'a';
      return unit === 'salu' || unit === 'smem' || /^[sr]$/.test(definition.results[0]?.places ?? '') ? 's' : undefined;
    }
    default:
      return undefined;
  }
}

function fileOf(node: Node, isa: InstructionSet, usesAgprs: boolean): File {
  const { op, args } = node;
  if (node.size <= BOOL) return 's';
  const fixed = fixedFile(node, isa, usesAgprs);
  if (fixed) return fixed;
  // An accumulator stays where the products have it, on its way round a loop too.
  if ((op === Op.Phi || op === Op.Tuple || op === Op.Opaque) && args.some(({ file }) => file === 'a')) return 'a';
  if (node.isDivergent) return 'v';
  for (let i = 0; i < args.length; i++) if (args[i].file !== 's') return 'v';
  return hasScalarForm(node, isa) ? 's' : 'v';
}

/** A value that goes round more phis than this stays where it is, and is copied. */
const MOST_ROUNDS = 8;

export function chooseFiles({ blocks, loops }: Body, isa: InstructionSet, usesAgprs: boolean): void {
  // A loop's phis are met before their later arguments, which may have a file from an earlier attempt.
  for (const { header } of loops) for (const { args } of header.phis) for (const arg of args) arg.file = 's';
  for (let round = 0; round < MOST_ROUNDS; round++) {
    for (const { phis, nodes } of blocks) {
      for (const phi of phis) phi.file = fileOf(phi, isa, usesAgprs);
      for (let i = 0; i < nodes.length; i++) nodes[i].file = fileOf(nodes[i], isa, usesAgprs);
    }
    if (loops.every(({ header }) => header.phis.every((phi) => phi.file === fileOf(phi, isa, usesAgprs)))) return;
  }
}
