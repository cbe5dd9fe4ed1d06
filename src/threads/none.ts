/** `#threads` outside Node: every launch runs on the caller's thread. */
import type { Helpers } from '../emulate/device.js';

export const helpers = (): Helpers | undefined => undefined;
