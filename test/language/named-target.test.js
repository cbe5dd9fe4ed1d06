import { describe, expect, test } from 'vitest';
import { analyze } from '../../src/language/analysis/analyze.js';
import { chosenGpu, retarget, withProcessor } from '../../src/language/text/named-target.js';
import { source } from '../web/kernels.js';

const target = (id) => `.amdgcn_target "amdgcn-amd-amdhsa--${id}"`;
const chosen = (text, { name = 'k.s', gpu = 'gfx900:xnack-', others = [] } = {}) =>
  chosenGpu({ main: { name, text }, gpu, others });
const retargeted = (text, processor, name = 'k.s') =>
  retarget({ name, text }, processor).reduceRight(
    (result, { from, to, insert }) => result.slice(0, from) + insert + result.slice(to),
    text,
  );

const COMMENTED = [
  `; ${target('gfx908')}`,
  `// ${target('gfx908')}`,
  `  # ${target('gfx908')}`,
  `/*\n${target('gfx908')}\n*/`,
  `s_nop 0 /* never closed\n${target('gfx908')}`,
];

describe('the GPU that is built for', () => {
  test.for([
    ['s_nop 0', 'gfx900:xnack-'],
    [target('gfx90a:xnack+'), 'gfx90a'],
    [target('gfx906+xnack+sram-ecc'), 'gfx906'],
    [target('gfx907'), 'gfx906'],
    [target('gfx10-3-generic'), 'gfx10-3-generic'],
    [target('gfx94'), 'gfx900:xnack-'],
    ['.amdgcn_target "amdgcn"', 'gfx900:xnack-'],
    [`; /*\n.ascii "/*"\n/* a */ ${target('gfx1100')}`, 'gfx1100'],
    [`.if 0\n${target('gfx908')}\n.else\n${target('gfx900')}\n.endif`, 'gfx900'],
    ...COMMENTED.map((text) => [text, 'gfx900:xnack-']),
  ])('of %j is %s', ([text, gpu]) => expect(chosen(text).gpu).toBe(gpu));

  test('may be named by an included file', () => {
    const file = { name: 'gpu.s', text: target('gfx1201') };
    expect(chosen('.include "gpu.s"', { others: [file] })).toEqual({ gpu: 'gfx1201', file });
  });

  test('of IR is that of its functions', () => {
    const text = '; "target-cpu"="gfx908"\n"target-cpu"="generic"\nattributes #0 = { "target-cpu"="gfx1030" }';
    expect(chosen(text, { name: 'k.ll' }).gpu).toBe('gfx1030');
    expect(retargeted(text, 'gfx942', 'k.ll')).toBe(text.replace('gfx1030', 'gfx942'));
  });
});

describe('another GPU', () => {
  test.for([
    ['gfx90a:sramecc+:xnack-', 'gfx942', 'gfx942:sramecc+:xnack-'],
    ['gfx90a:sramecc+:xnack-', 'gfx1010', 'gfx1010:xnack-'],
    ['gfx9-4-generic:sramecc+:xnack-', 'gfx1100', 'gfx1100'],
    ['amdgcn-amd-amdhsa--gfx906+xnack+sram-ecc', 'gfx900', 'amdgcn-amd-amdhsa--gfx900+xnack'],
    ['amdgcn-amd-amdpal--gfx10-3-generic', 'gfx1030', 'amdgcn-amd-amdpal--gfx1030'],
    ['amdgpu9.50-amd-amdhsa--gfx950', 'gfx1100', 'amdgcn-amd-amdhsa--gfx1100'],
  ])('than %s, %s, gives %s', ([id, processor, expected]) => expect(withProcessor(id, processor)).toBe(expected));

  test.for(COMMENTED)('leaves the comment %j alone', (comment) => {
    expect(retargeted(`${target('gfx94')}\n${comment}`, 'gfx942')).toBe(`${target('gfx942')}\n${comment}`);
  });

  test.for(['', "'", '"'])('goes into the metadata too, quoted by %j', (quote) => {
    const text = (id) =>
      source(id, [{ name: 'k' }]).replace(
        'amdhsa.version',
        `amdhsa.target: ${quote}amdgcn-amd-amdhsa--${id}${quote}\n$&`,
      );
    const changed = retargeted(text('gfx906:sramecc+:xnack-'), 'gfx900');
    expect(changed).toBe(text('gfx900:xnack-'));
    expect(analyze({ main: { name: 'k.s', text: changed }, gpu: 'gfx900', others: [] }).problems).toEqual([]);
  });

  test('changes nothing in a source that has a branch for it', () => {
    const text = `.if 0\n${target('gfx908')}\n.else\n${target('gfx900')}\n.endif`;
    expect(retargeted(text, 'gfx900')).toBe(text);
  });
});
