/** `#threads` in Node. */
import type { Helpers } from '../emulate/device.js';
import { Pool } from './pool.js';

export const helpers = (): Helpers | undefined => new Pool(new URL('./helper.cjs', import.meta.url));
