/** Chooses what one kernel needs. */

import { readable } from '../../core/text/text.js';
import { demangle } from '../../demangle/demangle.js';
import { DESCRIPTOR_SUFFIX } from '../../object/headers/kernel-descriptor.js';
import { readMetadata } from '../../program/metadata.js';
import { FOLDED_BYTES, objectsAround } from '../read/data-address.js';
import type { Program } from '../read/program.js';
import { isDescriptor, isKernelHeader, type SectionOffset, type SourceSymbol } from '../read/section.js';
import { laterVariableWarnings, reachWithLaterVariables } from './later-variables.js';
import { isSymbol, type Piece, Pieces, type Selection } from './pieces.js';

const SHOWN_KERNELS = 5;

export interface KernelSelection extends Selection {
  /** The name by which metadata knows the kernel. */
  readonly key: string;
  readonly warnings: readonly string[];
}

const stemOf = (symbol: SourceSymbol): string =>
  isDescriptor(symbol) ? symbol.name.slice(0, -DESCRIPTOR_SUFFIX.length) : symbol.name;

/** The symbol of a kernel's header, by that symbol with or without its suffix, or by the name in its metadata. */
function findKernel(program: Program, wanted: string): SourceSymbol {
  const kernels = program.symbols.filter(isKernelHeader);
  const isWanted = (name: string) => readable(name) === wanted;
  const bySymbol = kernels.find((each) => isWanted(stemOf(each)) || isWanted(each.name));
  if (bySymbol) return bySymbol;

  const listed = new Map(readMetadata(program.elf)?.map(({ symbol, name }) => [symbol, name]));
  const names = kernels.flatMap((kernel) =>
    [...new Set([stemOf(kernel), listed.get(kernel.name) ?? stemOf(kernel)])].map((name) => ({ kernel, name })),
  );
  const found = names.find(({ name }) => isWanted(name)) ?? names.find(({ name }) => isWanted(demangle(name)));
  if (found) return found.kernel;
  const near = names
    .map(({ name }) => readable(name))
    .filter((name) => name.includes(wanted) || demangle(name).includes(wanted));
  const shown = near.slice(0, SHOWN_KERNELS).join(', ') + (near.length > SHOWN_KERNELS ? ', ...' : '');
  const advice =
    near.length > 0 ? `it is part of the name of ${shown}` : `\`wavesmith info\` lists the file's ${kernels.length}`;
  return program.elf.fail(`has no kernel named '${wanted}': ${advice}`);
}

/** Sections move apart when they are linked again, so the first variable of the next cannot be kept as a neighbour. */
function crossingWarning({ linked, sections }: Program, place: SectionOffset): string[] {
  const { section, offset } = place;
  const [own, next] = objectsAround(place);
  if (!linked || section.isCode || next || own?.offset === offset) return [];
  const address = section.address + offset;
  const following = sections.find(
    (each) => each.isLoaded && !each.isCode && each.address > address && each.address - address <= FOLDED_BYTES,
  );
  if (!following) return [];
  return [
    `cannot tell whether the address ${section.describe(offset)} is meant for that section or for ` +
      `${readable(following.name)}, which follows it and will move`,
  ];
}

export function selectKernel(program: Program, name: string): KernelSelection {
  const kernel = findKernel(program, name);
  const pieces = new Pieces(program);
  const kept = reachWithLaterVariables(pieces, pieces.at(kernel));
  const warningsOf = ({ needs }: Piece) =>
    needs.flatMap((need) => (isSymbol(need) ? [] : crossingWarning(program, need)));
  const warnings = [...[...kept].flatMap(warningsOf), ...laterVariableWarnings(pieces, kept)];
  return { ...pieces.select(kept), key: kernel.name, warnings };
}
