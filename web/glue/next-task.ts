// A chain of timers is slowed to 4 ms each, and one of messages is not.

const waiting: (() => void)[] = [];
const { port1, port2 } = new MessageChannel();
port1.onmessage = (): void => waiting.shift()?.();

/** Lets the browser draw, and answer a key. */
export function nextTask(): Promise<void> {
  port2.postMessage(null);
  return new Promise((resolve): number => waiting.push(resolve));
}
