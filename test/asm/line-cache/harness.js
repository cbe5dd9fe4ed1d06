import { expect } from 'vitest';
import { StatementEncoder } from '../../../src/syntax/statement-encoder.js';
import { object } from '../harness.js';

/** The cache reads a line four bytes at a time, so it leaves out one that ends the text. */
export const PADDING = `// ${'-'.repeat(300)}\n`;

/** The result of `action`, and how often it called a method. A mock would keep every call's arguments. */
export function countCalls(prototype, name, action) {
  const method = prototype[name];
  let calls = 0;
  prototype[name] = function (...args) {
    calls++;
    return method.apply(this, args);
  };
  try {
    return { result: action(), calls };
  } finally {
    prototype[name] = method;
  }
}

/** `calls` is the number of statements that the cache did not know. */
export const countEncoded = (action) => countCalls(StatementEncoder.prototype, 'encode', action);

/**
 * `filler` is long enough to start a cache. The function that is returned checks that a short source gives the same
 * bytes and relocations after it as alone, and says how many of its statements came from the cache.
 */
export function copiedAfter(filler) {
  const before = `.section .filler, "ax"\n${filler}.text\n`;
  const fillerCalls = countEncoded(() => object(before + PADDING)).calls;
  return (source) => {
    const alone = countEncoded(() => object(source));
    const late = countEncoded(() => object(before + source + PADDING));
    expect(late.result.bytes()).toEqual(alone.result.bytes());
    expect(late.result.relocations).toEqual(alone.result.relocations);
    return alone.calls - (late.calls - fillerCalls);
  };
}
