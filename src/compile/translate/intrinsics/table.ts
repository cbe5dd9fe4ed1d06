/** Finds an intrinsic by its name, and checks the call against its signature. */
import { readable } from '../../../core/text/text.js';
import type { CallDetails, Instruction } from '../../../llvm-ir/module.js';
import { type FunctionType, formatType } from '../../../llvm-ir/types.js';
import { MissingOperation } from '../../ir/builder.js';
import type { Translation } from '../translation.js';
import { undefinedOf, type Values } from '../values.js';
import { findAmdIntrinsic, purposeOf } from './amd/table.js';
import { GENERIC_INTRINSICS } from './generic/generic.js';
import { type Handler, type Intrinsic, matchSignature } from './intrinsic.js';

const INTRINSICS: ReadonlyMap<string, Intrinsic> = new Map(Object.entries(GENERIC_INTRINSICS));

const find = (name: string): Intrinsic | undefined => INTRINSICS.get(name) ?? findAmdIntrinsic(name);

/** A suffix that spells a type. Some generators write the type as IR does. */
const TYPE_SUFFIX = /\.(v\d+)?([if]\d+|bf16|p\d+\w*|half|bfloat|float|double|sl_\w+)$/;

export interface KnownIntrinsic {
  readonly name: string;
  readonly type: FunctionType;
  readonly handler: Handler;
  readonly immediates: readonly number[];
}

function lookUp(t: Translation, spelling: string, type: FunctionType): KnownIntrinsic | undefined {
  let name = spelling.slice('llvm.'.length);
  let intrinsic = find(name);
  while (!intrinsic && TYPE_SUFFIX.test(name)) {
    name = name.replace(TYPE_SUFFIX, '');
    intrinsic = find(name);
  }
  if (!intrinsic) return undefined;
  const [signature, handler] = intrinsic;
  const immediates = matchSignature(signature, type.result, type.parameters);
  if (!immediates) throw t.error(`@${readable(spelling)} cannot have the type ${formatType(type)}`);
  return { name, type, handler, immediates };
}

function refuse(t: Translation, spelling: string, { result }: FunctionType, why: string): Values {
  t.refuseIfReached(`the intrinsic @${readable(spelling)} ${why}`);
  return undefinedOf(t.b, result);
}

function checkImmediates(
  t: Translation,
  spelling: string,
  { immediates }: KnownIntrinsic,
  args: readonly Values[],
): void {
  const variable = immediates.find((at) => !args[at].every(({ isConstant }) => isConstant));
  if (variable !== undefined) throw t.error(`argument ${variable + 1} of @${readable(spelling)} must be a constant`);
}

export function translateIntrinsic(
  t: Translation,
  spelling: string,
  instruction: Instruction,
  args: readonly Values[],
): Values {
  const {
    b,
    program: { intrinsics },
  } = t;
  const { type } = instruction.call as CallDetails;
  let known = intrinsics.get(spelling);
  if (known?.type !== type) {
    known = lookUp(t, spelling, type);
    if (known) intrinsics.set(spelling, known);
  }
  if (!known) {
    const purpose = purposeOf(spelling.slice('llvm.'.length));
    return refuse(
      t,
      spelling,
      type,
      purpose ? `is for ${purpose}, which the compiler does not support` : 'is not supported',
    );
  }
  if (known.immediates.length > 0) checkImmediates(t, spelling, known, args);
  const { block } = b;
  try {
    return known.handler({ t, b, name: known.name, instruction, type: type.result, types: type.parameters, args });
  } catch (error) {
    if (!(error instanceof MissingOperation)) throw error;
    const lack = `is not available on ${t.target.processor.name}`;
    // A loop that was left half made could not be put right.
    if (b.block !== block) throw t.error(`the intrinsic @${readable(spelling)} ${lack}`);
    return refuse(t, spelling, type, lack);
  }
}
