import { expect, vi } from 'vitest';
import { utf8Bytes } from '../../src/core/text/text.js';
import { assembleAsLlvm } from '../../src/llvm-tools/mc/assemble.js';

/** What llvm-mc reports for a source, a message to a line. It can include one file, `data`. */
export function mcMessages(source, { target, ...options } = {}) {
  const warnings = [];
  const { diagnostics } = assembleAsLlvm(
    { name: 'in.s', bytes: utf8Bytes(source) },
    {
      output: 'object',
      target: { mcpu: 'gfx900', warn: (message) => warnings.push(message), ...target },
      include: (name) => (name === 'data' ? { name, bytes: new Uint8Array(4) } : undefined),
      ...options,
    },
  );
  const all = diagnostics.flatMap((each) => [each, ...each.notes]);
  return [...warnings, ...all.map(({ message }) => message)].join('\n');
}

/** Fails for a row that no message reaches while `run` runs, as happens when a message is reworded without it. */
export function expectEveryRowUsed(wording, run) {
  const find = vi.spyOn(wording, 'find');
  run();
  const used = new Set(find.mock.results.map(({ value }) => value?.row));
  find.mockRestore();
  expect(wording.rows.filter((row) => !used.has(row))).toEqual([]);
}

export const on = (mcpu, mattr) => ({ target: { mcpu, mattr } });
