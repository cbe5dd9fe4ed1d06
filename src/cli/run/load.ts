/** Finds the kernel that `run` is asked for in a source, IR, an object, a code object or a container, and loads it. */
import { Builder } from '../../api/build/builder.js';
import { isBinary } from '../../api/ir-input.js';
import type { Emulator, Runnable } from '../../api/launch/emulator.js';
import type { AssemblerOptions, SourceFile } from '../../asm/options.js';
import { readAll } from '../../core/bytes/byte-source.js';
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { readable } from '../../core/text/text.js';
import { FileType } from '../../elf/constants.js';
import { ElfFile } from '../../elf/file.js';
import { explainChoice, kernelsCalled } from '../../emulate/launch/kernel-names.js';
import type { Member } from '../../object/containers/member.js';
import { IR_NAMES } from '../../object/containers/member.js';
import { headerFormatOf, kernelNameOf } from '../../object/headers/kernel-header.js';
import { readMetadata } from '../../program/metadata.js';
import { Symbols } from '../../program/symbols.js';
import { inputName, type OpenFile, openInput } from '../io/files.js';
import { adviseChoice, type Choice, membersOf } from '../io/open-input.js';
import type { Progress } from '../io/terminal.js';

export interface Wanted {
  readonly path: string;
  readonly kernel: string | undefined;
  readonly choice: Choice;
  /** It is called only for a source or for IR. */
  readonly assembler: () => AssemblerOptions;
}

interface Candidate extends Pick<Member, 'index' | 'target'> {
  /** The kernel's. */
  readonly name: string;
}

/** The symbols are enough, and are read much sooner than a large library's metadata. */
const kernelNames = ({ name, contents }: Member): { name: string; symbol: string }[] =>
  new Symbols(new ElfFile(name, contents)).all.flatMap((symbol) => {
    const format = headerFormatOf(symbol);
    return format ? { name: readable(kernelNameOf(format, symbol.name)), symbol: symbol.name } : [];
  });

/** Reads the metadata when it is first asked. */
function listedNames({ name, contents }: Member): (kernel: { symbol: string }) => string | undefined {
  let names: Map<string | undefined, string | undefined> | undefined;
  return ({ symbol }) => {
    names ??= new Map(readMetadata(new ElfFile(name, contents))?.map((each) => [each.symbol, each.name]));
    return names.get(symbol);
  };
}

/** The one member that has the kernel. */
async function findMember(
  wanted: Wanted,
  file: OpenFile,
  progress: Progress,
  readsMetadata = false,
): Promise<SourceFile> {
  const { path, kernel, choice } = wanted;
  const name = inputName(path);
  const all = new Set<string>();
  const candidates: Candidate[] = [];
  let first: SourceFile | undefined;
  let damage: string | undefined;
  let ir: string | undefined;
  for await (const found of membersOf(path, file, choice, (fraction) => progress.update(name, fraction))) {
    if (found.kind === 'damage') damage ??= found.message;
    else if (found.kind !== 'code-object') ir ??= `${found.name}: ${IR_NAMES[found.kind]}, not machine code`;
    if (found.kind !== 'code-object') continue;
    const { index, target } = found;
    const kernels = kernelNames(found).map((each) => ({ ...each, index, target }));
    for (const each of kernels) all.add(each.name);
    const listedName = readsMetadata ? listedNames(found) : () => undefined;
    for (const each of kernelsCalled(kernels, kernel, listedName)) candidates.push(each);
    if (candidates.length > 0) first ??= { name: found.name, bytes: readAll(found.contents) };
  }
  if (!first && all.size > 0 && !readsMetadata) return findMember(wanted, file, progress, true);
  const names = [...new Set(candidates.map((each) => each.name))];
  const fault = damage ?? (all.size === 0 ? ir : undefined);
  if (!first && fault) throw new InputError(fault);
  if (!first || names.length > 1) throw new InputError(printable(`${name}: ${explainChoice(kernel, names, [...all])}`));
  if (candidates.every(({ index }) => index === candidates[0].index)) return first;
  throw new InputError(
    printable(`${name}: ${candidates.length} code objects have the kernel: ${adviseChoice(candidates)}`),
  );
}

/** Undefined if the source or the object does not build, once the reasons have been shown. */
export async function load(emulator: Emulator, wanted: Wanted, progress: Progress): Promise<Runnable | undefined> {
  const file = openInput(wanted.path);
  const hasCode = isBinary(wanted.path, file);
  let input: SourceFile;
  try {
    input = hasCode ? await findMember(wanted, file, progress) : { name: inputName(wanted.path), bytes: readAll(file) };
  } finally {
    progress.clear();
    file.close();
  }
  const { name, bytes } = input;
  if (hasCode && new ElfFile(name, bytes).header.type !== FileType.Rel) return emulator.loadLinked(name, bytes);
  const builder = new Builder({ checking: 'headers', locatesIr: true });
  const linker = { allowUndefined: false };
  const built = builder.attempt(() =>
    hasCode ? builder.link(name, [input], linker) : builder.build(name, [input], wanted.assembler(), linker),
  );
  process.stderr.write(builder.messages('run'));
  return built && emulator.loadLinked(name, built, builder.linked);
}
