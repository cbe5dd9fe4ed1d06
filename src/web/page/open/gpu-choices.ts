import { byGpu } from '../../../inspect/report/orders.js';
import { processorOf } from '../../../language/text/named-target.js';

/** Each processor, and after one that has code for several settings, each of those. */
export function gpuChoices(targets: Iterable<string>): string[] {
  const sorted = [...targets].sort(byGpu);
  const hasSibling = (target: string) =>
    sorted.some((other) => other !== target && processorOf(other) === processorOf(target));
  return [...new Set(sorted.flatMap((target) => [processorOf(target), ...(hasSibling(target) ? [target] : [])]))];
}
