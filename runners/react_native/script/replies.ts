// Generates text, and gives the lines of sdkgen/harness/protocol/replies.py. It names no type of
// the task API, which an SDK without that task lacks.

import type { Tensor } from '../src/tensor';
import type { Call } from './calls';
import { hexOf, host } from './host';

interface Options {
  readonly maxTokens: number;
  readonly temperature?: number;
  readonly topK: number;
  readonly topP: number;
  readonly seed?: number;
  readonly onText: (piece: string) => void;
}

interface Result {
  readonly text: string;
  readonly reason: string;
  readonly promptTokens: readonly number[];
  readonly generatedTokens: readonly number[];
  readonly cachedTokenCount: number;
  readonly firstTokenMillis: number;
  readonly tokensPerSecond: number;
}

export async function replyLines(
  { number, words: [, temperature, topK, topP, seed, ...texts] }: Call,
  reasons: readonly string[],
  generate: (text: string, options: Options) => Promise<Result>,
): Promise<Tensor[]> {
  const lines: string[] = [];
  const add = (...fields: (string | number)[]): void => {
    lines.push(fields.join(';'));
    host.print(fields.join(';'));
  };
  const options: Options = {
    maxTokens: number,
    topK: Number(topK),
    topP: Number(topP),
    ...(temperature ? { temperature: Number(temperature) } : {}),
    ...(seed ? { seed: Number(seed) } : {}),
    onText: (piece) => {
      add('sdkgen-piece', hexOf(piece));
    },
  };
  for (const text of texts) {
    const result = await generate(text, options);
    add(
      'sdkgen-reply',
      reasons.indexOf(result.reason),
      result.cachedTokenCount,
      result.firstTokenMillis,
      result.tokensPerSecond,
      result.promptTokens.join(),
      result.generatedTokens.join(),
      hexOf(result.text),
    );
  }
  return [{ type: 'string', shape: [lines.length], data: lines }];
}
