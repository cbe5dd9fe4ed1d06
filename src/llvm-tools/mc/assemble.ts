/** The assembler as `llvm-mc` and `clang` run it: in LLVM's dialect, and with LLVM's wording. */
import { type Assembly, assembleOnce } from '../../asm/assemble-once.js';
import type { AssemblerOptions, SourceFile } from '../../asm/options.js';
import type { Diagnostic } from '../../core/diagnostics.js';
import type { TargetOptions } from '../../target/target.js';
import { DESCRIPTOR_ROWS, KERNEL_CODE_ROWS, NOTE_ROWS, TARGET_ROWS, YAML_ROWS } from '../wording/amdgpu.js';
import { DATA_ROWS, DWARF_ROWS, RELOCATION_ROWS, SECTION_ROWS, SYMBOL_ROWS } from '../wording/directives.js';
import {
  MNEMONIC_ROWS,
  MODIFIER_ROWS,
  OPERAND_ROWS,
  REGISTER_ROWS,
  RULE_ROWS,
  SPECIAL_OPERAND_ROWS,
} from '../wording/instructions.js';
import { CONDITIONAL_ROWS, EXPRESSION_ROWS, MACRO_ROWS, STATEMENT_ROWS } from '../wording/statements.js';
import { Wording } from '../wording/wording.js';

export const MC_WORDING = new Wording([
  // A hint may follow any message, so its row comes before those that end in a placeholder.
  ['{cause}; register names are lower case: {name}', '{cause}; register names are lower case: {name}'],
  ...MNEMONIC_ROWS,
  ...OPERAND_ROWS,
  ...REGISTER_ROWS,
  ...SPECIAL_OPERAND_ROWS,
  ...MODIFIER_ROWS,
  ...RULE_ROWS,
  ...EXPRESSION_ROWS,
  ...STATEMENT_ROWS,
  ...CONDITIONAL_ROWS,
  ...MACRO_ROWS,
  ...DATA_ROWS,
  ...SECTION_ROWS,
  ...SYMBOL_ROWS,
  ...RELOCATION_ROWS,
  ...DWARF_ROWS,
  ...TARGET_ROWS,
  ...DESCRIPTOR_ROWS,
  ...KERNEL_CODE_ROWS,
  ...YAML_ROWS,
  ...NOTE_ROWS,
]);

/** What `.error "…"` and `.warning "…"` say is the user's text, even where it reads like a message of ours. */
const isUsersText = ({ place }: Diagnostic): boolean =>
  place !== undefined && /^\.(error|warning)\s*"/i.test(place.text.slice(place.column - 1));

const reworded = (diagnostic: Diagnostic): Diagnostic => ({
  ...diagnostic,
  message: isUsersText(diagnostic) ? diagnostic.message : MC_WORDING.reword(diagnostic.message),
  notes: diagnostic.notes?.map(reworded),
});

export type McOptions = Omit<AssemblerOptions, 'dialect'>;

/** The same target, with its warnings in LLVM's words. */
export const rewordingWarnings = (target: TargetOptions): TargetOptions => ({
  ...target,
  warn: (message) => target.warn?.(MC_WORDING.reword(message)),
});

export function assembleAsLlvm(file: SourceFile, options: McOptions): Assembly {
  const assembly = assembleOnce(file, { ...options, dialect: 'llvm', target: rewordingWarnings(options.target) });
  return { ...assembly, diagnostics: assembly.diagnostics.map(reworded) };
}
