import type { Route, WeightsMode } from './tables';

/** What a load did, and what it cost. */
export interface LoadReport {
  readonly source: string;
  readonly route: Route;
  /** The mode that was really used. */
  readonly weights: WeightsMode;
  /** Weights that are used straight from a file or from the caller's buffer. */
  readonly mappedBytes: number;
  /** Weights that this load copied, to disk or into private memory. */
  readonly copiedBytes: number;
  /** Packed and optimized weights that are mapped from the cache. */
  readonly cachedBytes: number;
  /** All that this load wrote to the cache, with the files that it removed again. */
  readonly cacheWrittenBytes: number;
  readonly providers: readonly string[];
  /** Why anything was copied, and each fallback. */
  readonly notes: readonly string[];
  readonly runtimeVersion: string;
  readonly loadMillis: number;
  /** Whether the weights are still being packed in the background. A later report says more. */
  readonly isPacking?: boolean;
}
