/** The least multiple of `step` that is not below `value`. */
export const alignUp = (value: number, step: number): number => Math.ceil(value / step) * step;

/** `value` limited to a range. Where the range is empty, `least` wins. */
export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));
