/** The heading that lets llvm-mc assemble generated text on its own. */
import type { Target } from '../target/target.js';
import { formatTargetId } from '../target/target-id.js';

/** `bothWavefrontSizes` is for a source whose kernels have chosen their own. */
function llvmCommand(target: Target, bothWavefrontSizes: boolean): string {
  const { triple, processor, codeObjectVersion, wavefrontSize } = target;
  const modes = (['xnack', 'sramecc'] as const).filter((name) => target[name] === 'on' || target[name] === 'off');
  const features = [
    ...modes.map((name) => `${target[name] === 'on' ? '+' : '-'}${name}`),
    ...(bothWavefrontSizes ? ['+wavefrontsize32', '+wavefrontsize64'] : []),
    ...(!bothWavefrontSizes && wavefrontSize === 64 && processor.features.has('wave32') ? ['+wavefrontsize64'] : []),
    ...(target.true16 === 'real' ? ['+real-true16'] : []),
  ];
  const isOld = triple.os === 'amdhsa' && codeObjectVersion < 4;
  return [
    isOld ? `llvm-mc-14 --amdhsa-code-object-version=${codeObjectVersion}` : 'llvm-mc',
    `-triple=${triple.text.replace(/-$/, '')} -mcpu=${processor.name}`,
    ...(features.length > 0 ? [`-mattr=${features.join(',')}`] : []),
    '-filetype=obj',
  ].join(' ');
}

/** The command that assembles the text, and the directives that name its target. */
export function sourceHeading(target: Target, bothWavefrontSizes: boolean): string[] {
  const { triple, codeObjectVersion } = target;
  const lines = [`; ${llvmCommand(target, bothWavefrontSizes)}`];
  if (triple.os === 'amdhsa' && codeObjectVersion === 2) return lines;
  if (triple.os === 'amdhsa' && codeObjectVersion > 3) lines.push(`\t.amdhsa_code_object_version ${codeObjectVersion}`);
  return [...lines, `\t.amdgcn_target "${formatTargetId(target)}"`];
}
