import type { MsgpackMap } from '../../msgpack/value.js';
import type { Target } from '../../target/target.js';

/**
 * What a source's descriptors and metadata say of the wavefront size. They usually follow the instructions, which
 * have by then been read in the default size.
 */
export class StatedWavefront {
  private readonly sizes = new Set<unknown>();
  private readAsWave32 = false;

  /** Whether all that it states is wave64, while it was read as wave32. */
  get asksForWave64(): boolean {
    return this.readAsWave32 && this.sizes.size === 1 && this.sizes.has(64);
  }

  state(lanes: unknown, { wavefrontSize }: Target): void {
    this.sizes.add(lanes);
    this.readAsWave32 ||= wavefrontSize === 32;
  }

  stateMetadata(metadata: MsgpackMap, target: Target): void {
    for (const kernel of metadata.get('amdhsa.kernels') as MsgpackMap[])
      this.state(kernel.get('.wavefront_size'), target);
  }
}
