/**
 * How a code object was linked, as its source records it: strings of the form `key=value` in a section that no linker
 * copies. The native commands follow them, and so give the image that another linker or other flags once gave.
 */

import { InputError } from '../core/errors.js';
import { byteString, hex, readable } from '../core/text/text.js';

export const LINK_SETTINGS_SECTION = '.wavesmith.link';

/** Names are byte strings. A setting that is absent has the default of `ld.lld -shared`. */
export interface LinkSettings {
  kind?: 'pie' | 'executable';
  entry?: string;
  soname?: string;
  allowUndefined?: boolean;
  symbolic?: 'all';
  bindNow?: boolean;
  textRelocations?: boolean;
  hashStyle?: 'sysv' | 'gnu';
  relro?: boolean;
  /** Before version 18, lld had no `.relro_padding` and rounded the segment's size up instead. */
  relroPadding?: boolean;
  /** Before version 10, lld began each segment on a page of its own in the file too. */
  separateSegments?: boolean;
  maxPageSize?: number;
  /** The loaded sections. Any that it does not name keep their usual places. */
  sectionOrder?: string[];
  /** In hexadecimal. */
  fixedBuildId?: string;
  /** e_flags, where the target ID does not give them. */
  elfFlags?: number;
}

type Reader<T> = (text: string) => T | undefined;

const anyText: Reader<string> = (text) => text;
const yesOrNo: Reader<boolean> = (text) => (text === 'yes' ? true : text === 'no' ? false : undefined);
const word: Reader<number> = (text) => (/^0x[\da-f]{1,8}$/i.test(text) ? Number(text) : undefined);
const oneOf =
  <T extends string>(...choices: T[]): Reader<T> =>
  (text) =>
    choices.find((choice) => choice === text);

const KEYS: { readonly [Name in keyof LinkSettings]-?: readonly [key: string, read: Reader<LinkSettings[Name]>] } = {
  kind: ['kind', oneOf('pie', 'executable')],
  entry: ['entry', anyText],
  soname: ['soname', anyText],
  allowUndefined: ['allow-undefined', yesOrNo],
  symbolic: ['symbolic', oneOf('all')],
  bindNow: ['bind-now', yesOrNo],
  textRelocations: ['text-relocations', yesOrNo],
  hashStyle: ['hash-style', oneOf('sysv', 'gnu')],
  relro: ['relro', yesOrNo],
  relroPadding: ['relro-padding', yesOrNo],
  separateSegments: ['separate-segments', yesOrNo],
  maxPageSize: ['max-page-size', (text) => (Number.isInteger(Math.log2(word(text) ?? 0)) ? word(text) : undefined)],
  sectionOrder: ['section-order', (text) => text.split(' ')],
  fixedBuildId: ['build-id', (text) => (/^([\da-f]{2})+$/i.test(text) ? text : undefined)],
  elfFlags: ['elf-flags', word],
};
const NAMES = Object.keys(KEYS) as (keyof LinkSettings)[];

function formatValue(value: string | string[] | number | boolean): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'number') return hex(value);
  return Array.isArray(value) ? value.join(' ') : value;
}

export const formatLinkSettings = (settings: LinkSettings): string[] =>
  NAMES.flatMap((name) => {
    const value = settings[name];
    return value === undefined ? [] : `${KEYS[name][0]}=${formatValue(value)}`;
  });

/** Parses the contents of the section that records the settings. */
export function parseLinkSettings(bytes: Uint8Array): LinkSettings {
  const settings: LinkSettings = {};
  for (const line of byteString(bytes).split('\0').filter(Boolean)) {
    const name = NAMES.find((each) => line.startsWith(`${KEYS[each][0]}=`));
    const value = name && KEYS[name][1](line.slice(line.indexOf('=') + 1));
    if (name && value !== undefined) Object.assign(settings, { [name]: value });
    else throw new InputError(`${LINK_SETTINGS_SECTION} has the unknown setting '${readable(line)}'`);
  }
  return settings;
}
