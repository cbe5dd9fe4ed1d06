/** Binary search: the first index in `[low, high)` at which `isPast` holds, or `high` if there is none. */
export function firstIndexWhere(low: number, high: number, isPast: (index: number) => boolean): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
