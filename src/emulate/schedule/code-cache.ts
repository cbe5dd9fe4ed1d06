/** The translated code of one thread. A region is translated when a wave first needs it. */
import { Decoder } from '../../codec/decoder.js';
import { findProcessor } from '../../target/processors.js';
import type { Linker } from '../../wasm/linker.js';
import type { Executed, Stops } from '../state/observer.js';
import type { CodeLayout } from '../state/plan.js';
import { findBlocks, PointMap, type Step } from '../translate/blocks.js';
import { fenceOf } from '../translate/instructions/system.js';
import { Outliner } from '../translate/outliner.js';
import type { Entry, Point, Region, Running } from '../translate/region.js';
import { translateRegion } from '../translate/translate-region.js';

/**
 * How many translations are kept. One is for a code object and a number of registers. Past the least, they are kept
 * only while their WebAssembly is within so many bytes.
 */
const KEPT = { least: 64, most: 256, bytes: 16 * 2 ** 20 };
/** So that a long kernel starts soon, what comes after this much WebAssembly is at first translated compactly. */
const EAGER_BYTES = 256 * 1024;
/** A compact region is translated again once it has run its length this many times. */
const HOT_RUNS = 500;

function executedOf({ pc, mode, decoded }: Step): Executed[] {
  if (!decoded) return [];
  const { instruction, definition } = decoded;
  return [{ pc, mode, instruction, definition, fence: fenceOf(definition) }];
}

export class Code {
  private readonly entries = new PointMap<Entry>();
  private readonly decoder: Decoder;
  private readonly outliner = new Outliner();
  /** The size of each region's first translation, in all. */
  bytes = 0;

  constructor(
    private readonly layout: CodeLayout,
    private readonly stops: Stops,
    private readonly linker: Linker<Running>,
  ) {
    const processor = findProcessor(layout.processor);
    if (!processor) throw new Error(`there is no processor ${layout.processor}`);
    this.decoder = new Decoder({ processor, wavefrontSize: layout.wavefrontSize });
  }

  /** `image` gives the loaded code object. */
  entry(point: Point, image: Uint8Array): Entry {
    const { entries, decoder, layout, stops } = this;
    const known = entries.get(point);
    if (known) return known;
    const blocks = findBlocks(decoder, image, layout, point, stops, (other) => !!entries.get(other));

    const region = this.translate(blocks);
    this.bytes += region.size;
    for (const [block, steps] of blocks.entries()) {
      const instructions = stops === 'none' ? undefined : steps.flatMap(executedOf);
      if (!entries.get(steps[0])) entries.set(steps[0], { region, block, instructions });
    }
    return this.entry(point, image);
  }

  private translate(blocks: readonly Step[][]): Region {
    const { decoder, layout, linker, stops } = this;
    const translate = (outliner?: Outliner) =>
      translateRegion(decoder.machine, layout, blocks, { stops, outliner }, linker);
    if (this.bytes < EAGER_BYTES) return translate();
    const region = translate(this.outliner);
    let left = HOT_RUNS * blocks.flat().length;
    region.onRun = (instructions) => {
      left -= instructions;
      if (left <= 0) Object.assign(region, translate());
    };
    return region;
  }
}

export class CodeCache {
  /** The most recently used is last. */
  private readonly codes = new Map<string, Code>();

  constructor(private readonly linker: Linker<Running>) {}

  get(layout: CodeLayout, stops: Stops): Code {
    const { codes } = this;
    const key = `${layout.program} ${layout.wavefrontSize} ${layout.vgprs} ${layout.agprs} ${stops}`;
    const code = codes.get(key) ?? new Code(layout, stops, this.linker);
    if (!codes.delete(key)) this.makeRoom();
    codes.set(key, code);
    return code;
  }

  private makeRoom(): void {
    const { codes } = this;
    let bytes = 0;
    for (const code of codes.values()) bytes += code.bytes;
    for (const [key, code] of codes) {
      if (codes.size < (bytes > KEPT.bytes ? KEPT.least : KEPT.most)) return;
      codes.delete(key);
      bytes -= code.bytes;
    }
  }
}
