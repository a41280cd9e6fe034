// What the host program gives to a script.

interface Host {
  readonly arguments: readonly string[];
  /** How often the runtime was destroyed and the script started again. */
  readonly reloads: number;
  reload(): void;
  exit(code: number): never;
  print(line: string): void;
  /** Milliseconds. */
  now(): number;
  readFile(path: string): ArrayBuffer;
  appendFile(path: string, bytes: ArrayBuffer): void;
  /** Calls the global `wake` with `id`. */
  wakeAfter(milliseconds: number, id: number): void;
  watchMemory(): void;
  /** Stops watching. The peak of private bytes above their level at `watchMemory`. */
  peakMemory(): number;
  currentMemory(): number;
  /** After `peakMemory`: lines of `memory=MILLISECONDS BYTES`. */
  memoryTimeline(): string;
}

/** `gc` collects all garbage before it returns. */
export const { host, gc } = globalThis as unknown as { host: Host; gc: () => void };

const sleepers: (() => void)[] = [];
Object.assign(globalThis, { wake: (id: number) => sleepers[id]?.() });

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    host.wakeAfter(milliseconds, sleepers.push(resolve) - 1);
  });
}

export function encodeText(text: string): Uint8Array<ArrayBuffer> {
  const units = encodeURIComponent(text).match(/%..|./g) ?? [];
  return Uint8Array.from(units, (unit) =>
    unit.length > 1 ? parseInt(unit.slice(1), 16) : unit.charCodeAt(0),
  );
}

export function hexOf(text: string): string {
  return Array.from(encodeText(text), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export function decodeText(bytes: Uint8Array): string {
  const escapes = Array.from(bytes, (byte) => `%${byte.toString(16).padStart(2, '0')}`);
  return decodeURIComponent(escapes.join(''));
}

/** Ends the program with `body`. */
export function main(body: () => Promise<void>): void {
  body().then(
    () => host.exit(0),
    (failure: unknown) => {
      host.print(`${String(failure)}\n${failure instanceof Error ? (failure.stack ?? '') : ''}`);
      host.exit(1);
    },
  );
}
