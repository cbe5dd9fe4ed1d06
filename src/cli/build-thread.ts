/** Where each further thread of `build` starts. It shares the command's bundle. */
import { takeOverJobs } from './commands/build.js';

takeOverJobs();
