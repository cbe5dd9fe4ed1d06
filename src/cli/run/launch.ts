/** Runs a launch from the command line, with a progress line. Ctrl-C stops it. */
import type { Emulator, LaunchSettings, Runnable, RunResult } from '../../api/launch/emulator.js';
import { counted } from '../../inspect/report/table.js';
import type { Progress } from '../io/terminal.js';

export async function launch(
  emulator: Emulator,
  runnable: Runnable,
  options: LaunchSettings,
  progress: Progress,
): Promise<RunResult> {
  const controller = new AbortController();
  const interrupt = () => controller.abort();
  // A second Ctrl-C finds no listener, and ends the process at once.
  process.once('SIGINT', interrupt);
  try {
    return await emulator.launch(runnable, {
      ...options,
      signal: controller.signal,
      // The work-group that started last is still running.
      onProgress: ({ started, groups }) =>
        progress.update(counted(groups, 'work-group'), Math.max(started - 1, 0) / groups),
    });
  } finally {
    process.off('SIGINT', interrupt);
    progress.clear();
    if (controller.signal.aborted) {
      process.stderr.write('run: interrupted, so no buffer was saved\n');
      // A shell leaves a loop only if the program dies of the signal.
      process.kill(process.pid, 'SIGINT');
    }
  }
}
