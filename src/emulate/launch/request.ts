/** Checks what a launch asks for against what the kernel and the GPU allow. */
import { alignUp } from '../../core/numbers.js';
import type { LoadedKernel } from '../../program/kernels.js';
import type { Processor } from '../../target/processors.js';
import { resourcesOf } from '../../target/resources.js';
import { groupCount, type Triple } from '../state/plan.js';
import { type Argument, type BoundArguments, bindArguments } from './arguments.js';
import { CallError } from './signature.js';

export interface LaunchOptions {
  /** By its mangled or demangled name. It may be left out if there is only one. */
  readonly kernel?: string;
  /** The number of work-groups in each of one to three dimensions. */
  readonly groups: number | readonly number[];
  /** The number of work-items of a work-group in each dimension. */
  readonly groupSize: number | readonly number[];
  readonly globalOffset?: number | readonly number[];
  /** One for each argument that is not hidden. */
  readonly args?: readonly Argument[];
  /** Bytes of LDS after the kernel's own and those of its arguments. */
  readonly dynamicLds?: number;
  /** Bytes of scratch for each work-item, beyond the fixed size, if the kernel's stack is dynamic. */
  readonly stackSize?: number;
  /** The launch is taken to hang once all its waves together have run more instructions. */
  readonly maxInstructions?: number;
}

export const DEFAULT_STACK_SIZE = 16 * 1024;
export const DEFAULT_MAX_INSTRUCTIONS = 1e10;
export const MAX_BUFFER_BYTES = 3 * 2 ** 30;
/** Shadow memory is up to 24 times the size of what a kernel touches. */
export const MAX_CHECKED_BYTES = 2 ** 29;
const MAX_GROUP_SIZE = 1024;
const MAX_GROUPS = 2 ** 31 - 2 ** 16;
const MAX_SCRATCH_BYTES = 256 * 1024;
const MAX_KERNARG_BYTES = 2 ** 20;

export interface Request {
  readonly kernel: LoadedKernel;
  readonly dimensions: number;
  readonly groups: Triple;
  readonly groupSize: Triple;
  readonly globalOffset: Triple;
  readonly wavesPerGroup: number;
  readonly args: BoundArguments;
  readonly kernargBytes: number;
  readonly ldsBytes: number;
  readonly scratchBytes: number;
  readonly maxInstructions: number;
}

type Refuse = (problem: string) => never;

function tripleOf(name: string, given: number | readonly number[] | undefined, least: number, refuse: Refuse): Triple {
  const values = [given].flat();
  if (
    values.length < 1 ||
    values.length > 3 ||
    !values.every((value) => Number.isSafeInteger(value) && Number(value) >= least)
  ) {
    refuse(`${name} takes one to three whole numbers of ${least} or more`);
  }
  const [x = least, y = least, z = least] = values;
  return [x, y, z];
}

function checkGeometry(
  { metadata }: LoadedKernel,
  groups: Triple,
  groupSize: Triple,
  processor: Processor,
  refuse: Refuse,
): void {
  const required = metadata?.requiredWorkGroupSize;
  if (required?.some((size, axis) => size !== groupSize[axis])) {
    refuse(`the kernel requires a work-group of ${required.join(' x ')}, not ${groupSize.join(' x ')}`);
  }
  const most = Math.min(metadata?.maxWorkGroupSize || MAX_GROUP_SIZE, MAX_GROUP_SIZE);
  if (groupCount(groupSize) > most) refuse(`a work-group may have ${most} work-items, not ${groupCount(groupSize)}`);
  if (groups.some((count, axis) => count * groupSize[axis] >= 2 ** 32))
    refuse('a dimension of the grid must have fewer than 2^32 work-items');
  if (groupCount(groups) > MAX_GROUPS) refuse(`a launch may have ${MAX_GROUPS} work-groups, not ${groupCount(groups)}`);
  if (processor.features.has('ids-in-ttmps') && Math.max(groups[1], groups[2]) > 0xffff) {
    refuse(`${processor.name} allows 65535 work-groups in y and in z`);
  }
}

export function makeRequest(kernel: LoadedKernel, processor: Processor, options: LaunchOptions): Request {
  const { header, metadata } = kernel;
  const refuse: Refuse = (problem) => {
    throw new CallError(kernel, problem);
  };
  const count = (name: 'dynamicLds' | 'stackSize' | 'maxInstructions', usual: number): number => {
    const value = options[name] ?? usual;
    const isWhole = Number.isInteger(value) || (name === 'maxInstructions' && value === Number.POSITIVE_INFINITY);
    return isWhole && value >= 0 ? value : refuse(`${name} takes a whole number, not ${value}`);
  };
  const groups = tripleOf('the number of work-groups', options.groups, 1, refuse);
  const groupSize = tripleOf('the size of a work-group', options.groupSize, 1, refuse);
  checkGeometry(kernel, groups, groupSize, processor, refuse);
  if (!Array.isArray(options.args ?? [])) refuse('args takes an array');
  const args = bindArguments(kernel, options.args ?? []);
  const dynamicLds = count('dynamicLds', 0);
  const ldsBytes = args.ldsBytes + dynamicLds;
  const mostLds = resourcesOf(processor).ldsBytes;
  if (ldsBytes > mostLds) refuse(`the launch needs ${ldsBytes} bytes of LDS, and ${processor.name} has ${mostLds}`);
  const hasStack = header.dynamicStack || metadata?.dynamicStack || options.stackSize !== undefined;
  const scratchBytes = alignUp(header.scratchBytes + (hasStack ? count('stackSize', DEFAULT_STACK_SIZE) : 0), 4);
  if (scratchBytes > MAX_SCRATCH_BYTES)
    refuse(`a work-item may have ${MAX_SCRATCH_BYTES} bytes of scratch, not ${scratchBytes}`);
  const listed = metadata?.arguments.reduce((most, { offset, size }) => Math.max(most, offset + size), 0) ?? 0;
  const kernargBytes = Math.max(header.kernargBytes, metadata?.kernargBytes ?? 0, listed, args.end);
  if (kernargBytes > MAX_KERNARG_BYTES) refuse(`the arguments may take 1 MiB, not ${kernargBytes} bytes`);
  return {
    kernel,
    dimensions: Math.max([options.groups].flat().length, [options.groupSize].flat().length),
    groups,
    groupSize,
    globalOffset: tripleOf('the global offset', options.globalOffset ?? 0, 0, refuse),
    wavesPerGroup: Math.ceil(groupCount(groupSize) / header.wavefrontSize),
    args,
    kernargBytes,
    ldsBytes,
    scratchBytes,
    maxInstructions: count('maxInstructions', DEFAULT_MAX_INSTRUCTIONS),
  };
}
