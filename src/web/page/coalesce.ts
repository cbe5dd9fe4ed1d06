/**
 * Runs `task` one call at a time. Requests that come during a run are merged into one further run. A request resolves
 * once a run that started after it has ended.
 */
export function coalesce(task: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let wanted = false;
  async function drain(): Promise<void> {
    try {
      while (wanted) {
        wanted = false;
        await task();
      }
    } finally {
      running = undefined;
    }
  }
  return () => {
    wanted = true;
    running ??= drain();
    return running;
  };
}
