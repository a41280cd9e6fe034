// Calls into the native module, and turns its replies into values and errors.

import { isObject, ModelError } from './errors';
import linked, { type Spec } from './NativeSdkgenModule';
import { ERROR_CODES, LOAD_STAGE, type LoadStage } from './tables';

export interface WireTensor<Data> {
  readonly type: number;
  readonly shape: readonly number[];
  readonly data: Data | readonly string[];
}

/** Typed arrays go to native code, and ArrayBuffers come back. */
export type WireValue<Data> =
  | WireTensor<Data>
  | { readonly items: readonly WireValue<Data>[]; readonly type?: number }
  | { readonly keys: WireTensor<Data>; readonly values: WireTensor<Data> }
  | null;

type Reply = { value: unknown } | { code: number; message: string };
type Start = (listener: (event: unknown) => void) => object;

interface Progress {
  stage: number;
  done: number;
  total: number;
}

/** A total of zero is unknown. */
export type ProgressListener = (stage: LoadStage, done: number, total: number) => void;

export function native(): Spec {
  if (!linked) {
    throw new ModelError(
      'RUNTIME_UNAVAILABLE',
      "The native module SdkgenModule is not linked. List this package in the app's " +
        'dependencies, run `pod install` for iOS, and build the app again. Expo Go cannot load ' +
        'it: use a development build.',
    );
  }
  return linked;
}

function errorOf({ code, message }: { code: number; message: string }): ModelError {
  return new ModelError(ERROR_CODES.get(code) ?? 'INTERNAL', message);
}

export function unwrap(object: object): unknown {
  const reply = object as Reply;
  if ('code' in reply) throw errorOf(reply);
  return reply.value;
}

export function memberAt<T>(members: readonly T[], index: number): T {
  const member = members[index];
  if (member === undefined) throw new ModelError('INTERNAL', 'The native module is out of date.');
  return member;
}

/**
 * Starts a native task and waits until it has ended, also when it is aborted. `onEvent` gets what
 * the task reports before its reply. If it throws, the task is cancelled.
 */
export async function follow(
  start: Start,
  signal: AbortSignal | undefined,
  onEvent: (event: never) => void,
): Promise<{ reply: Reply; failures: unknown[] }> {
  const failures: unknown[] = [];
  let finish: (reply: Reply) => void;
  const finished = new Promise<Reply>((resolve) => (finish = resolve));
  const task = unwrap(start(listen)) as object;

  function cancel(): void {
    native().cancel(task);
  }

  function listen(event: unknown): void {
    if (isObject(event) && !('stage' in event)) {
      finish(event as Reply);
    } else if (failures.length === 0) {
      try {
        onEvent(event as never);
      } catch (failure) {
        failures.push(failure);
        cancel();
      }
    }
  }

  signal?.addEventListener('abort', cancel);
  const reply = await finished;
  signal?.removeEventListener('abort', cancel);
  return { reply, failures };
}

/** The result of a native task. It fails as cancelled if it is aborted. */
export async function perform(
  start: Start,
  signal?: AbortSignal,
  onProgress?: ProgressListener,
): Promise<unknown> {
  if (signal?.aborted) throw new ModelError('CANCELLED', 'Cancelled.');
  const { reply, failures } = await follow(start, signal, ({ stage, done, total }: Progress) => {
    onProgress?.(memberAt(LOAD_STAGE, stage), done, total);
  });
  // The work may have ended before it saw the cancellation. The caller is told the same.
  if (signal?.aborted) failures.push(new ModelError('CANCELLED', 'Cancelled.'));
  if (failures.length === 0) return unwrap(reply);
  const unwanted = 'value' in reply ? (reply.value as { handle?: object } | null) : null;
  if (unwanted?.handle) native().close(unwanted.handle, () => undefined);
  throw failures[0];
}
