import { expect, test } from 'vitest';
import { chooseTarget } from '../../src/compile/target.js';
import { IrError } from '../../src/llvm-ir/module.js';
import { formatTargetId } from '../../src/target/target-id.js';
import { read } from './output/stand-in.js';

const kernel = (name, cpu, features = '') =>
  `define amdgpu_kernel void @${name}() "target-cpu"="${cpu}" "target-features"="${features}" { ret void }\n`;
const version = (number) => `!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"amdhsa_code_object_version", i32 ${number}}\n`;

function chosen(text, options) {
  const target = chooseTarget(read(text), options);
  return `${formatTargetId(target)} V${target.codeObjectVersion} wave${target.wavefrontSize}`;
}

test.each([
  ['', { mcpu: 'gfx1100' }, 'amdgcn-amd-amdhsa--gfx1100 V6 wave32'],
  [kernel('k', 'gfx90a', '+sramecc,-xnack,+xnack-support'), {}, 'amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack- V6 wave64'],
  [kernel('k', 'gfx90a', '+sramecc'), { mcpu: 'gfx90a:xnack+' }, 'amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack+ V6 wave64'],
  [kernel('k', 'fiji', '-xnack') + version(400), { mcpu: 'gfx803' }, 'amdgcn-amd-amdhsa--gfx803 V4 wave64'],
  [kernel('k', 'generic', '+wavefrontsize64'), { mcpu: 'gfx1030' }, 'amdgcn-amd-amdhsa--gfx1030 V6 wave64'],
  [kernel('k', '', '+wavefrontsize64') + kernel('j', ''), { mcpu: 'gfx1030' }, 'amdgcn-amd-amdhsa--gfx1030 V6 wave32'],
  [version(0), { mcpu: 'gfx900', codeObjectVersion: 5 }, 'amdgcn-amd-amdhsa--gfx900 V5 wave64'],
  ['target triple = "amdgcn-mesa-mesa3d"', { mcpu: 'gfx900' }, 'amdgcn-mesa-mesa3d--gfx900 V6 wave64'],
  ['target triple = "amdgcn-amd-amdhsa5.0.0-unknown"', { mcpu: 'gfx900' }, 'amdgcn-amd-amdhsa--gfx900 V6 wave64'],
  ['target triple = "amdgpu9.50-amd-amdhsa"', {}, 'amdgcn-amd-amdhsa--gfx950 V6 wave64'],
  ['target triple = "amdgpu9.4-amd-amdhsa"', {}, 'amdgcn-amd-amdhsa--gfx9-4-generic V6 wave64'],
  [`target triple = "amdgpu9.4-amd-amdhsa"\n${kernel('k', 'gfx942')}`, {}, 'amdgcn-amd-amdhsa--gfx942 V6 wave64'],
  ['', { triple: 'amdgpu11.70-amd-amdhsa' }, 'amdgpu11.70-amd-amdhsa-unknown-gfx1170 V6 wave32'],
  ['target triple = "spir64"', { mcpu: 'gfx900', triple: 'amdgcn-amd-amdpal' }, 'amdgcn-amd-amdpal--gfx900 V6 wave64'],
])('%j with %j is for %s', (text, options, expected) => expect(chosen(text, options)).toBe(expected));

test.each([
  ['', {}, 'the IR names no GPU'],
  ['', { mcpu: 'tahiti' }, 'gfx700 and later, but not for gfx600'],
  [kernel('k', 'sm_80'), {}, "@k was made for the unknown GPU 'sm_80'"],
  [kernel('k', 'gfx90a'), { mcpu: 'gfx942' }, '@k was made for gfx90a, but the options ask for gfx942'],
  [kernel('k', 'gfx90a') + kernel('j', 'gfx942'), {}, '@j was made for gfx942, but @k was made for gfx90a'],
  [kernel('k', 'gfx90a', '-xnack'), { mattr: '+xnack' }, '@k was made for xnack-, but the options ask for xnack+'],
  [kernel('k', 'gfx1100', '+wavefrontsize32'), { mattr: '+wavefrontsize64' }, 'wave32, but the options ask for wave64'],
  [kernel('k', '', '+wavefrontsize32'), { mcpu: 'gfx942' }, '@k was made for wave32, which gfx942 lacks'],
  [version(500), { mcpu: 'gfx942', codeObjectVersion: 4 }, 'made for code object V5, but the options ask for V4'],
  [version(700), { mcpu: 'gfx942' }, 'the versions are 200 to 600'],
  [version(500), { mcpu: 'gfx9-generic' }, 'gfx9-generic needs code object V6'],
  ['target triple = "amdgpu9.50-amd-amdhsa"', { mcpu: 'gfx942' }, 'amdgpu9.50 is for gfx950, not for gfx942'],
  ['target triple = "nvptx64-nvidia-cuda"', { mcpu: 'gfx942' }, 'not for an AMD GPU'],
])('%j with %j is refused', (text, options, message) => {
  expect(() => chosen(text, options)).toThrow(IrError);
  expect(() => chosen(text, options)).toThrow(message);
});
