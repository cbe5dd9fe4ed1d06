import { AssembledSource } from '../../src/api/build/checked-build.js';
import { assemble } from '../../src/asm/assemble.js';
import { fullName } from '../../src/check/findings.js';
import { utf8Bytes } from '../../src/core/text/text.js';

export function assembled(source, target) {
  const file = { name: 'in.s', bytes: utf8Bytes(source) };
  const options = { dialect: 'native', output: 'object', target };
  const { output, diagnostics } = assemble(file, options);
  if (!output) throw new Error(diagnostics.map(({ message }) => message).join('\n'));
  return new AssembledSource(file, options, output);
}

/** A GPU may be given as `gfx1100+wave64`. */
export const targetOptionsOf = (gpu) =>
  gpu.endsWith('+wave64') ? { mcpu: gpu.replace('+wave64', ''), mattr: '+wavefrontsize64' } : { mcpu: gpu };

export const findings = (gpu, source, choices = {}) => assembled(source, targetOptionsOf(gpu)).check(choices);

const brief = (finding) => `${finding.source?.[0]?.line}: ${finding.severity} ${fullName(finding)}`;

/** Each finding as `line: severity rule`. */
export const summary = (...args) => findings(...args).map(brief);

/** The fixes that one rule offers for bare code, whose lines are given apart by semicolons. */
export const fixes =
  (rule) =>
  (mcpu, code, strict = false) =>
    findings(mcpu, code.replaceAll(';', '\n'), { rules: [rule], strict }).map(
      ({ severity, source, fix }) => `${source[0].line}: ${severity} ${fix.match(/'.*'/)[0].replaceAll("'", '')}`,
    );

/** A kernel `k` whose code starts on line 2. */
export function kernel(code, settings = {}, metadata = undefined) {
  const all = { next_free_vgpr: 8, next_free_sgpr: 8, user_sgpr_kernarg_segment_ptr: 1, ...settings };
  const directives = Object.entries(all).map(([name, value]) => `.amdhsa_${name} ${value}\n`);
  return `.p2align 8
k: ${code.replaceAll(';', '\n')}
.globl k
.rodata
.p2align 6
.amdhsa_kernel k
${directives.join('')}.end_amdhsa_kernel
${metadata ? metadataOf(metadata) : ''}`;
}

function metadataOf(given) {
  const entry = {
    name: 'k',
    symbol: 'k.kd',
    kernarg_segment_size: 8,
    kernarg_segment_align: 8,
    group_segment_fixed_size: 0,
    private_segment_fixed_size: 0,
    wavefront_size: 64,
    sgpr_count: 8,
    vgpr_count: 8,
    max_flat_workgroup_size: 256,
    ...given,
  };
  const text = JSON.stringify(entry).replace(/"(\w+)":/g, '.$1: ');
  return `.amdgpu_metadata\namdhsa.version: [1, 2]\namdhsa.kernels: [${text}]\n.end_amdgpu_metadata\n`;
}

export const call = (name) =>
  `s_getpc_b64 s[4:5]; s_add_u32 s4, s4, ${name}@rel32@lo+4; s_addc_u32 s5, s5, ${name}@rel32@hi+12; s_swappc_b64 s[6:7], s[4:5]`;
