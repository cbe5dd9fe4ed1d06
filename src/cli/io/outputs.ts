import { refuse } from '../command.js';
import { fileIdentity, STANDARD_STREAM } from './files.js';

/** Throws a `UsageError` if an output is an input or another output, under any name. */
export function refuseClashes(inputs: readonly string[], outputs: readonly string[]): void {
  const files = (paths: readonly string[]) => paths.filter((path) => path !== STANDARD_STREAM);
  const taken = new Map(files(inputs).map((input) => [fileIdentity(input), 'is also an input']));
  for (const path of files(outputs)) {
    const identity = fileIdentity(path);
    const clash = taken.get(identity);
    if (clash) refuse(`the output ${path} ${clash}`);
    taken.set(identity, 'would be written twice');
  }
}
