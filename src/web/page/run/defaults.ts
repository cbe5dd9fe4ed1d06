/** The launch that the form shows for a kernel: what was stored, or else a comment's, or else a guess. */
import type { WrittenArgument } from '../../../api/launch/syntax.js';
import { formatNumber, typeOfSize } from '../../../array/elements.js';
import type { ParameterInfo, Signature } from '../../protocol/run.js';
import type { ArgumentFields, KernelLaunch, StoredLaunch } from '../documents/launch.js';
import { type CommentedLaunch, commentedLaunches } from './launch-comment.js';

const GROUPS = 4;

/** For a kernel with no metadata. */
export const unlisted = (kind: ParameterInfo['kind'], index: number): ParameterInfo => ({
  name: `${index + 1}`,
  kind,
  size: 4,
  declared: '',
  element: undefined,
});

/** A buffer has an element for each work-item, and an integer is likely to be their count. */
export function guessArgument({ name, kind, size, element }: ParameterInfo, items = 256): ArgumentFields {
  const type = element ?? (kind === 'value' ? (typeOfSize('signed', size)?.name ?? 'bytes') : 'f32');
  const number = type === 'bytes' ? '00'.repeat(size) : /^[iu](32|64)$/.test(type) && size <= 8 ? `${items}` : '1';
  return {
    name,
    kind,
    type,
    shape: `${items}`,
    fill: type.endsWith('8') ? 'random' : 'ramp',
    value: { pointer: '1', value: number, lds: `${4 * items}`, other: '' }[kind],
    seed: '0',
    file: '',
  };
}

function kindOf({ kind }: WrittenArgument): ParameterInfo['kind'] {
  if (kind === 'lds') return kind;
  return kind === 'number' || kind === 'value' ? 'value' : 'pointer';
}

function fieldsOf(argument: WrittenArgument, { size, element }: ParameterInfo): Partial<ArgumentFields> {
  const text = argument.text.slice(argument.name === undefined ? 0 : argument.name.length + 1);
  switch (argument.kind) {
    case 'null':
      return { fill: 'null' };
    case 'lds':
      return { value: `${argument.size}` };
    case 'file':
      return { fill: 'file', file: argument.path };
    case 'number': {
      const kind = typeof argument.value === 'bigint' ? (argument.value < 0 ? 'signed' : 'unsigned') : 'float';
      return { type: element ?? typeOfSize(kind, size)?.name ?? 'f32', value: text };
    }
    case 'value':
      return { type: text.slice(0, text.indexOf(':')), value: text.slice(text.indexOf(':') + 1) };
    case 'new': {
      const { type, fill } = argument;
      const array = { type: type.name, shape: argument.shape.join(',') };
      if (fill === 'arange') return { ...array, fill: 'ramp' };
      if ('seed' in fill) return { ...array, fill: 'random', seed: `${fill.seed}` };
      if (fill.length === 0) return { ...array, fill: 'zeros' };
      return { ...array, fill: 'constant', value: fill.map((each) => formatNumber(type, each)).join(',') };
    }
  }
}

const isFor = ({ flags }: CommentedLaunch, { name, shortName }: Signature): boolean =>
  [name, shortName].includes(flags.get('kernel') ?? name);

/** Each parameter, with the comment's argument for it if there is one of the right kind. */
function matchArguments(signature: Signature, written: readonly WrittenArgument[]) {
  const unnamed = written.filter((argument) => !signature.parameters || argument.name === undefined);
  const parameters = signature.parameters ?? written.map((argument, index) => unlisted(kindOf(argument), index));
  return parameters.map((parameter, index) => {
    const named = written.find((each) => each.name === parameter.name || each.name === `${index + 1}`);
    const argument = (signature.parameters && named) || unnamed.shift();
    const fits =
      parameter.kind === 'other' ? argument?.kind === 'null' : argument && kindOf(argument) === parameter.kind;
    return { parameter, argument: fits ? argument : undefined };
  });
}

/** Why the first launch differs from what the source's comment says, if it does. */
export function commentProblem(signature: Signature, all: readonly Signature[], text: string): string | undefined {
  const comments = commentedLaunches(text);
  const comment = comments.find((each) => isFor(each, signature));
  if (!comment) {
    const stray = comments.find((each) => !all.some((kernel) => isFor(each, kernel)));
    return stray && `there is no kernel '${stray.flags.get('kernel')}'`;
  }
  if (comment.problem) return comment.problem;
  const matches = matchArguments(signature, comment.args);
  const missing = matches.find(({ argument }) => !argument);
  if (missing) return `it has nothing that suits the argument '${missing.parameter.name}'`;
  const extra = comment.args.find((each) => !matches.some(({ argument }) => argument === each));
  return extra && `the kernel has no argument for '${extra.text}'`;
}

export function firstLaunch(signature: Signature, text: string): KernelLaunch {
  const { name, groupSize } = signature;
  const comment = commentedLaunches(text).find((each) => isFor(each, signature));
  const items = groupSize.reduce((a, b) => a * b, GROUPS);
  return {
    kernel: name,
    groups: comment?.flags.get('groups') ?? `${GROUPS}`,
    groupSize: comment?.flags.get('group-size') ?? groupSize.join(',').replace(/(,1)+$/, ''),
    dynamicLds: comment?.flags.get('dynamic-lds') ?? '0',
    check: true,
    profile: true,
    args: matchArguments(signature, comment?.args ?? []).map(({ parameter, argument }) => ({
      ...guessArgument(parameter, items),
      ...(argument && fieldsOf(argument, parameter)),
    })),
  };
}

/** A stored argument is found by its name and its kind, so a kernel's arguments may change. So may its name. */
export function launchFor(
  signature: Signature,
  all: readonly Signature[],
  stored: StoredLaunch | undefined,
  text: string,
): KernelLaunch {
  const first = firstLaunch(signature, text);
  const launches = stored?.kernels ?? [];
  const saved =
    launches.find(({ kernel }) => kernel === signature.name) ?? (all.length === 1 ? launches[0] : undefined);
  if (!saved) return first;
  const args = signature.parameters?.map(({ name, kind, element }, index): ArgumentFields => {
    const fields = { ...first.args[index], ...saved.args.find((each) => each.name === name && each.kind === kind) };
    return kind === 'value' && element ? { ...fields, type: element } : fields;
  });
  return { ...first, ...saved, kernel: signature.name, args: args ?? saved.args };
}

export const withLaunch = (stored: StoredLaunch | undefined, launch: KernelLaunch): StoredLaunch => ({
  kernels: [launch, ...(stored?.kernels ?? []).filter(({ kernel }) => kernel !== launch.kernel)],
});
