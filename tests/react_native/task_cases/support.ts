// For the SDK of tests/rigs/models/with_tasks.py.

import { equal, fails } from '../cases/check';
import * as sdk from '../src/index';

export function near(actual: ArrayLike<number>, expected: readonly number[], most = 1e-5): void {
  const closest = Array.from(actual, (number, index) => {
    const wanted = expected[index] ?? NaN;
    return Math.abs(number - wanted) <= most ? wanted : number;
  });
  equal(closest, expected);
}

export function throws(call: () => unknown, code: sdk.ErrorCode, words: string): Promise<void> {
  return fails(Promise.resolve().then(call), code, words);
}

export function names(labels: readonly sdk.Label[]): string[] {
  return labels.map(({ name }) => name);
}

export function rgb(
  width: number,
  height: number,
  colourAt: (x: number, y: number) => readonly number[],
): sdk.Picture {
  const data = new Uint8Array(width * height * 3);
  for (let index = 0; index < width * height; index++) {
    data.set(colourAt(index % width, Math.floor(index / width)), index * 3);
  }
  return sdk.Picture.pixels(data, { width, height, format: 'rgb' });
}

/** A pixel of Detector's input, which is 8 by 8. */
export function pixel({ tensor }: sdk.PreparedPicture<'uint8'>, x: number, y: number): number[] {
  return Array.from(tensor.data.subarray((y * 8 + x) * 3, (y * 8 + x + 1) * 3));
}

/** Checks that the source gives a model with a working tokenizer. */
export async function tokenizes(source: sdk.ModelLocation): Promise<void> {
  const model = await sdk.Sentiment.load(source);
  equal(names(await model.classify('a good film')), ['positive', 'negative']);
  await model.dispose();
}

/** BERT drops NUL and U+FFFD, and would make [UNK] of anything else. */
export async function isWholeAfter(odd: string): Promise<void> {
  const { tokenizer } = await sdk.Embedder.load('embedder.onnx');
  equal(Array.from(tokenizer.encode(`😀 ${odd} 日本`).ids.data, Number), [2, 13, 14, 15, 3]);
  equal(typeof tokenizer.idOf(`good${odd}`), 'undefined');
}
