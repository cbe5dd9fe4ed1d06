/** The worker's entry point, which dispatches the page's requests. */
import { InputError } from '../../core/errors.js';
import { bitLayout } from '../../language/assist/bit-layout.js';
import { gpuCompletions } from '../../language/assist/completions.js';
import type { Reply, Request, Service } from '../protocol/service.js';
import { buildSource } from './build.js';
import { Library } from './open/library.js';

import { Runner } from './run/runner.js';
import { signatures } from './run/signatures.js';

const reply = (message: Reply): void => postMessage(message);
const library = new Library((progress) => reply({ progress }));
const runner = new Runner((running) => reply({ running }));

const service: Service = {
  completions: gpuCompletions,
  build: buildSource,
  bitLayout,
  readText: (name, file) => library.readText(name, file),
  signatures,
  launch: (program, request, watch) => runner.launch(program, request, watch),
  resume: (how) => runner.resume(how),
  setBreakpoints: (lines) => runner.setBreakpoints(lines),
  open: (name, file) => library.open(name, file),
  query: (query) => library.query(query),
  report: (kernel) => library.report(kernel),
  disassemble: (kernel) => library.disassemble(kernel),
  check: (kernel) => library.check(kernel),
  kernelSource: (kernel) => library.kernelSource(kernel),
  codeObject: (kernel) => library.codeObject(kernel),
};

addEventListener('message', async ({ data: { id, method, args } }: MessageEvent<Request>) => {
  try {
    reply({ id, result: await Reflect.apply(service[method], undefined, args) });
  } catch (error) {
    if (error instanceof InputError) return reply({ id, error: error.message });
    console.error(error);
    reply({ id, error: `internal error, please report it: ${error}` });
  }
});
