import { Image } from 'react-native';

import { describe, invalid, ModelError } from './errors';
import { SOURCE_KINDS } from './source_kinds';

interface WireFile {
  readonly kind: number;
  readonly content: string | ArrayBufferView;
  readonly key?: string;
}

export interface WireSource extends WireFile {
  readonly weights: readonly (WireFile & { readonly name: string })[];
}

/** A path or URI, the result of `require('./model.onnx')`, the model's bytes, or a source. */
export type ModelLocation = string | number | ArrayBuffer | ArrayBufferView | ModelSource;

function text(value: unknown, what: string): string {
  if (typeof value !== 'string') throw invalid(`${what} must be a string, not ${describe(value)}.`);
  return value;
}

/** Where a model comes from. Nothing is opened before the load, and no file passes through JS. */
export class ModelSource {
  /** @internal */
  readonly wire: WireSource;

  private constructor(wire: WireSource) {
    this.wire = wire;
  }

  private static create(
    kind: (typeof SOURCE_KINDS)[number],
    content: WireFile['content'],
  ): ModelSource {
    return new ModelSource({ kind: SOURCE_KINDS.indexOf(kind), content, weights: [] });
  }

  /** Whichever of `uri`, `required` and `buffer` fits. */
  static of(location: ModelLocation): ModelSource {
    if (location instanceof ModelSource) return location;
    if (typeof location === 'string') return ModelSource.uri(location);
    if (typeof location === 'number') return ModelSource.required(location);
    return ModelSource.buffer(location);
  }

  /**
   * A path or a `file://` URL, whose weight files are found beside it. On Android also a
   * `content://` or `android.resource://` URI.
   */
  static uri(location: string): ModelSource {
    const prefix = /^data:[^,]*;base64,/.exec(text(location, 'A location'))?.[0];
    if (prefix !== undefined) return ModelSource.base64(location.slice(prefix.length));
    return ModelSource.create('uri', location);
  }

  /** A file in Android's assets or the iOS app's bundle. Weight files are found beside it. */
  static asset(name: string): ModelSource {
    return ModelSource.create('asset', text(name, "An asset's name"));
  }

  /** The result of `require('./model.onnx')`. Give its weight files with `withWeights`. */
  static required(asset: number): ModelSource {
    const uri = (Image.resolveAssetSource(asset) as { uri?: string } | null | undefined)?.uri;
    if (!uri) {
      throw new ModelError(
        'FILE_NOT_FOUND',
        `Metro has no asset ${describe(asset)}. Pass the result of require('./model.onnx').`,
      );
    }
    if (/^https?:/.test(uri)) return ModelSource.create('served', uri);
    // A release build for Android gives the bare name of a raw resource.
    return ModelSource.create(/[:/]/.test(uri) ? 'uri' : 'resource', uri);
  }

  /**
   * Bytes from `Tensor.allocate` are borrowed and must not change while the model is open. Any
   * others are copied when the load starts, and streamed into the cache.
   */
  static buffer(bytes: ArrayBuffer | ArrayBufferView): ModelSource {
    if (ArrayBuffer.isView(bytes)) return ModelSource.create('buffer', bytes);
    if (bytes instanceof ArrayBuffer) return ModelSource.create('buffer', new Uint8Array(bytes));
    throw invalid(
      `A model cannot be loaded from ${describe(bytes)}. ` +
        'Pass a path, a URI, the result of require(), an ArrayBuffer or a ModelSource.',
    );
  }

  /** Decoded off the JavaScript thread, into the cache. */
  static base64(encoded: string): ModelSource {
    return ModelSource.create('base64', text(encoded, 'Base64'));
  }

  /** This source, with the weight file that the model calls `name` taken from elsewhere. */
  withWeights(name: string, file: ModelLocation): ModelSource {
    const added = { ...ModelSource.of(file).wire, name: text(name, "A weight file's name") };
    return new ModelSource({ ...this.wire, weights: [...this.wire.weights, added] });
  }

  /**
   * This source, with a key that changes whenever its bytes do, such as a version or a checksum.
   * A buffer or text whose key is in the cache is not written there again. A file needs none.
   */
  withKey(key: string): ModelSource {
    return new ModelSource({ ...this.wire, key: text(key, 'A key') });
  }
}
