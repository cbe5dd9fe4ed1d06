/** The messages between the Run and Debug views and a worker. */
import type { Figures } from '../../api/launch/profile.js';
import type { NdArray } from '../../array/array.js';
import type { Numeric } from '../../array/elements.js';
import type { Parameter } from '../../emulate/launch/signature.js';
import type { Resumption } from '../../emulate/observe/watch.js';
import type { Problem } from './listing.js';
import type { Project } from './source.js';

export type { Progress as RunProgress } from '../../emulate/device.js';
export type { Resumption };

/** Far below the command's, since a tab holds each buffer several times over. */
export const BUFFER_LIMIT = { bytes: 2 ** 27, description: "the page's limit of 128 MiB" };

export interface ParameterInfo extends Pick<Parameter, 'kind' | 'size'> {
  /** Its number from 1, if it has no name. */
  readonly name: string;
  readonly declared: string;
  /** The name of its type of number, if that is known. */
  readonly element: string | undefined;
}

export interface Signature {
  readonly name: string;
  readonly shortName: string;
  /** Undefined if no metadata lists them. */
  readonly parameters: readonly ParameterInfo[] | undefined;
  /** The required size, or else one that the kernel allows. */
  readonly groupSize: readonly number[];
  readonly wavefrontSize: number;
}

export interface LaunchRequest {
  readonly kernel: string;
  readonly groups: readonly number[];
  readonly groupSize: readonly number[];
  readonly dynamicLds: number;
  readonly check: boolean;
  readonly profile: boolean;
  /** Each is written as for the command, or is a `.npy` file. */
  readonly args: readonly (string | { readonly name: string; readonly bytes: Uint8Array })[];
}

export interface WatchRequest {
  readonly workgroup: readonly number[];
  readonly wave: number;
  /** Lines of the main text. */
  readonly breakpoints: readonly number[];
  readonly stopsAtEntry: boolean;
}

export interface Summary {
  /** The range of the finite numbers. Undefined if there is none. */
  readonly min: Numeric | undefined;
  readonly max: Numeric | undefined;
  readonly nans: number;
  readonly infinities: number;
  /** The least and the greatest finite number in each of some equal parts of the array, for a plot. */
  readonly lows: Float64Array;
  readonly highs: Float64Array;
}

export interface BufferResult extends Omit<NdArray, 'type'>, Summary {
  readonly name: string;
  readonly type: string;
  readonly changed: number;
  /** Undefined if nothing changed. */
  readonly before: Uint8Array | undefined;
}

/** A macro call or an include counts all the instructions that it led to. */
export interface LineProfile extends Figures {
  readonly line: number;
}

export interface Finished {
  readonly kind: 'finished';
  readonly instructions: number;
  readonly waves: number;
  /** A finding ended the launch, so the buffers hold only what it had done by then. */
  readonly endedEarly: boolean;
  readonly problems: readonly Problem[];
  readonly buffers: readonly BufferResult[];
  readonly profile: readonly LineProfile[];
}

export interface RegisterWords {
  readonly name: string;
  /** One, or one for each lane. */
  readonly words: Uint32Array;
}

/** The watched wave, before an instruction. */
export interface Paused {
  readonly kind: 'paused';
  readonly instruction: string;
  /** Such as `line 7, from line 20`. */
  readonly place: string;
  /** The lines of the main text that hold the instruction, innermost first. */
  readonly lines: readonly number[];
  readonly lanes: number;
  readonly exec: bigint;
  readonly vcc: bigint;
  /** SCC, M0 and the SGPRs. */
  readonly scalars: readonly RegisterWords[];
  /** The VGPRs, then the AGPRs. */
  readonly vectors: readonly RegisterWords[];
  readonly lds: Uint32Array;
}

/** The launch does not suit the kernel. */
export interface Refused {
  readonly kind: 'refused';
  readonly message: string;
  /** The index of the argument that is at fault, if one is. */
  readonly argument: number | undefined;
}

export type RunEvent = Finished | Paused | Refused;

export interface RunService {
  signatures(codeObject: Uint8Array): Signature[];
  /** This and `resume` answer when the wave next stops, or the launch ends. */
  launch(program: Project, request: LaunchRequest, watch?: WatchRequest): Promise<RunEvent>;
  resume(how: Resumption): Promise<RunEvent>;
  setBreakpoints(lines: readonly number[]): void;
}
