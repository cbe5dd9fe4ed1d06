/**
 * Joins the readers of LLVM IR to the compiler. The commands load this as a bundle of its own, with its own copy of
 * every class, so only plain data goes in and out.
 */
import type { SourceFile } from '../asm/options.js';
import { compileModule } from '../compile/compile.js';
import { mergeModules } from '../compile/merge-modules.js';
import { debugLine, type Locate } from '../compile/output/debug/source-lines.js';
import type { OnPrint } from '../compile/output/text/print-code.js';
import { writeAssembly } from '../compile/output/text/write-assembly.js';
import { writeObject } from '../compile/output/write-object.js';
import { chooseTarget, type TargetDefaults } from '../compile/target.js';
import type { Diagnostic } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import { IrError } from '../llvm-ir/module.js';
import { IrFiles } from '../llvm-ir/read.js';
import type { TargetOptions } from '../target/target.js';
import { unbundleIr } from './unbundle-ir.js';

export interface IrRequest {
  readonly target: TargetOptions;
  readonly defaults?: TargetDefaults;
  readonly output: 'object' | 'text';
  /** No other object is linked with this one. */
  readonly wholeProgram: boolean;
  /** Where the IR has no debug information, the line table gives the lines of its own text. */
  readonly recordLines?: boolean;
  /** With text as the output, fill in the result's `instructions`. */
  readonly listInstructions?: boolean;
}

export interface PrintedInstruction {
  /** Where its line starts in the text. */
  readonly offset: number;
  /** The line of the IR's own text that it was compiled from, whatever the debug information says. */
  readonly irLine: number | undefined;
  readonly wavefrontSize: 32 | 64;
}

export interface IrResult {
  /** Undefined after an error. */
  readonly bytes: Uint8Array | undefined;
  readonly diagnostics: readonly Diagnostic[];
  readonly instructions?: readonly PrintedInstruction[];
}

/** The files are linked as IR, and become one object. */
export function compileIr(files: readonly SourceFile[], request: IrRequest): IrResult {
  const { output, wholeProgram, recordLines } = request;
  const reader = new IrFiles();
  const locate: Locate = recordLines ? (origin) => debugLine(origin) ?? reader.lineOf(origin.position) : debugLine;
  const instructions: PrintedInstruction[] | undefined = request.listInstructions ? [] : undefined;
  const onPrint: OnPrint | undefined =
    instructions &&
    ((offset, origin, { wavefrontSize }) =>
      instructions.push({ offset, irLine: origin && reader.lineOf(origin.position)?.line, wavefrontSize }));
  try {
    const modules = files.map((file) => reader.read(file.name, unbundleIr(file, request.target.mcpu)));
    const module = mergeModules(modules, wholeProgram);
    const compiled = compileModule(module, chooseTarget(module, request.target, request.defaults), { wholeProgram });
    const bytes = output === 'text' ? writeAssembly(compiled, locate, onPrint) : writeObject(compiled, locate);
    return { bytes, diagnostics: [], instructions };
  } catch (error) {
    if (error instanceof IrError) return { bytes: undefined, diagnostics: [reader.diagnosticOf(error)] };
    if (!(error instanceof InputError)) throw error;
    return { bytes: undefined, diagnostics: error.messages.map((message) => ({ severity: 'error', message })) };
  }
}
