// A back end that gives each function the code that a test chooses, so that the output stage is tested alone.
import { isKernel, settingsOf } from '../../../src/compile/settings.js';
import { chooseTarget } from '../../../src/compile/target.js';
import { utf8Bytes } from '../../../src/core/text/text.js';
import { instruction } from '../../../src/isa/instruction.js';
import { readModule } from '../../../src/llvm-ir/read.js';
import { kernelPreloads } from '../../../src/object/abi/preloads.js';

export const END = { instruction: instruction('s_endpgm', [], []) };

const USAGE = {
  vgprs: 0,
  agprs: 0,
  sgprs: 0,
  usesVcc: false,
  usesFlatScratch: false,
  scratchBytes: 0,
  hasDynamicStack: false,
  vgprSpills: 0,
  sgprSpills: 0,
};

export const read = (text) => readModule('k.ll', utf8Bytes(text));

/** `choose` may give a function's `blocks`, its `inputs`, and any part of its `usage` and its `entry`. */
export function standIn(text, options, choose = () => undefined) {
  const source = read(text);
  const target = chooseTarget(source, options);
  const globals = [...source.globals.values()];
  const compile = (func) => {
    const { blocks = [[END]], inputs = [], usage: used, entry: given } = choose(func, source) ?? {};
    const [settings, usage] = [settingsOf(func, target), { ...USAGE, ...used }];
    const hasScratch = usage.scratchBytes > 0 || usage.hasDynamicStack;
    const preloads = kernelPreloads(settings.target, new Set(['kernarg_ptr', ...inputs]), hasScratch);
    const hiddenInputs = new Set(inputs.filter((name) => name.startsWith('hidden_')));
    const entry = isKernel(func)
      ? { ...preloads, hiddenInputs, hasScratch, ldsBytes: 0, namedBarriers: 0, ...given }
      : undefined;
    return { source: func, settings, blocks, usage, entry };
  };
  return {
    source,
    target,
    functions: globals.filter(({ isDefined }) => isDefined).map(compile),
    variables: globals.filter(({ initializer, type }) => initializer && type.space !== 3),
  };
}
