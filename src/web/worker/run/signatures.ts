import { Program } from '../../../emulate/launch/program.js';
import { describeType, parametersOf, shortName } from '../../../emulate/launch/signature.js';
import type { Signature } from '../../protocol/run.js';

const USUAL_GROUP_SIZE = 64;

/** What a launch of each kernel must give. */
export const signatures = (codeObject: Uint8Array): Signature[] =>
  new Program(0, 'the code object', codeObject).kernels.map((kernel) => ({
    name: kernel.name,
    shortName: shortName(kernel),
    parameters: parametersOf(kernel)?.map((parameter, index) => ({
      name: parameter.name || `${index + 1}`,
      kind: parameter.kind,
      size: parameter.size,
      declared: describeType(parameter),
      element: parameter.element?.name,
    })),
    groupSize: kernel.metadata?.requiredWorkGroupSize ?? [
      Math.min(kernel.metadata?.maxWorkGroupSize || USUAL_GROUP_SIZE, USUAL_GROUP_SIZE),
    ],
    wavefrontSize: kernel.header.wavefrontSize,
  }));
