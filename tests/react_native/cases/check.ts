import { host, main } from '../runner/host';
import { ModelError, type ErrorCode } from '../src/index';

const tests = new Map<string, () => Promise<void>>();

export function test(name: string, body: () => Promise<void>): void {
  tests.set(name, body);
}

/** Runs the test that the program's first argument names. */
export function runChosen(): void {
  main(async () => {
    const body = tests.get(host.arguments[0] ?? '');
    if (!body) throw new Error('There is no such test.');
    await body();
    host.print('passed');
  });
}

function shown(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) => {
    if (typeof item === 'bigint') return `${String(item)}n`;
    const isList = ArrayBuffer.isView(item) || item instanceof Map;
    return isList ? Array.from(item as unknown as Iterable<unknown>) : item;
  });
}

export function equal(actual: unknown, expected: unknown): void {
  if (shown(actual) !== shown(expected)) {
    throw new Error(`Got ${shown(actual)} instead of ${shown(expected)}.`);
  }
}

export async function failure(work: Promise<unknown>): Promise<unknown> {
  return work.then(
    () => Promise.reject(new Error('It did not fail.')),
    (error: unknown) => error,
  );
}

export async function fails(work: Promise<unknown>, code: ErrorCode, words: string): Promise<void> {
  const error = await failure(work);
  if (!(error instanceof ModelError && error.code === code && error.message.includes(words))) {
    throw new Error(`Got ${shown(error)} ${String(error)} instead of ${code} with ${words}.`);
  }
}

/** A fake signal that shows its listeners. AbortController is React Native's, not the engine's. */
export function abortable(): { signal: AbortSignal; abort: () => void; listeners: Set<unknown> } {
  const listeners = new Set<() => void>();
  const signal = {
    aborted: false,
    addEventListener: (_: string, listener: () => void) => listeners.add(listener),
    removeEventListener: (_: string, listener: () => void) => listeners.delete(listener),
  };
  const abort = (): void => {
    signal.aborted = true;
    for (const listener of listeners) listener();
  };
  return { signal: signal as unknown as AbortSignal, abort, listeners };
}

/** What `require()` gives for a file that React Native resolves to `uri`. */
export function required(uri: string): number {
  return (globalThis as unknown as { assetWithUri(uri: string): number }).assetWithUri(uri);
}

export function floats(...numbers: number[]): Float32Array {
  return Float32Array.from(numbers);
}
