import { refuse } from '../command.js';
import { fileIdentity, STANDARD_STREAM } from './files.js';

/** Throws a `UsageError` if an output is an input or another output, under any name. */
export function refuseClashes(inputs: readonly string[], outputs: readonly string[]): void {
  const taken = new Map(inputs.map((input) => [fileIdentity(input), 'is also an input']));
  for (const path of outputs.filter((each) => each !== STANDARD_STREAM)) {
    const identity = fileIdentity(path);
    const clash = taken.get(identity);
    if (clash) refuse(`the output ${path} ${clash}`);
    taken.set(identity, 'would be written twice');
  }
}
