/** Where the GPU can, the launch puts a kernel's leading `inreg` arguments in the SGPRs after the other inputs. */
import { kernelPreloads } from '../../object/abi/preloads.js';
import { resourcesOf } from '../../target/resources.js';
import { Builder } from '../ir/builder.js';
import { type Node, Op } from '../ir/node.js';
import { rewrite } from '../optimize/rewrite.js';
import type { Translation } from '../translate/translation.js';
import { placeKernelArguments } from './kernel-arguments.js';

/** The name of the input that is a word of the kernarg segment. */
export const preloadedWord = (index: number): string => `kernarg_word_${index}`;

/** Up to the last that the kernel reads. */
export const countPreloadedWords = (inputs: ReadonlySet<string>): number =>
  Math.max(0, ...[...inputs].map((name) => Number(/^kernarg_word_(\d+)$/.exec(name)?.[1] ?? -1) + 1));

function preloadableWords({ func, target }: Translation, inputs: ReadonlySet<string>): number {
  // Whether there are spills, which need the inputs for scratch, is not known yet.
  const free = resourcesOf(target.processor).userSgprs - kernelPreloads(target, inputs, true).userSgprs;
  let end = 0;
  for (const { argument, isByReference, offset, size } of placeKernelArguments(func, target).placed) {
    if (!argument.attributes.has('inreg') || isByReference || offset + size > 4 * free) break;
    end = offset + size;
  }
  return Math.ceil(end / 4);
}

/** Gives undefined for a node that is no load from a known place in the kernarg segment. */
function kernargOffset({ op, args: [address] }: Node): number | undefined {
  if (op !== Op.Load) return undefined;
  const [base, offset] = address.op === Op.Add && address.args[1].isConstant ? address.args : [address];
  return base.op === Op.Input && base.detail === 'kernarg_ptr' && !offset?.extra ? (offset?.imm ?? 0) >>> 0 : undefined;
}

export function hasPreloadedArguments({ func, settings, target }: Translation): boolean {
  const canPreload =
    resourcesOf(target.processor).kernargPreload && target.triple.os === 'amdhsa' && target.codeObjectVersion > 2;
  return settings.isKernel && canPreload && (func.arguments[0]?.attributes.has('inreg') ?? false);
}

/** Replaces their loads in an optimised body, which has shown what other `inputs` the kernel needs. */
export function preloadArguments(t: Translation, inputs: ReadonlySet<string>): void {
  const { body, isa } = t;
  const [entry] = body.blocks;
  const rest = entry.nodes.splice(0);
  const atStart = new Builder(body, isa, entry);
  const words = Array.from({ length: preloadableWords(t, inputs) }, (_, i) =>
    atStart.node(Op.Input, 1, [], 0, 0, preloadedWord(i)),
  );
  entry.nodes = entry.nodes.concat(rest);
  // Older firmware leaves it to the kernel to load them.
  if (inputs.has('kernarg_ptr')) t.neededInputs.add('kernarg_ptr');
  const replace = (b: Builder, node: Node): Node | undefined => {
    const offset = kernargOffset(node);
    if (offset === undefined) return undefined;
    const { bytes, isSigned = false } = node.access;
    const [first, within] = [offset >>> 2, offset & 3];
    if (first + node.size > words.length || within + Math.min(bytes, 4) > 4) return undefined;
    const whole = b.tuple(words.slice(first, first + node.size));
    return bytes < 4 ? b.clean(b.lshr(whole, 8 * within), 8 * bytes, isSigned) : whole;
  };
  rewrite(body, isa, replace);
}
