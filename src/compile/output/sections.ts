/** Which section each function and variable goes in. */
import { readable } from '../../core/text/text.js';
import { SectionFlag, SectionType } from '../../elf/constants.js';
import { type Func, type GlobalVariable, IrError, type Value } from '../../llvm-ir/module.js';
import type { CompiledModule } from '../compiled.js';
import { hasAddresses, isZero } from './data.js';
import type { Section } from './streamer.js';

const { Alloc, Write, ExecInstr } = SectionFlag;
const section = (name: string, flags: number, type = SectionType.Progbits): Section => ({ name, type, flags });

export const TEXT = section('.text', Alloc | ExecInstr);
export const RODATA = section('.rodata', Alloc);
export const DATA = section('.data', Alloc | Write);
export const BSS = section('.bss', Alloc | Write, SectionType.Nobits);
/** Constants that hold addresses, which the loader must write. */
const RELRO = section('.data.rel.ro', Alloc | Write);
/** The registers that Mesa sets for each function. */
export const CONFIG = section('.AMDGPU.config', 0);
export const DEBUG_ABBREV = section('.debug_abbrev', 0);
export const DEBUG_INFO = section('.debug_info', 0);
export const DEBUG_LINE = section('.debug_line', 0);

/** Assemblers and linkers know these by name, also with a dot and more after it. */
const USUAL: readonly Section[] = [
  TEXT,
  RODATA,
  RELRO,
  DATA,
  BSS,
  section('.init_array', Alloc | Write, SectionType.InitArray),
  section('.fini_array', Alloc | Write, SectionType.FiniArray),
];

/** The object has sections of its own with these names. */
const RESERVED = /^\.(note|symtab|strtab|AMDGPU\.config|debug_(line|info|abbrev))$|^\.rela?\.|["\\\0\n]/;

function defaultSection(global: Func | GlobalVariable): Section {
  if (global.kind === 'function') return TEXT;
  const initializer = global.initializer as Value;
  if (global.isConstant) return hasAddresses(initializer) ? RELRO : RODATA;
  return isZero(initializer) ? BSS : DATA;
}

/** A section with another name than the usual ones allows all that its members need. */
class NamedSections {
  private readonly sections = new Map<string, { name: string; type: SectionType; flags: number }>();

  place(global: Func | GlobalVariable, name: string): Section {
    const refuse = (why: string): never => {
      throw new IrError(`@${readable(global.name)} cannot go in '${readable(name)}': ${why}`, global.position);
    };
    if (RESERVED.test(name)) refuse('that name is reserved, or is not valid for a section');
    const usual = USUAL.find((each) => name === each.name || name.startsWith(`${each.name}.`));
    const { flags } = defaultSection(global);
    if (usual === BSS && !(global.kind === 'variable' && isZero(global.initializer as Value))) {
      refuse('that section holds only zeros');
    }
    if (usual?.name === name) {
      if (flags & ~usual.flags) refuse(`that section cannot be ${flags & Write ? 'written' : 'executed'}`);
      return usual;
    }
    const type = name.startsWith('.note') ? SectionType.Note : SectionType.Progbits;
    const known = this.sections.get(name) ?? { type, flags, ...usual, name };
    known.flags |= flags;
    this.sections.set(name, known);
    return known;
  }
}

/** Variables such as `@llvm.used` instruct the compiler, and are not data. */
export const isData = ({ name, section }: GlobalVariable): boolean =>
  !name.startsWith('llvm.') && section !== 'llvm.metadata';

/** A common variable has no section. */
export function placeGlobals({
  functions,
  variables,
}: CompiledModule): Map<Func | GlobalVariable, Section | undefined> {
  const named = new NamedSections();
  const placed = new Map<Func | GlobalVariable, Section | undefined>();
  for (const global of [...functions.map(({ source }) => source), ...variables.filter(isData)]) {
    if (global.section) placed.set(global, named.place(global, global.section));
    else placed.set(global, global.linkage === 'common' ? undefined : defaultSection(global));
  }
  return placed;
}
