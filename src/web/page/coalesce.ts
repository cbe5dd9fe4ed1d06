/**
 * Runs `task` for one request at a time. Of the requests that come meanwhile, only the last is still wanted. A request
 * resolves once a run that started after it has ended.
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
