/** Decides which files the page's editor can open. */
import { type ByteSource, peek } from '../core/bytes/byte-source.js';
import { formatOf } from '../object/containers/formats.js';

export const LARGEST_SOURCE = 2 ** 24;
/** A file with no zero byte in this many at its start is treated as text. */
const TEXT_SAMPLE = 4096;

export const isText = (source: ByteSource): boolean => !formatOf(source) && !peek(source, 0, TEXT_SAMPLE).includes(0);

export const isEditableSource = (source: ByteSource): boolean => source.size <= LARGEST_SOURCE && isText(source);

/** `explore` sends this header with a source that the page may replace. Its value stays the same for one path. */
export const FILE_ID_HEADER = 'Wavesmith-File-Id';
