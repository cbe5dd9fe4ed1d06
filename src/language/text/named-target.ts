/** Finds the GPU that a text names, and changes it. */
import { InputError } from '../../core/errors.js';
import { findProcessor } from '../../target/processors.js';
import { parseTargetId } from '../../target/target-id.js';
import { withOldArchName } from '../../target/triple.js';
import { isIr, type Project, type SourceFile } from '../project.js';
import { withoutComments } from './comments.js';

/** Each pattern ends with its one group, which is a target ID. */
const DIRECTIVE = /^[ \t]*(?:[\w.$]+:[ \t]*)?\.(?:amdgcn_target|amd_amdgpu_isa)[ \t]*"([^"\n]*)(?=")/gim;
const METADATA_KEY = /\bamdhsa\.target["']?[ \t]*:\s+["']?([\w.:+-]+)/g;
/** `generic` leaves the choice open. */
const IR_ATTRIBUTE = /"target-cpu"\s*=\s*"(?!generic)([^"\n]+)(?=")/g;

const MENTION = /(?:amdgcn_target|amd_amdgpu_isa|target-cpu).*/gi;

/** A triple if there is one, the processor, and its settings. */
const ID_PARTS = /^((?:[^-:]*-){4})?[^:+]*(.*)$/;
/** As `:xnack-`, or as code object V3 spells it. */
const SETTING = /:(xnack|sramecc)[+-]|\+(xnack|sram-ecc)/g;

/** Offsets in a text, and what goes between them. */
export interface TextChange {
  readonly from: number;
  readonly to: number;
  readonly insert: string;
}

export interface ChosenGpu {
  /** A processor, or the project's own target ID. The settings that a text names are left for its reader to take. */
  readonly gpu: string;
  /** The file that names it. */
  readonly file?: SourceFile;
}

export const processorOf = (gpu: string): string => gpu.split(':')[0];

/** A target ID, with or without its triple, for another processor. It keeps the settings which that one has. */
export function withProcessor(id: string, processor: string): string {
  const [, triple = '', settings = ''] = ID_PARTS.exec(id) ?? [];
  const features = findProcessor(processor)?.features;
  const kept = [...settings.matchAll(SETTING)].filter(([setting]) =>
    features?.has(setting.includes('xnack') ? 'xnack' : 'sramecc'),
  );
  // A triple such as `amdgpu9.42-amd-amdhsa` would go on naming the old processor.
  return withOldArchName(triple) + processor + kept.map(([setting]) => setting).join('');
}

/** Undefined for an ID that is half typed, which is left for the assembler or the compiler to report on its line. */
function processorNamedBy(id: string, file: SourceFile): string | undefined {
  try {
    const processor = findProcessor(isIr(file) ? id : processorOf(parseTargetId(id).mcpu ?? ''));
    return processor?.mach ? processor.name : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function namedProcessors(file: SourceFile): string[] {
  // This runs at every key, and the target is usually at the top, so what follows its last mention is not read.
  const last = [...file.text.matchAll(MENTION)].at(-1);
  const text = last ? file.text.slice(0, last.index + last[0].length) : '';
  const mentions = withoutComments({ name: file.name, text }).matchAll(isIr(file) ? IR_ATTRIBUTE : DIRECTIVE);
  return [...new Set([...mentions].flatMap(([, id]) => processorNamedBy(id, file) ?? []))];
}

/**
 * A GPU that the text names wins over the project's. If the text names several, as under `.if`, the project chooses
 * among them.
 */
export function chosenGpu({ main, gpu, others }: Project): ChosenGpu {
  for (const file of [main, ...others]) {
    const named = namedProcessors(file);
    if (named.length > 0) return { gpu: named.find((each) => each === processorOf(gpu)) ?? named[0], file };
  }
  return { gpu };
}

/** The changes, in order, that make the text name `processor` wherever it names a GPU. */
export function retarget(file: SourceFile, processor: string): TextChange[] {
  const named = namedProcessors(file);
  if (!isIr(file) && named.length > 1 && named.includes(processor)) return [];
  const code = withoutComments(file);
  return (isIr(file) ? [IR_ATTRIBUTE] : [DIRECTIVE, METADATA_KEY])
    .flatMap((pattern) => [...code.matchAll(pattern)])
    .flatMap(({ 0: mention, 1: id, index }) => {
      const [to, insert] = [index + mention.length, withProcessor(id, processor)];
      // An ID with a macro's parameter in it is the macro's to make.
      return insert === id || id.includes('\\') ? [] : { from: to - id.length, to, insert };
    })
    .sort((a, b) => a.from - b.from);
}
