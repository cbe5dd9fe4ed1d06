/** A view's keys work wherever the focus is, which after a click on plain text is nowhere in the view. */

/**
 * Ignores keys that are already handled, that have a modifier, or that a text field or a select element uses itself.
 */
export function onViewKey(view: HTMLElement, handle: (event: KeyboardEvent) => void): void {
  addEventListener('keydown', (event) => {
    const [target] = event.composedPath();
    const isField = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    const isTaken = isField && (target instanceof HTMLInputElement || event.key !== '/');
    const hasModifier = event.altKey || event.ctrlKey || event.metaKey;
    if (!view.inert && !event.defaultPrevented && !isTaken && !hasModifier) handle(event);
  });
}
