/** The passes that take one function from LLVM IR to finished instructions. */
import { perSubtarget } from '../codec/shared.js';
import { readable } from '../core/text/text.js';
import { unitOf } from '../isa/roles.js';
import { BARRIER_BYTES } from '../llvm-ir/layout.js';
import { type Func, type Global, IrError } from '../llvm-ir/module.js';
import { AddressSpace } from '../llvm-ir/types.js';
import { resourcesOf } from '../target/resources.js';
import { hasPreloadedArguments, preloadArguments } from './abi/preload.js';
import { allocate, OutOfRegisters } from './allocate/allocate.js';
import { isAccess } from './analyze/aliases.js';
import { chooseFiles } from './analyze/files.js';
import type { WaveFlow } from './analyze/wave-flow.js';
import type { CompiledFunction } from './compiled.js';
import { type Callee, Op } from './ir/node.js';
import { validate } from './ir/validate.js';
import { lower } from './lower/lower.js';
import { MachineFunction } from './machine/code.js';
import { optimize } from './optimize/optimize.js';
import { FrameLayout } from './prepare/frame.js';
import { prepare } from './prepare/prepare.js';
import type { Program } from './program/program.js';
import { schedule } from './schedule/schedule.js';
import { select } from './select/select.js';
import { settingsOf } from './settings.js';
import { TooLarge } from './size-limits.js';
import { translate } from './translate/translate.js';
import { Translation } from './translate/translation.js';
import { verifyAllocation } from './verify/allocation.js';
import { Original } from './verify/steps.js';

/** Its usage is its own, without that of what it calls. */
export interface Compiled extends CompiledFunction {
  /** What a caller must pass it beside its arguments. */
  readonly inputs: ReadonlySet<string>;
  readonly addressed: ReadonlySet<Global>;
  /** Undefined stands for those that are called through a pointer. */
  readonly callees: ReadonlySet<Func | undefined>;
}

const instructionSetOf = perSubtarget((machine) => machine);

/** What the finished body uses. */
function survey({ body, isa, neededInputs }: Translation) {
  const found = {
    inputs: new Set(neededInputs),
    addressed: new Set<Global>(),
    callees: new Set<Func | undefined>(),
    usesScratch: false,
    usesMfma: false,
  };
  for (const { nodes } of body.blocks) {
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      const { op, detail } = node;
      if (op === Op.Input && typeof detail === 'string') found.inputs.add(detail);
      else if (op === Op.Address) found.addressed.add(detail as Global);
      else if (op === Op.Call) found.callees.add((detail as Callee).func);
      else if (op === Op.Machine)
        found.usesMfma ||= node.size > 1 && unitOf(isa.definitionOf(node.machine.op)) === 'mfma';
      else if (isAccess(node)) found.usesScratch ||= node.access.space === AddressSpace.Private;
    }
  }
  return found;
}

/** Each attempt gives up something more for registers. */
interface Attempt {
  readonly savesRegisters: boolean;
  readonly usesAgprs: boolean;
  readonly maySpill: boolean;
}

function finish(t: Translation, flow: WaveFlow, frameBytes: number): Compiled {
  const { body, isa, settings, func: source, program, hiddenInputs, hasDynamicStack } = t;
  const { inputs, addressed, callees, usesScratch, usesMfma } = survey(t);
  const movesStack = callees.size > 0 || hasDynamicStack;
  const needsAgprs = usesMfma && !isa.has('cdna2');
  const attempts: Attempt[] = [
    { savesRegisters: false, usesAgprs: needsAgprs, maySpill: false },
    ...(usesMfma ? [{ savesRegisters: true, usesAgprs: true, maySpill: false }] : []),
    { savesRegisters: true, usesAgprs: needsAgprs, maySpill: true },
  ];
  let hasScratch = usesScratch || movesStack || frameBytes > 0;
  for (let at = 0; ; ) {
    const { savesRegisters, usesAgprs, maySpill } = attempts[at];
    const func = new MachineFunction(settings, isa);
    Object.assign(func.frame, { bytes: frameBytes, movesStack, isSetUp: hasScratch || !settings.isKernel });
    chooseFiles(body, isa, usesAgprs);
    schedule(body, settings, savesRegisters);
    const preloads = select(func, body, flow, { inputs, hasScratch, savesRegisters });
    const original = program.options.validates ? new Original(func) : undefined;
    const allocation = allocate(func, maySpill);
    // Spills need scratch, which a kernel must set up from other inputs.
    if (!func.frame.isSetUp && func.frame.bytes > 0) hasScratch = true;
    else if (!allocation) at++;
    else {
      if (original) verifyAllocation(func, original, (word) => allocation.bundles.codeOf(word));
      const { blocks, usage } = lower(func, allocation);
      const usesFlatScratch =
        hasScratch && isa.has('flat-scratch-sgprs') && !resourcesOf(isa.processor).architectedFlatScratch;
      const entry = preloads && {
        ...preloads,
        hiddenInputs,
        hasScratch,
        ldsBytes: program.lds.bytesOf(source),
        namedBarriers: program.barriers.bytesOf(source) / BARRIER_BYTES,
      };
      if ([...inputs].some((name) => name.startsWith('workitem_id_'))) inputs.add('workitem_ids');
      return {
        source,
        settings,
        blocks,
        usage: { ...usage, usesFlatScratch, hasDynamicStack },
        entry,
        inputs,
        addressed,
        callees,
      };
    }
  }
}

function runPasses(program: Program, source: Func): Compiled {
  const settings = settingsOf(source, program.target);
  const isa = instructionSetOf(settings.target);
  const t = new Translation(program, source, settings, isa);
  const { body } = t;
  const check = (pass: string) => program.options.validates && validate(body, pass);
  translate(t);
  optimize(body, isa, check);
  if (hasPreloadedArguments(t)) preloadArguments(t, survey(t).inputs);
  const frame = new FrameLayout(t.incomingBytes);
  const flow = prepare(body, isa, settings, frame, check);
  return finish(t, flow, frame.bytes);
}

export function compileFunction(program: Program, source: Func): Compiled {
  try {
    return runPasses(program, source);
  } catch (error) {
    const name = `@${readable(source.name)}`;
    if (error instanceof TooLarge) throw new IrError(`${name} ${error.message}`, source.position);
    if (!(error instanceof OutOfRegisters)) throw error;
    throw new IrError(`an instruction of ${name} needs more registers than its attributes leave it`, source.position);
  }
}
