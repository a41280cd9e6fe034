import { requireObject } from '../errors';
import type { RunOptions } from '../options';
import { runSettings } from '../settings';
import { wholeNumber } from './arguments';

/** One of a classifier's answers. */
export interface Label {
  readonly name: string;
  /** Higher is likelier. */
  readonly score: number;
  /** Its position in the model's output. */
  readonly index: number;
}

export interface ClassifyOptions extends RunOptions {
  /** The most labels to give. The default is 5. */
  readonly count?: number;
}

/** The part of a request that the options of `classify` decide. */
export function wireClassifyOptions(options: ClassifyOptions): object {
  requireObject(options, 'option');
  const { count = 5, ...runOptions } = options;
  return { count: wholeNumber(count, "The option 'count'"), settings: runSettings(runOptions) };
}
