/** The protocol between the page and its workers. The page draws this data and computes nothing itself. */
import type { LibraryService, Progress } from './library.js';
import type { BitLayout, MachineInstruction } from './listing.js';
import type { RunProgress, RunService } from './run.js';
import type { SourceService } from './source.js';

export interface Service extends SourceService, LibraryService, RunService {
  bitLayout(instruction: MachineInstruction): BitLayout | undefined;
}

export interface Request {
  readonly id: number;
  readonly method: keyof Service;
  readonly args: unknown[];
}

export type Reply =
  | { readonly id: number; readonly result: unknown }
  | { readonly id: number; readonly error: string }
  | { readonly progress: Progress }
  | { readonly running: RunProgress };
