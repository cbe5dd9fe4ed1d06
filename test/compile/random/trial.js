// Holds the compiled code of a module against what its IR computes.
import { check, link, run } from '../../../dist/index.js';
import { readModule } from '../../../src/llvm-ir/read.js';
import { lanesOf } from '../../emulate/harness.js';
import { FAMILIES, objectOf } from '../harness.js';
import { evaluate } from './evaluate/evaluate.js';
import { ITEM_BYTES, launchOf } from './launch.js';

const GPUS = [...FAMILIES, 'gfx906', 'gfx1010+wave64', 'gfx900:xnack-', 'gfx90a:xnack-'];
const FLAGS = /\b(nuw|nsw|exact|disjoint|nneg|nnan|ninf|contract|inbounds) /g;
const DEPENDS_ON_WAVE = /@llvm\.amdgcn\.(ballot|read|mbcnt|ds)/;
const MOST_INSTRUCTIONS = 20_000_000;

/** Consecutive seeds go through all the GPUs. */
export const gpusFor = (seed, count) => Array.from({ length: count }, (_, i) => GPUS[(seed + 7 * i) % GPUS.length]);

/** A module as `randomModule` writes it. Making one throws `UndefinedBehaviour` if it has no one right result. */
export class Trial {
  constructor(text) {
    const module = readModule('k.ll', Buffer.from(text));
    this.launch = launchOf(text, module);
    const narrow = evaluate(module, this.launch, 32);
    const wide = DEPENDS_ON_WAVE.test(text) ? evaluate(module, this.launch, 64) : narrow;
    this.expected = { 32: narrow.output, 64: wide.output };
    const broken = new Set([...narrow.broken, ...wide.broken].map(({ position }) => module.placeOf(position).line));
    /** Without the flags that do not hold. */
    this.text = text
      .split('\n')
      .map((line, i) => (broken.has(i + 1) ? line.replace(FLAGS, '') : line))
      .join('\n');
  }

  /** Undefined if all is well. The words before the first colon are the kind of fault. */
  async faultOn(gpu) {
    // No instruction of gfx7 does this, so the compiler is right to refuse it.
    if (gpu === 'gfx700' && this.text.includes('ds.bpermute')) return this.faultOn('gfx803');
    try {
      const { bytes, diagnostics } = link([{ name: 'k.o', contents: objectOf(this.text, gpu, true) }]);
      if (!bytes) return `linking: ${diagnostics[0].message}`;
      const finding = check(bytes, { strict: true }).findings.find(
        ({ severity, rule }) => severity === 'error' || rule === 'hazard',
      );
      return finding ? `check ${finding.rule}: ${finding.message}` : await this.faultOfRun(bytes, lanesOf(gpu));
    } catch (error) {
      return `exception ${error.message.replace(/\d+|\n.*/gs, '')}: ${error.stack}`;
    }
  }

  async faultOfRun(bytes, waveSize) {
    const { groups, groupSize } = this.launch;
    const args = this.launch.args.map((arg) => arg.slice());
    const options = { groups: [groups], groupSize: [groupSize], args, check: true, maxInstructions: MOST_INSTRUCTIONS };
    const [finding] = (await run(bytes, { kernel: 'k', ...options })).findings;
    if (finding) return `run ${finding.rule}: ${finding.message}`;
    const [found, expected] = [args[0], this.expected[waveSize]].map(({ buffer }) => new Uint32Array(buffer));
    const at = found.findIndex((word, i) => word !== expected[i]);
    if (at < 0) return undefined;
    const place = `work-item ${Math.floor((4 * at) / ITEM_BYTES)} has 0x${found[at].toString(16)} at byte ${(4 * at) % ITEM_BYTES}`;
    return `wrong result: ${place}, not 0x${expected[at].toString(16)}`;
  }
}
