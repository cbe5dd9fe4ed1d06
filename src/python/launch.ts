/** A launch on arrays that stay in Python's memory until the emulator has room for them. */

import { suits, typedValue } from '../api/launch/call.js';
import type { Emulator, LaunchSettings, Runnable, RunResult } from '../api/launch/emulator.js';
import { typeNamed } from '../array/elements.js';
import { viewOf } from '../core/bytes/byte-source.js';
import { InputError } from '../core/errors.js';
import { type Argument, floatBytes } from '../emulate/launch/arguments.js';
import { MAX_BUFFER_BYTES } from '../emulate/launch/request.js';
import { CallError, nameOf, parametersOf } from '../emulate/launch/signature.js';
import type { Channel, Place } from './channel.js';

/** Numbers are hexadecimal, since JSON has no NaN and loses digits past 2^53. `type` is that of the elements. */
type SentArgument =
  | { readonly kind: 'null' }
  | { readonly kind: 'lds'; readonly size: number }
  | { readonly kind: 'integer'; readonly hex: string; readonly isNegative: boolean }
  | { readonly kind: 'float'; readonly hex: string }
  | { readonly kind: 'value'; readonly hex: string; readonly alignment: number; readonly type: string | null }
  | ({ readonly kind: 'array'; readonly size: number; readonly type: string | null } & Place);

export interface SentLaunch extends Omit<LaunchSettings, 'args'> {
  readonly args: readonly SentArgument[];
  /** The size of each region. Arrays that overlap lie in one region. */
  readonly regions: readonly number[];
}

export function launch(channel: Channel, emulator: Emulator, runnable: Runnable, sent: SentLaunch): Promise<RunResult> {
  const total = sent.regions.reduce((sum, size) => sum + size, 0);
  if (total > MAX_BUFFER_BYTES) throw new InputError(`the buffers take ${total} bytes, and the limit is 3 GiB`);
  // These only stand for the regions. Nothing touches them, so the system gives them no memory.
  const stores: ArrayBufferLike[] = sent.regions.map((size) => new ArrayBuffer(size));
  const placeOf = ({ buffer, byteOffset }: Uint8Array) => ({ region: stores.indexOf(buffer), offset: byteOffset });

  const kernel = runnable.program.kernel(sent.kernel);
  const parameters = parametersOf(kernel);
  const args = sent.args.map((argument, index): Argument => {
    // The emulator reports a wrong count, which explains more than the types that then don't match.
    if (parameters && parameters.length !== sent.args.length) return null;
    const parameter = parameters?.[index];
    const refuse = (problem: string): never => {
      throw new CallError(kernel, `${nameOf({ name: parameter?.name }, index)} ${problem}`, index);
    };
    const given = 'type' in argument && argument.type !== null && typeNamed(argument.type);
    if (given && parameter?.element && !suits(given, parameter.element)) {
      refuse(`takes numbers of type ${parameter.element.name}, not ${given.name}`);
    }
    switch (argument.kind) {
      case 'null':
        return null;
      case 'lds':
        return { lds: argument.size };
      case 'integer':
        return BigInt(`0x${argument.hex}`) * (argument.isNegative ? -1n : 1n);
      case 'float': {
        const value = viewOf(Buffer.from(argument.hex, 'hex')).getFloat64(0, true);
        // In Python 2 and 2.0 differ, so the number's type stands in for one that the metadata lacks.
        return parameter?.kind === 'value' && !parameter.element ? floatBytes(value, parameter.size, refuse) : value;
      }
      case 'value':
        return typedValue(new Uint8Array(Buffer.from(argument.hex, 'hex')), argument.alignment);
      default: {
        const { region, offset, size } = argument;
        if (parameter?.kind === 'value') return channel.read({ region, offset }, new Uint8Array(size));
        return new Uint8Array(stores[region], offset, size);
      }
    }
  });
  return emulator.launch(runnable, {
    ...sent,
    args,
    transfer: {
      copyIn: (array, memory) => channel.read(placeOf(array), memory),
      copyBack: (array, memory) => channel.send('write', { body: placeOf(array), blobs: [memory] }),
    },
  });
}
