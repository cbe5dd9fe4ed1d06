/** Describes a fault in the terms of the code object and its source. */
import type { Diagnostic, SourcePlace } from '../core/diagnostics.js';
import { Sink } from '../core/sink.js';
import { byteString, readable } from '../core/text.js';
import { PrintingDecoder } from '../syntax/printers.js';
import type { Program } from './launch/program.js';
import type { Request } from './launch/request.js';
import { coordinatesOf, type FaultRule, type PlacedFault, type Triple } from './state/plan.js';

/** A mistake that a run met. It has the fields of the checker's findings, and says which wave made it. */
export interface RunFinding {
  readonly rule: FaultRule;
  readonly severity: Extract<Diagnostic['severity'], 'error' | 'warning'>;
  readonly message: string;
  readonly fix: string;
  readonly file: string;
  readonly section: string;
  /** Of the instruction. */
  readonly address: number;
  /** The kernel or function that the instruction belongs to. */
  readonly symbol?: string;
  readonly instruction?: string;
  /** Its line, then the lines of the macro calls and includes that led there. */
  readonly source?: readonly SourcePlace[];
  readonly workgroup: Triple;
  /** Its number in the work-group. */
  readonly wave: number;
  readonly lane?: number;
  /** The address that was accessed or jumped to, in hexadecimal. */
  readonly memoryAddress?: string;
}

export type Locate = (address: number) => readonly SourcePlace[] | undefined;

function instructionAt({ image, contents }: Program, wavefrontSize: 32 | 64, pc: number): string | undefined {
  const decoder = new PrintingDecoder({ processor: image.target.processor, wavefrontSize });
  if (!image.regionAt(pc)?.isCode || decoder.decode(contents, pc, contents.length) === 0) return undefined;
  const text = new Sink();
  decoder.print(text);
  return byteString(text.view()).trim();
}

export function describeFault(
  program: Program,
  { kernel, groups }: Request,
  fault: PlacedFault,
  locate: Locate | undefined,
): RunFinding {
  const { rule, message, fix, pc, wave, lane, memoryAddress } = fault;
  const region = program.image.regionAt(pc);
  const symbol = program.image.symbolAt(pc);
  const workgroup = coordinatesOf(fault.group, groups);
  return {
    rule,
    severity: 'error',
    message: `in wave ${wave} of work-group (${workgroup.join(', ')}), ${message}`,
    fix,
    file: program.name,
    section: readable(region?.section.name ?? ''),
    address: pc,
    symbol: symbol ? readable(symbol.name) : kernel.name,
    instruction: instructionAt(program, kernel.header.wavefrontSize, pc),
    source: locate?.(pc),
    workgroup,
    wave,
    lane,
    memoryAddress,
  };
}
