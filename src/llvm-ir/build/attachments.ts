/** Checks the attachments whose contents bear on the code. */
import { type Instruction, IrError, type Metadata, type ScalarConstant } from '../module.js';
import type { Type } from '../types.js';
import { holdsFloats } from './instructions/arithmetic.js';
import { quoteType } from './messages.js';
import { FLOATS, I32, scalarOf } from './type-table.js';

const isConstantOf = (node: Metadata, type: Type): boolean =>
  typeof node === 'object' && 'kind' in node && node.kind === 'scalar' && node.type === type;

const isTupleOf = (node: Metadata, type: Type): node is readonly ScalarConstant[] =>
  Array.isArray(node) && node.length > 0 && node.every((element) => isConstantOf(element, type));

function checkRanges(name: string, node: Metadata, type: Type, position: number): void {
  if (node === undefined) return;
  if (type.kind !== 'integer' || !isTupleOf(node, type) || node.length % 2 !== 0) {
    throw new IrError(`'!${name}' must be pairs of integers of type ${quoteType(type)}`, position);
  }
  if (node.some(({ bits }, i) => i % 2 === 1 && bits === node[i - 1].bits)) {
    throw new IrError(`the bounds of a range in '!${name}' must differ`, position);
  }
}

export function checkAttachments({ metadata, type, position }: Instruction): void {
  if (!metadata || (metadata.size === 1 && metadata.has('dbg'))) return;
  checkRanges('range', metadata.get('range'), scalarOf(type), position);
  checkRanges('noalias.addrspace', metadata.get('noalias.addrspace'), I32, position);
  const accuracy = metadata.get('fpmath');
  if (accuracy !== undefined && !(holdsFloats(type) && isTupleOf(accuracy, FLOATS.float) && accuracy.length === 1)) {
    throw new IrError("'!fpmath' must be one 'float', on an instruction whose result is a float", position);
  }
}
