/** The details of a kernel that its header and its metadata give. */
import { readable } from '../../core/text/text.js';
import type { KernelHeader } from '../../object/headers/kernel-header.js';
import { describePreloads } from '../../object/headers/preloaded-registers.js';
import { asCount } from '../../object/metadata/values.js';
import type { ArgumentMetadata, KernelMetadata } from '../../program/metadata.js';
import type { KernelArgument, RecordedDetails } from './model.js';

const shown = (text: string | undefined): string | undefined => text && readable(text);

function argumentOf(argument: ArgumentMetadata, isV2: boolean): KernelArgument {
  const { offset, size, valueKind, qualifiers } = argument;
  const access = shown(argument.actualAccess ?? argument.access);
  return {
    offset: asCount(offset) ?? 0,
    size: asCount(size) ?? 0,
    // The JSON keeps V2's own words for `HiddenMultiGridSyncArg`, since scripts may match them.
    kind: readable(isV2 ? valueKind.replace('multigrid', 'multi_grid') : valueKind),
    name: shown(argument.name),
    type: shown(argument.typeName),
    addressSpace: shown(argument.addressSpace),
    qualifiers: access ? [...qualifiers, access] : qualifiers,
  };
}

export const recordedDetails = (
  header: KernelHeader | undefined,
  metadata: KernelMetadata | undefined,
): RecordedDetails => ({
  arguments: metadata?.arguments.map((each) => argumentOf(each, header?.format === 'amd_kernel_code_t')),
  descriptor: header && Object.fromEntries(header.fields()),
  preloadedRegisters: header && describePreloads(header.preloads, header.kernargPreloadOffset),
});
