/** The plain directives that describe a finished kernel to each kind of loader. */
import { formatName } from '../../../expr/print.js';
import {
  configRegisters,
  type KernelResources,
  kernelCodeValues,
  palMetadata,
} from '../../../object/headers/header-values.js';
import { DIRECTIVE_PREFIX } from '../../../object/headers/kernel-descriptor.js';
import { printYaml } from '../../../object/yaml/printer.js';
import type { KernelCodeLayout } from '../headers/kernel-code.js';

export function descriptorText({ name, fields }: KernelResources): string[] {
  return [
    '.pushsection .rodata',
    '.p2align 6',
    `.amdhsa_kernel ${formatName(name)}`,
    ...Array.from(fields, ([field, value]) => `${DIRECTIVE_PREFIX}${field} ${value}`),
    '.end_amdhsa_kernel',
    '.popsection',
  ];
}

export function kernelCodeText(kernel: KernelResources, { fields }: KernelCodeLayout): string[] {
  const lines = Array.from(kernelCodeValues(kernel, fields), ([name, value]) => `${name} = ${value}`);
  return ['.amd_kernel_code_t', ...lines, '.end_amd_kernel_code_t'];
}

export const configText = (kernel: KernelResources): string[] => [
  '.pushsection .AMDGPU.config, "", @progbits',
  ...configRegisters(kernel).map((pair) => `.long ${pair.join(', ')}`),
  '.popsection',
];

export const palText = (kernel: KernelResources): string[] => [
  '.amdgpu_pal_metadata',
  printYaml(palMetadata(kernel)),
  '.end_amdgpu_pal_metadata',
];
