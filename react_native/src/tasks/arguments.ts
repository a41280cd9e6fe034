import { describe, invalid } from '../errors';

/** Native code checks the range. `subject` names the value in the message. */
export function wholeNumber(value: unknown, subject: string): number {
  if (Number.isSafeInteger(value)) return value as number;
  throw invalid(`${subject} must be a whole number, not ${describe(value)}.`);
}
