import { createHash } from 'node:crypto';
import { parseArgs } from 'node:util';
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { EM_AMDGPU, FileType } from '../../elf/constants.js';
import { ElfFile } from '../../elf/file.js';
import { KernelInspector } from '../../inspect/kernels/inspector.js';
import { targetOfCodeObject } from '../../object/code-object.js';
import { matchesGpu } from '../../object/containers/gpu-filter.js';
import type { Member } from '../../object/containers/member.js';
import { replaceMember, splicedRuns } from '../../object/containers/replace.js';
import { shortTargetId } from '../../target/target-id.js';
import { command, Exit, show, UsageError } from '../command.js';
import {
  inputName,
  openInput,
  permissionsOf,
  readInput,
  refuseToOverwrite,
  STANDARD_STREAM,
  writeRuns,
} from '../io/files.js';
import { CHOICE_OPTIONS, type Choice, choiceHelp, openCodeObject } from '../io/open-input.js';

const HELP = `usage: wavesmith repack CONTAINER CODE_OBJECT -o OUT [OPTIONS]

Writes a copy of an offload bundle, a host binary or an archive in which CODE_OBJECT takes the place of the code
object for its GPU. CODE_OBJECT must have every kernel of the one that it replaces. Nothing else in a host binary
moves: if the new code does not fit, nothing is written.

  -o, --output OUT           The new container
${choiceHelp(29)}
  -h, --help                 Show this text

Example:
  wavesmith repack librocrand.so tuned.hsaco -o librocrand-tuned.so
`;

const OPTIONS = {
  ...CHOICE_OPTIONS,
  output: { type: 'string', short: 'o' },
  help: { type: 'boolean', short: 'h' },
} as const;

const md5 = (bytes: Uint8Array): Uint8Array => createHash('md5').update(bytes).digest();
const kindOf = ({ header }: ElfFile): string => (header.type === FileType.Rel ? 'relocatable' : 'linked');

/** A runtime chooses by the container's label, so the code must run wherever the label says that it does. */
function suits(target: string, label = target): boolean {
  const labelled = label.split(':');
  return (
    matchesGpu(label, target) &&
    target
      .split(':')
      .slice(1)
      .every((setting) => labelled.includes(setting))
  );
}

/** How many of the missing kernels a refusal names. */
const NAMED_KERNELS = 3;

/** A program that launches a kernel which is no longer there fails only when it runs. */
function requireEveryKernel(old: ElfFile, code: ElfFile): void {
  const inspector = new KernelInspector();
  const namesIn = (file: ElfFile) => inspector.inspect(file).kernels.map(({ name }) => name);
  const kept = new Set(namesIn(code));
  const wanted = namesIn(old);
  const missing = wanted.filter((name) => !kept.has(name));
  if (missing.length === 0) return;
  const others = missing.length > NAMED_KERNELS ? ` and ${missing.length - NAMED_KERNELS} more` : '';
  code.fail(
    `lacks ${missing.length} of the ${wanted.length} kernels in ${old.name}: ` +
      `${missing.slice(0, NAMED_KERNELS).join(', ')}${others}. ` +
      'To edit one kernel, disassemble the whole code object, without --kernel',
  );
}

async function findMember(path: string, choice: Choice, code: ElfFile): Promise<Pick<Member, 'layers' | 'name'>> {
  if (code.machine !== EM_AMDGPU)
    code.fail('not a code object for AMDGPU: the container comes first, then the code object');
  const target = shortTargetId(targetOfCodeObject(code));
  const member = await openCodeObject(path, choice.gpu || choice.member ? choice : { ...choice, gpu: [target] });
  if (member.layers.length === 0) throw new InputError(`${member.name}: a code object, not a container of them`);
  if (!suits(target, member.target)) code.fail(`is for ${target}, and cannot replace code for ${member.target}`);
  const old = new ElfFile(member.name, member.bytes);
  if (kindOf(old) !== kindOf(code)) code.fail(`is ${kindOf(code)}, and cannot replace a ${kindOf(old)} code object`);
  requireEveryKernel(old, code);
  return member;
}

export const run = command('repack', async (args) => {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) return show(HELP);
  const { output } = values;
  const [path, codePath] = positionals;
  if (positionals.length !== 2) throw new UsageError('name a container and a code object');
  if (path === STANDARD_STREAM) throw new UsageError('the container must be a file');
  if (!output) throw new UsageError('no output file: name one with -o');
  refuseToOverwrite(output, positionals);

  const code = new ElfFile(inputName(codePath), readInput(codePath));
  const { name, layers } = await findMember(path, values, code);
  const container = openInput(path);
  try {
    const splice = await replaceMember(container, layers, { bytes: code.bytes, md5 }).catch((error) => {
      throw error instanceof InputError ? new InputError(printable(`cannot replace ${name}: ${error.message}`)) : error;
    });
    writeRuns(output, splicedRuns(container, splice), permissionsOf(path));
  } finally {
    container.close();
  }
  return Exit.Success;
});
