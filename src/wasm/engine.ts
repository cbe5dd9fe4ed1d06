/** The part of the WebAssembly interface that Wavesmith uses. TypeScript declares it only together with the DOM. */

export interface Memory {
  readonly buffer: SharedArrayBuffer;
  grow(pages: number): number;
}

/** A function as an instance exports or imports it. An i64 cannot be among its parameters, nor a v128. */
export type Linked = (...args: number[]) => number;

interface Engine {
  Memory: new (limits: { initial: number; maximum: number; shared: true }) => Memory;
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: { env: object }) => { readonly exports: { readonly run: Linked } };
  validate(bytes: Uint8Array): boolean;
}

export const engine = (): Engine => (globalThis as unknown as { WebAssembly: Engine }).WebAssembly;
