// Raw pixels on their way to the native module, which checks that their sizes fit together.

import { describe, invalid, isObject, requireKeys } from '../errors';
import { wholeNumber } from '../tasks/arguments';

const PACKED_FORMATS = [
  'rgba',
  'bgra',
  'rgbaPremultiplied',
  'bgraPremultiplied',
  'rgb',
  'bgr',
  'grey',
] as const;
const YUV_FORMATS = ['yuv601Full', 'yuv601Video', 'yuv709Full', 'yuv709Video'] as const;
// A format travels as its position here, which is its position in core/image/picture.h.
const FORMATS: readonly string[] = [...PACKED_FORMATS, ...YUV_FORMATS];

type PackedFormat = (typeof PACKED_FORMATS)[number];
type YuvFormat = (typeof YUV_FORMATS)[number];

/**
 * Named by the order of the bytes in memory, with a byte for each channel. A YUV format names the
 * matrix, BT.601 or BT.709, and the range: `Video` is from 16 to 235.
 */
export type PixelFormat = PackedFormat | YuvFormat;

export type Bytes = ArrayBuffer | ArrayBufferView;

export interface PixelLayout {
  readonly width: number;
  readonly height: number;
  readonly format: PackedFormat;
  /** The bytes from the start of one row to the next. The default is rows without padding. */
  readonly rowStride?: number;
}

interface Plane {
  readonly data: Bytes;
  /** The bytes from the start of one row to the next. */
  readonly rowStride: number;
  /** The bytes from one sample to the next: 2 for interleaved U and V, or else the default, 1. */
  readonly pixelStride?: number;
}

export interface YuvFrame {
  readonly width: number;
  readonly height: number;
  readonly format: YuvFormat;
  readonly y: Plane;
  /** U and V have half the width and height, rounded up. */
  readonly u: Plane;
  readonly v: Plane;
}

export interface WirePixels {
  readonly width: number;
  readonly height: number;
  readonly format: number;
  readonly planes: readonly object[];
}

function viewOf(data: unknown, subject: string): ArrayBufferView {
  if (ArrayBuffer.isView(data)) return data;
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  throw invalid(`${subject} must be an ArrayBuffer or a typed array, not ${describe(data)}.`);
}

function wirePlane(plane: Plane, name: string): object {
  if (!isObject(plane)) {
    throw invalid(`The plane '${name}' must be { data, rowStride }, not ${describe(plane)}.`);
  }
  requireKeys(plane, ['data', 'rowStride', 'pixelStride'], 'plane setting');
  const { data, rowStride, pixelStride = 1 } = plane;
  return {
    data: viewOf(data, `The data of the plane '${name}'`),
    rowStride: wholeNumber(rowStride, `The rowStride of the plane '${name}'`),
    pixelStride: wholeNumber(pixelStride, `The pixelStride of the plane '${name}'`),
  };
}

function wireLayout(
  { width, height, format }: PixelLayout | YuvFrame,
  formats: readonly string[],
): Omit<WirePixels, 'planes'> {
  if (!formats.includes(format)) {
    throw invalid(`The format must be one of ${formats.join(', ')}, not ${describe(format)}.`);
  }
  return {
    width: wholeNumber(width, "A picture's width"),
    height: wholeNumber(height, "A picture's height"),
    format: FORMATS.indexOf(format),
  };
}

export function wirePixels(data: Bytes, layout: PixelLayout): WirePixels {
  requireKeys(layout, ['width', 'height', 'format', 'rowStride'], 'picture setting');
  const { rowStride } = layout;
  const plane = {
    data: viewOf(data, 'The pixels'),
    rowStride: rowStride === undefined ? null : wholeNumber(rowStride, "A picture's rowStride"),
    pixelStride: 1,
  };
  return { ...wireLayout(layout, PACKED_FORMATS), planes: [plane] };
}

export function wireYuv(frame: YuvFrame): WirePixels {
  requireKeys(frame, ['width', 'height', 'format', 'y', 'u', 'v'], 'frame setting');
  const planes = (['y', 'u', 'v'] as const).map((name) => wirePlane(frame[name], name));
  return { ...wireLayout(frame, YUV_FORMATS), planes };
}
