/** What amdhsa's runtime is told of the arguments and the launch of a `.kernel`. */
import type { ArgumentDetails, KernelInterface } from '../../../object/metadata/describe-kernel.js';
import type { DeclaredKernel } from './kernel.js';

/** Enough for the widest LDS instruction. */
const LDS_POINTER = { addressSpace: 'local', pointeeAlign: 16 };

export function kernelInterface({ abi, declaration, workgroupLimit }: DeclaredKernel): KernelInterface {
  // A value has its type, so that a launch can tell what a plain number means.
  const described = abi.arguments.map((argument, index): ArgumentDetails => {
    if (argument.kind === 'by_value') return { ...argument, typeName: declaration.arguments[index].type };
    return { ...argument, ...(argument.kind === 'global_buffer' ? { addressSpace: 'global' } : LDS_POINTER) };
  });
  return {
    arguments: described,
    hiddenArguments: abi.hiddenArguments,
    maxGroupSize: workgroupLimit,
    requiredGroupSize: declaration.workgroupSize,
  };
}
