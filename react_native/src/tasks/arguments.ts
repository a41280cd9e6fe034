import { describe, invalid } from '../errors';
import type { RunOptions } from '../options';
import { runSettings } from '../settings';

/** For work that does not run the model. */
export type AbortOptions = Pick<RunOptions, 'signal'>;

/** Refuses what `run` refuses as a signal. */
export function checkedSignal(signal: AbortSignal | undefined): AbortSignal | undefined {
  if (signal !== undefined) runSettings({ signal });
  return signal;
}

/** Native code checks the range. `subject` names the value in the message. */
export function wholeNumber(value: unknown, subject: string): number {
  if (Number.isSafeInteger(value)) return value as number;
  throw invalid(`${subject} must be a whole number, not ${describe(value)}.`);
}
