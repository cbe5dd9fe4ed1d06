/** Opens code objects in any container, for the commands that read binaries. */
import { dirname, isAbsolute, join } from 'node:path';
import { type ByteSource, bytesSource, readAll } from '../../core/bytes/byte-source.js';
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { DEFAULT_MAX_DECOMPRESSED_SIZE, LARGEST_DECOMPRESSED_SIZE } from '../../object/containers/compressed-bundle.js';
import { findMembers } from '../../object/containers/find-members.js';
import { matchesGpu } from '../../object/containers/gpu-filter.js';
import { type Damage, fileOffset, IR_NAMES, type Member } from '../../object/containers/member.js';
import { UsageError } from '../command.js';
import { inputName, type OpenFile, openInput, STANDARD_STREAM } from './files.js';
import { findKpackFiles } from './kpack-files.js';

/** For `parseArgs`. */
export const CHOICE_OPTIONS = {
  gpu: { type: 'string', multiple: true },
  member: { type: 'string', multiple: true },
  'max-decompressed-size': { type: 'string' },
} as const;

/** The `--help` lines of `CHOICE_OPTIONS`, with descriptions from column `width` on. */
export const choiceHelp = (width: number): string =>
  [
    ['--gpu GPU', 'Only code for this GPU, such as gfx90a or gfx90a:xnack-'],
    ['--member N', 'Only code object N, as info numbers them'],
    ['--max-decompressed-size N', `Bytes that a compressed bundle may expand to (${DEFAULT_MAX_DECOMPRESSED_SIZE})`],
  ]
    .map(([flag, help]) => `${`  ${flag}  `.padEnd(width)}${help}`)
    .join('\n');

/** The values of `CHOICE_OPTIONS`. Each of the lists may also be separated by commas. */
export interface Choice {
  readonly gpu?: readonly string[];
  readonly member?: readonly string[];
  readonly 'max-decompressed-size'?: string;
}

export function readNumber(flag: string, text: string, most: number): number {
  if (/^\d+$/.test(text) && Number(text) <= most) return Number(text);
  throw new UsageError(printable(`--${flag} takes a number from 0 to ${most}, not '${text}'`));
}

const items = (lists: readonly string[] = []): string[] => lists.flatMap((list) => list.split(','));

/** Throws a `UsageError` for a value that is not valid. */
export function readChoice({ gpu, member, 'max-decompressed-size': limit }: Choice) {
  return {
    gpus: items(gpu),
    numbers: items(member).map((text) => readNumber('member', text, 2 ** 32)),
    maxDecompressedSize:
      limit === undefined ? undefined : readNumber('max-decompressed-size', limit, LARGEST_DECOMPRESSED_SIZE),
  };
}

const listTargets = (targets: Iterable<string | undefined>): string =>
  [...new Set(targets)].map((target) => target ?? 'an unknown GPU').join(', ');

/**
 * The chosen members of a file, and any damage. A member can be read until the next is asked for.
 * Throws an `InputError` if nothing is found, which says what the file does hold.
 * `onProgress` is told what fraction of the file has been passed.
 */
export async function* openMembers(
  path: string,
  choice: Choice,
  onProgress?: (fraction: number) => void,
): AsyncGenerator<Member | Damage> {
  const file = openInput(path);
  try {
    yield* membersOf(path, file, choice, onProgress);
  } finally {
    file.close();
  }
}

/** `openMembers` for a file that is already open. */
export async function* membersOf(
  path: string,
  file: OpenFile,
  choice: Choice,
  onProgress?: (fraction: number) => void,
): AsyncGenerator<Member | Damage> {
  const { gpus, numbers, maxDecompressedSize } = readChoice(choice);
  const isChosen = ({ target, index }: Member) =>
    (gpus.length === 0 || gpus.some((gpu) => matchesGpu(target, gpu))) &&
    (numbers.length === 0 || numbers.includes(index));

  const name = inputName(path);
  let thinMember: OpenFile | undefined;
  function openMember(memberPath: string): OpenFile {
    thinMember?.close();
    thinMember = undefined;
    thinMember = openInput(isAbsolute(memberPath) ? memberPath : join(dirname(path), memberPath));
    return thinMember;
  }

  function* openKpacks(kpackPath: string) {
    for (const found of findKpackFiles(path, kpackPath)) yield { name: found, contents: openMember(found) };
  }
  const options = { maxDecompressedSize, openMember, openKpacks: path === STANDARD_STREAM ? undefined : openKpacks };

  const passedOver: (string | undefined)[] = [];
  let foundAny = false;
  try {
    for await (const found of findMembers(name, file, options)) {
      if (found.kind !== 'damage') onProgress?.(fileOffset(found) / file.size);
      if (found.kind === 'damage' || isChosen(found)) {
        foundAny = true;
        yield found;
      } else passedOver.push(found.target);
    }
  } finally {
    thinMember?.close();
  }
  if (!foundAny) throw new NothingFound(name, passedOver);
}

/** The file is valid, but has nothing that was asked for. */
export class NothingFound extends InputError {
  constructor(name: string, others: readonly (string | undefined)[]) {
    const holds = others.length === 1 ? 'member 0 is' : `members 0 to ${others.length - 1} are`;
    const cause =
      others.length === 0 ? 'holds no AMD GPU code' : `no such code object: ${holds} for ${listTargets(others)}`;
    super(printable(`${name}: ${cause}`));
  }
}

export interface OpenedCodeObject extends Pick<Member, 'name' | 'target' | 'layers'> {
  readonly bytes: Uint8Array;
}

/** `chooseCodeObject`, read whole. */
export async function openCodeObject(path: string, choice: Choice): Promise<OpenedCodeObject> {
  const file = openInput(path);
  try {
    const { name, target, layers, contents } = await chooseCodeObject(path, file, choice);
    return { name, target, layers, bytes: readAll(contents) };
  } finally {
    file.close();
  }
}

/** A member of a container may be gone once the next is found, but the file itself stays. */
const lastingContents = ({ layers, contents }: Member): ByteSource =>
  layers.length === 0 ? contents : bytesSource(readAll(contents));

/**
 * For a command that works on one code object, which can be read while `file` is open.
 * If several are chosen, the error says how to choose one.
 */
export async function chooseCodeObject(path: string, file: OpenFile, choice: Choice): Promise<Member> {
  const chosen: Pick<Member, 'index' | 'target'>[] = [];
  let first: Member | undefined;
  let fault: string | undefined;
  for await (const found of membersOf(path, file, choice)) {
    if (found.kind === 'code-object') {
      first ??= { ...found, contents: lastingContents(found) };
      chosen.push({ index: found.index, target: found.target });
    } else
      fault ??= found.kind === 'damage' ? found.message : `${found.name}: ${IR_NAMES[found.kind]}, not machine code`;
  }
  if (!first) throw new InputError(fault);
  if (chosen.length === 1) return first;
  throw new InputError(printable(`${inputName(path)}: holds ${chosen.length} code objects: ${adviseChoice(chosen)}`));
}

/** Says how to choose one of several code objects. */
export function adviseChoice(members: readonly Pick<Member, 'index' | 'target'>[]): string {
  const targets = new Set(members.map(({ target }) => target));
  const numbers = members.slice(0, 8).map(({ index }) => index);
  return targets.size > 1
    ? `choose with --gpu among ${listTargets(targets)}`
    : `choose with --member among ${numbers.join(', ')}${members.length > numbers.length ? ', ...' : ''}`;
}
