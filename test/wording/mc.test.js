import { expect, test } from 'vitest';
import { MC_WORDING } from '../../src/llvm-tools/mc/assemble.js';
import amdgpu from './cases/amdgpu.js';
import directives from './cases/directives.js';
import instructions from './cases/instructions.js';
import statements from './cases/statements.js';
import { expectEveryRowUsed, mcMessages } from './harness.js';

const CASES = [...statements, ...directives, ...amdgpu, ...instructions];

test.each(CASES)('llvm-mc reports %j as %j', (source, expected, options) => {
  expect(mcMessages(source, options)).toBe(expected);
});

test('every row rewords a message', () => {
  expectEveryRowUsed(MC_WORDING, () => {
    for (const [source, , options] of CASES) mcMessages(source, options);
  });
});

test("a source's own message stays as it is, even if it reads like one of ours", () => {
  expect(mcMessages('.error "expected a name"')).toBe('expected a name');
  expect(mcMessages('.macro m text\n "é": .warning "\\text"\n.endm\nm "expected a name"')).toBe(
    'expected a name\nwhile in macro instantiation',
  );
  expect(mcMessages('.error "expected a name')).toBe('unterminated string constant');
});
