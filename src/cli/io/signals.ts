/** Keeps a signal from ending the process while a temporary file exists. */

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const holders = new Set<{ readonly onSignal?: () => void }>();
let received: NodeJS.Signals | undefined;

function stopListening(): void {
  for (const signal of SIGNALS) process.off(signal, receive);
}

function receive(signal: NodeJS.Signals): void {
  received = signal;
  // A second signal finds no listener, and ends the process at once.
  stopListening();
  for (const { onSignal } of holders) onSignal?.();
}

/**
 * Node delivers a signal only when its event loop polls, so a command that writes many files waits for this after
 * each. Two turns are sure to have a poll between them.
 */
export const deliverSignals = (): Promise<void> => new Promise((done) => setImmediate(() => setImmediate(done)));

/** Returns the function that ends the delay. Once no delay is left, a signal that came takes its usual effect. */
export function deferSignals(onSignal?: () => void): () => Promise<void> {
  const holder = { onSignal };
  if (holders.size === 0) for (const signal of SIGNALS) process.on(signal, receive);
  holders.add(holder);
  return async () => {
    await deliverSignals();
    holders.delete(holder);
    if (holders.size > 0) return;
    stopListening();
    if (received) process.kill(process.pid, received);
  };
}
