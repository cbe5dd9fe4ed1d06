import { expect } from 'vitest';
import { summarize } from '../../src/isa/summary/summary.js';
import { insertSync } from '../../src/sync/insert.js';
import { PrintingEncoder } from '../../src/syntax/printers.js';
import { targetOptionsOf } from '../check/harness.js';
import { codecFor } from '../codec/harness.js';

const known = new Map();

function makeTools(gpu) {
  const { mcpu, mattr } = targetOptionsOf(gpu);
  const codec = codecFor(mcpu.split(':')[0] + (mattr ?? ''));
  const isa = codec.decoder.machine;
  const printer = new PrintingEncoder(codec.target);
  function read(text) {
    expect(codec.encode(text.trim()), text).not.toMatch(/^error/);
    return summarize(codec.encoder.instruction(), isa);
  }
  /** Straight-line code with what the models need, as a compiler would write it. */
  function complete(lines, policy = 'strict') {
    const steps = lines.map(read);
    const startsBusy = steps.at(-1)?.kind.flow === 'jump';
    const [block] = insertSync([steps], codec.target, isa, (instruction) => ({ instruction }), { policy, startsBusy });
    return block.map(({ instruction }) => printer.format(instruction));
  }
  return { isa, read, printer, complete };
}

export function toolsFor(gpu) {
  if (!known.has(gpu)) known.set(gpu, makeTools(gpu));
  return known.get(gpu);
}
