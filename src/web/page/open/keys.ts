/** A view's keys work wherever the focus is, which after a click on plain text is nowhere in the view. */

/** Not for keys that something has handled, that have a modifier, or that a field or a list of options takes itself. */
export function onViewKey(view: HTMLElement, handle: (event: KeyboardEvent) => void): void {
  addEventListener('keydown', (event) => {
    const [target] = event.composedPath();
    const isField = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    const isTaken = isField && (target instanceof HTMLInputElement || event.key !== '/');
    const hasModifier = event.altKey || event.ctrlKey || event.metaKey;
    if (!view.inert && !event.defaultPrevented && !isTaken && !hasModifier) handle(event);
  });
}
