/** Makes the code object that takes the place of a container's member. */
import { assemble } from '../../asm/assemble.js';
import { type Diagnostic, printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { readable } from '../../core/text/text.js';
import { mergeKernels } from '../../disasm/merge/merge-kernels.js';
import { Binding, FileType, SymbolType } from '../../elf/constants.js';
import type { ElfFile } from '../../elf/file.js';
import { KernelInspector } from '../../inspect/kernels/inspector.js';
import { link } from '../../link/link.js';
import { targetOfCodeObject } from '../../object/code-object.js';
import { headerFormatOf } from '../../object/headers/kernel-header.js';
import { Symbols } from '../../program/symbols.js';

export interface Replaced {
  readonly bytes: Uint8Array;
  readonly diagnostics: readonly Diagnostic[];
}

/** How many of the missing names a message lists. */
const SHOWN_NAMES = 3;
/** HIP gives each compilation a variable of its own, which no program asks for. */
const COMPILATION_ID = '__hip_cuid_';

/** The kernels and the variables that a program can ask a code object for. */
function interfaceOf(file: ElfFile): string[] {
  if (targetOfCodeObject(file).triple.os !== 'amdhsa')
    return new KernelInspector().inspect(file).kernels.map(({ name }) => name);
  const isLinked = file.header.type !== FileType.Rel;
  return new Symbols(file).all
    .filter(
      (symbol) =>
        headerFormatOf(symbol) || (isLinked && symbol.type === SymbolType.Object && symbol.binding !== Binding.Local),
    )
    .map(({ name }) => readable(name))
    .filter((name) => !name.startsWith(COMPILATION_ID));
}

function listed(names: readonly string[]): string {
  const others = names.length > SHOWN_NAMES ? ` and ${names.length - SHOWN_NAMES} more` : '';
  return names.slice(0, SHOWN_NAMES).join(', ') + others;
}

function objectOf(name: string, source: Uint8Array): { name: string; bytes: Uint8Array } {
  const { output, diagnostics, failed } = assemble(
    { name, bytes: source },
    { dialect: 'native', output: 'object', target: {} },
  );
  if (output && !failed) return { name, bytes: output };
  throw new InputError(`${name}: ${diagnostics.find(({ severity }) => severity === 'error')?.message}`);
}

function merge(old: ElfFile, code: ElfFile): Replaced {
  const { replacement, rest, warnings, droppedSections } = mergeKernels(old, code);
  const diagnostics = warnings.map((message): Diagnostic => ({ severity: 'warning', message }));
  if (droppedSections.length > 0) {
    const message = printable(`debug information is left out: ${droppedSections.join(', ')}`);
    diagnostics.push({ severity: 'note', message });
  }
  const objects = [objectOf(code.name, replacement), objectOf(old.name, rest)];
  return { bytes: link(objects, { followRecorded: true, allowUndefined: false }), diagnostics };
}

/** Adds to `code` everything that only `old` has. Throws an `InputError` if the two cannot be merged safely. */
export function replaceKernels(old: ElfFile, code: ElfFile): Replaced {
  const given = new Set(interfaceOf(code));
  const missing = interfaceOf(old).filter((name) => !given.has(name));
  if (missing.length === 0) return { bytes: code.bytes, diagnostics: [] };
  try {
    return merge(old, code);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const advice = 'Edit the source of the whole code object instead, or give --drop-kernels to do without them';
    throw new InputError(printable(`cannot keep ${listed(missing)}: ${error.messages.join('; ')}. ${advice}`));
  }
}
