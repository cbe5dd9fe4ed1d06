/** The public API, which docs/reference/library.md describes. What is exported here is kept for good. */
export type {
  DisassembleOptions,
  Disassembly,
  InspectOptions,
  Member,
  MembersOptions,
} from './api/binaries/binaries.js';
export { disassemble, inspect, members } from './api/binaries/binaries.js';
export { type RepackOptions, type RepackResult, repack } from './api/binaries/repack.js';
export type {
  AssembleOptions,
  BuildOptions,
  BuildResult,
  CheckOptions,
  CheckResult,
  LinkOptions,
  LinkResult,
} from './api/build/build.js';
export { assemble, build, check, link } from './api/build/build.js';
export type { Input } from './api/input.js';
export type { BitField } from './api/instructions/bit-fields.js';
export { type DataValue, type DecodeOptions, decode, type Instruction, mnemonics } from './api/instructions/decode.js';
export { type Encodable, encode } from './api/instructions/encode.js';
export {
  type KernelAbi,
  type KernelAbiOptions,
  type KernelDeclaration,
  kernelAbi,
  kernelSource,
} from './api/kernel.js';
export type { RunOptions, Statistics } from './api/launch/emulator.js';
export { type RunResult, run } from './api/launch/run.js';
export { gpus } from './api/target.js';
export type { Limits } from './asm/options.js';
export type { Placement } from './asm/output/placements.js';
export type { Finding } from './check/findings.js';
export type { ByteSource } from './core/bytes/byte-source.js';
export { type Diagnostic, formatDiagnostic, type SourcePlace } from './core/diagnostics.js';
export { InputError } from './core/errors.js';
export type { RunFinding } from './emulate/findings.js';
export type { Argument } from './emulate/launch/arguments.js';
export type { ProfileRow } from './emulate/launcher.js';
export type { Breakpoint, Stop, TraceStep, Watch } from './emulate/observe/watch.js';
export type { CodeObjectInfo, Kernel } from './inspect/kernels/model.js';
export type { Constant, Instruction as InstructionValue, Modifiers, Operand, Register } from './isa/instruction.js';
export type { Damage } from './object/containers/member.js';
