function exitOnError(error: NodeJS.ErrnoException): void {
  // A reader that has seen enough, such as `head`, is no fault.
  if (error.code === 'EPIPE') process.exit();
  process.stderr.write(`error: cannot write the output: ${error.message}\n`);
  process.exit(1);
}

/** Every write to standard output comes here, so that a failure gives a message and no stack trace. */
export function writeStdout(contents: string | Uint8Array): void {
  if (process.stdout.listenerCount('error') === 0) process.stdout.on('error', exitOnError);
  process.stdout.write(contents);
}
