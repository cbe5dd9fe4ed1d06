/** Where each further thread of `build` starts. It shares the command's bundle. */
import { join } from 'node:path';
import type * as Build from './commands/build.js';
import { loadBundle } from './startup/load-bundle.js';

(loadBundle(join(__dirname, 'commands/build.cjs')) as typeof Build).takeOverJobs();
