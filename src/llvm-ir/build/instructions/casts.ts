import { IrError, type Opcode } from '../../module.js';
import type { Type } from '../../types.js';
import { quoteType } from '../messages.js';
import { lengthOf, scalarOf } from '../type-table.js';

interface CastRule {
  readonly from: Type['kind'];
  readonly to: Type['kind'];
  /** The sign of the change in width, where it is fixed. */
  readonly growth: number;
  readonly purpose: string;
}

const rule = (from: Type['kind'], to: Type['kind'], growth: number, purpose: string): CastRule => ({
  from,
  to,
  growth,
  purpose,
});

const WIDEN = rule('integer', 'integer', 1, 'an integer to a wider one');
const TO_INTEGER = rule('float', 'integer', 0, 'a float to an integer');
const TO_FLOAT = rule('integer', 'float', 0, 'an integer to a float');
const TO_ADDRESS = rule('pointer', 'integer', 0, 'a pointer to an integer');

const RULES = new Map<Opcode, CastRule>([
  ['trunc', rule('integer', 'integer', -1, 'an integer to a narrower one')],
  ['zext', WIDEN],
  ['sext', WIDEN],
  ['fptrunc', rule('float', 'float', -1, 'a float to a narrower one')],
  ['fpext', rule('float', 'float', 1, 'a float to a wider one')],
  ['fptoui', TO_INTEGER],
  ['fptosi', TO_INTEGER],
  ['uitofp', TO_FLOAT],
  ['sitofp', TO_FLOAT],
  ['ptrtoint', TO_ADDRESS],
  ['ptrtoaddr', TO_ADDRESS],
  ['inttoptr', rule('integer', 'pointer', 0, 'an integer to a pointer')],
  ['addrspacecast', rule('pointer', 'pointer', 0, 'a pointer to one in another address space')],
]);

const widthOf = (type: Type): number => (type.kind === 'integer' || type.kind === 'float' ? type.bits : 0);

/** Why the cast is invalid, if it is. */
function faultOf(opcode: Opcode, source: Type, target: Type): string | undefined {
  const from = scalarOf(source);
  const to = scalarOf(target);
  const rule = RULES.get(opcode);
  if (rule) {
    const isRightWidth = rule.growth === 0 || Math.sign(widthOf(to) - widthOf(from)) === rule.growth;
    if (from.kind !== rule.from || to.kind !== rule.to || from === to || !isRightWidth) {
      return `it converts ${rule.purpose}`;
    }
    return lengthOf(source) === lengthOf(target) ? undefined : 'it keeps the number of elements';
  }
  const fromCount = lengthOf(source) || 1;
  const toCount = lengthOf(target) || 1;
  if (from.kind === 'pointer' || to.kind === 'pointer') {
    return from === to && fromCount === toCount ? undefined : 'a pointer must stay one in the same address space';
  }
  if (widthOf(from) === 0 || widthOf(to) === 0) return 'it converts only scalars and vectors';
  return widthOf(from) * fromCount === widthOf(to) * toCount ? undefined : 'their sizes differ';
}

export function checkCast(opcode: Opcode, source: Type, target: Type, position: number): void {
  const fault = faultOf(opcode, source, target);
  if (fault)
    throw new IrError(`'${opcode}' cannot convert ${quoteType(source)} to ${quoteType(target)}: ${fault}`, position);
}
