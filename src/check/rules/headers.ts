/** The rules that read kernels' headers and metadata, and no instruction. */
import { plural, readable } from '../../core/text/text.js';
import { Binding, Visibility } from '../../elf/constants.js';
import { DESCRIPTOR_SIZE } from '../../object/headers/kernel-descriptor.js';
import type { Image } from '../../program/image.js';
import type { KernelMetadata } from '../../program/metadata.js';
import { resourcesOf } from '../../target/resources.js';
import type { Report, Severity } from '../findings.js';
import { type CheckedKernel, hasStaleVgprCount, headerSpot } from '../kernels.js';

export interface Headers {
  readonly image: Image;
  readonly kernels: readonly CheckedKernel[];
}

const ENTRY_ALIGNMENT = 256;
const LARGEST_WORK_GROUP = 1024;

/** A kernel's complaints with one `cause` make one finding. */
type Complain = (severity: Severity, message: string, fix: string, cause?: string) => void;

export function entryAlignment({ image, kernels }: Headers, report: Report): void {
  for (const kernel of kernels) {
    const { name, entry, symbol, header } = kernel;
    function align(what: string, at: number, alignment: number): void {
      const fix = `put '.p2align ${Math.log2(alignment)}' before it`;
      const promised = image.isRelocatable ? (image.regionAt(at)?.section.alignment ?? 0) : alignment;
      const fault =
        at % alignment !== 0
          ? `is ${plural(at % alignment, 'byte')} past a multiple of ${alignment}`
          : `must be at a multiple of ${alignment}, but its section is aligned only to ${promised}`;
      if (at % alignment !== 0 || promised < alignment)
        report({ severity: 'error', message: `the ${what} of ${name} ${fault}`, fix }, { at, symbol: name });
    }
    if (header.format === 'descriptor') align('descriptor', symbol.address, DESCRIPTOR_SIZE);
    if (Number.isNaN(entry)) continue;
    if (image.regionAt(entry)?.isCode) align('entry', entry, ENTRY_ALIGNMENT);
    else {
      const fix = "put the kernel's label and its instructions in .text";
      report({ severity: 'error', message: `the entry of ${name} is not in executable code`, fix }, headerSpot(kernel));
    }
  }
}

export function ldsLimit({ image, kernels }: Headers, report: Report): void {
  const { processor } = image.target;
  const most = resourcesOf(processor).ldsBytes;
  for (const kernel of kernels.filter(({ header }) => header.ldsBytes > most)) {
    const message = `${kernel.name} asks for ${kernel.header.ldsBytes} bytes of LDS, but ${processor.name} has ${most}`;
    report({ severity: 'error', message, fix: `lower ${kernel.settings.lds}` }, headerSpot(kernel));
  }
}

function compareFigures(image: Image, kernel: CheckedKernel, metadata: KernelMetadata, complain: Complain): void {
  const { name, header, settings } = kernel;
  function compare(what: string, own: number, stated: number | undefined, setting: string, isHarmless = false): void {
    if (stated === undefined || stated === own) return;
    const message = `the ${what} of ${name} is ${own} in its header, but ${stated} in the metadata`;
    complain(isHarmless ? 'warning' : 'error', message, `make ${setting} and the metadata agree`);
  }
  const { kernargBytes = 0, vgprs = 0, maxWorkGroupSize } = metadata;
  const requiredWorkGroupSize = metadata.requiredWorkGroupSize?.reduce((product, size) => product * size);
  const allocatedVgprs = header.vgprs + header.sharedVgprs;
  // LLVM rounds the size up to whole words in the metadata alone.
  const roundsUp = Math.ceil(header.kernargBytes / 4) * 4 === kernargBytes;
  if (header.kernargBytes > 0 && !roundsUp)
    compare('argument size', header.kernargBytes, metadata.kernargBytes, settings.kernarg);
  compare('LDS size', header.ldsBytes, metadata.ldsBytes, settings.lds);
  compare('scratch size', header.scratchBytes, metadata.scratchBytes, settings.scratch);
  compare('wavefront size', header.wavefrontSize, metadata.wavefrontSize, settings.wave);
  if (vgprs > allocatedVgprs || hasStaleVgprCount(kernel, image))
    compare('VGPR count', allocatedVgprs, vgprs, settings.vgprs, true);

  if (maxWorkGroupSize !== undefined && maxWorkGroupSize > LARGEST_WORK_GROUP) {
    const message = `${name} allows work-groups of ${maxWorkGroupSize}, but no GPU runs more than ${LARGEST_WORK_GROUP}`;
    complain('warning', message, 'lower its largest work-group size in the metadata');
  }
  if (maxWorkGroupSize && requiredWorkGroupSize && requiredWorkGroupSize > maxWorkGroupSize) {
    const message = `${name} requires work-groups of ${requiredWorkGroupSize}, but allows at most ${maxWorkGroupSize}`;
    complain('error', message, 'raise its largest work-group size in the metadata');
  }
}

function checkArguments({ name }: CheckedKernel, metadata: KernelMetadata, complain: Complain): void {
  const { kernargBytes = Infinity } = metadata;
  const sorted = [...metadata.arguments.entries()].sort(([, a], [, b]) => a.offset - b.offset);
  const needed = sorted.reduce((most, [, { offset, size }]) => Math.max(most, offset + size), 0);
  let [end, lastNumber] = [0, 0];
  for (const [number, { offset, size, valueKind }] of sorted) {
    const subject = `argument ${number} of ${name}, ${plural(size, 'byte')} at offset ${offset},`;
    if (size > 0 && offset < end)
      complain('error', `${subject} overlaps argument ${lastNumber}`, `move it to ${end} or later`);
    else if (offset + size > kernargBytes) {
      const fix = `correct its offset, or raise the size of the arguments to ${needed}`;
      complain('error', `${subject} ends past the ${plural(kernargBytes, 'byte')} of arguments`, fix, 'size');
    } else if (valueKind === 'global_buffer' && offset % 4 !== 0)
      complain('warning', `${subject} is a misaligned pointer`, 'move it to a multiple of 8');
    if (offset + size > end) [end, lastNumber] = [offset + size, number];
  }
}

/** A runtime looks a header up among the exported symbols, and the linker makes a hidden one local. */
function checkExported({ name, symbol, isCompiled }: CheckedKernel, complain: Complain): void {
  const visibility: Visibility = symbol.other & 3;
  const isHidden = visibility === Visibility.Hidden || visibility === Visibility.Internal;
  if (!isHidden && symbol.binding !== Binding.Local) return;
  const header = readable(symbol.name);
  const forLocal = isCompiled
    ? `give ${name} external linkage, and list ${header} as global in any version script`
    : `put '.globl ${name}' before the kernel`;
  const fix = isHidden ? `give ${name} protected visibility` : forLocal;
  complain('warning', `${header} is ${isHidden ? 'hidden' : 'local'}, so a runtime cannot find it`, fix);
}

export function metadataMismatch({ image, kernels }: Headers, report: Report): void {
  const { metadata } = image;
  if (!metadata) return;
  const defined = new Set(image.symbols.map(({ name }) => name));
  const headers = new Set(kernels.map(({ symbol }) => symbol.name));
  const listed = new Set<string>();
  // An object that holds nothing but metadata describes the kernels that it will be linked with.
  for (const { symbol } of image.isRelocatable && kernels.length === 0 && defined.size === 0 ? [] : metadata) {
    if (symbol === undefined) {
      report({ severity: 'error', message: 'a kernel in the metadata names no symbol', fix: 'name its descriptor' });
      continue;
    }
    const name = readable(symbol);
    if (listed.has(symbol))
      report({ severity: 'warning', message: `the metadata lists ${name} twice`, fix: 'remove one entry' });
    else if (!headers.has(symbol)) {
      const message = `the metadata names ${name}, which is ${defined.has(symbol) ? 'no kernel descriptor' : 'not defined'}`;
      const unlisted = kernels.find((kernel) => !kernel.metadata);
      const fix = unlisted
        ? `name ${readable(unlisted.symbol.name)} instead`
        : 'define the kernel, or remove its entry';
      report({ severity: 'error', message, fix }, unlisted && headerSpot(unlisted));
    }
    listed.add(symbol);
  }
  for (const kernel of kernels) {
    const { name } = kernel;
    const complain: Complain = (severity, message, fix, cause) =>
      report({ severity, message, fix, causeKey: cause && `${cause} of ${name}` }, headerSpot(kernel));
    if (!kernel.metadata) {
      complain('warning', `${name} is not in the metadata, so a runtime cannot launch it`, 'add an entry for it');
      continue;
    }
    checkExported(kernel, complain);
    compareFigures(image, kernel, kernel.metadata, complain);
    checkArguments(kernel, kernel.metadata, complain);
  }
}
