// The calls and answers of sdkgen/harness/protocol/calls.py. It names no type of the task API,
// which an SDK without a task lacks.

import type { Tensor } from '../src/tensor';
import { host } from './host';

const FAR_POINT = 100;

export interface Call {
  readonly method: string;
  readonly number: number;
  /** The texts, or the picture. */
  readonly words: readonly string[];
}

interface RawPixels {
  readonly data: ArrayBuffer;
  readonly layout: { format: 'rgba' | 'rgb' | 'grey' } & Record<
    'width' | 'height' | 'rowStride',
    number
  >;
  readonly rotation: number;
  readonly isMirrored: boolean;
}

interface Prepared {
  readonly tensor: Tensor;
  readonly pictureWidth: number;
  readonly pictureHeight: number;
  readonly toPictureX: (x: number) => number;
  readonly toPictureY: (y: number) => number;
}

export function parseCall([method = '', number = '', ...words]: readonly string[]): Call {
  return { method, number: Number(number), words };
}

/** The host decodes no files, so a picture is always raw pixels. */
export function pixelsOf({ words: [path = '', format, ...numbers] }: Call): RawPixels {
  const [width = 0, height = 0, rowStride = 0, rotation = 0, mirrored] = numbers.map(Number);
  return {
    data: host.readFile(path),
    layout: { format: format as RawPixels['layout']['format'], width, height, rowStride },
    rotation,
    isMirrored: mirrored === 1,
  };
}

function floats(numbers: ArrayLike<number>): Tensor {
  return { type: 'float32', shape: [numbers.length], data: Float32Array.from(numbers) };
}

export function tokensAnswer(
  tokens: Record<'ids' | 'attentionMask' | 'typeIds', Tensor>,
): Tensor[] {
  return [tokens.ids, tokens.attentionMask, tokens.typeIds];
}

export function embeddingsAnswer(embeddings: readonly Float32Array[]): Tensor[] {
  return embeddings.map(floats);
}

export function labelsAnswer(
  labels: readonly { index: number; name: string; score: number }[],
): Tensor[] {
  const shape = [labels.length];
  return [
    { type: 'int32', shape, data: Int32Array.from(labels, (label) => label.index) },
    { type: 'string', shape, data: labels.map((label) => label.name) },
    floats(labels.map((label) => label.score)),
  ];
}

export function preparedAnswer(prepared: Prepared): Tensor[] {
  const points = [0, FAR_POINT].flatMap((at) => [prepared.toPictureX(at), prepared.toPictureY(at)]);
  return [prepared.tensor, floats([prepared.pictureWidth, prepared.pictureHeight, ...points])];
}
