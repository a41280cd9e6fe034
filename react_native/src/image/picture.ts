import { Image } from 'react-native';

import { describe, invalid, isObject, ModelError } from '../errors';
import { ModelSource, type WireSource } from '../source';
import {
  wirePixels,
  wireYuv,
  type Bytes,
  type PixelLayout,
  type WirePixels,
  type YuvFrame,
} from './pixels';

/**
 * A path or URI, an object with a `uri` as an image picker gives, the result of
 * `require('./photo.jpg')`, the bytes of a file, or a picture.
 */
export type PictureLocation = string | { readonly uri: string } | number | Bytes | Picture;

interface WirePicture {
  /** One of these two. */
  readonly file?: WireSource;
  readonly pixels?: WirePixels;
  /** Native code rotates first, and mirrors after that. */
  readonly rotation: number;
  readonly isMirrored: boolean;
}

const LOCAL_SCHEMES = ['file', 'content', 'android.resource'];

/**
 * A picture that a model can take. It is immutable, and holds nothing that needs closing. A file is
 * decoded each time it is used, off the JavaScript thread, and turned as its EXIF data says.
 */
export class Picture {
  /** @internal */
  readonly wire: WirePicture;

  private constructor(wire: WirePicture) {
    this.wire = wire;
  }

  private static create(content: Pick<WirePicture, 'file' | 'pixels'>): Picture {
    return new Picture({ ...content, rotation: 0, isMirrored: false });
  }

  /** Whichever of `uri`, `required` and `encoded` fits. */
  static of(location: PictureLocation): Picture {
    if (location instanceof Picture) return location;
    if (typeof location === 'string') return Picture.uri(location);
    if (typeof location === 'number') return Picture.required(location);
    if (isObject(location) && 'uri' in location) return Picture.uri(location.uri);
    return Picture.encoded(location);
  }

  /**
   * A path, a `file://` URL or a base64 `data:` URI. On Android also a `content://` or
   * `android.resource://` URI.
   */
  static uri(location: string): Picture {
    const file = ModelSource.uri(location).wire;
    const scheme = /^(blob|[a-z][a-z\d+.-]*(?=:\/)):/i.exec(location)?.[1];
    if (scheme !== undefined && !LOCAL_SCHEMES.includes(scheme.toLowerCase())) {
      throw new ModelError(
        'UNSUPPORTED_LOCATION',
        `${describe(location)} is not a local file. Download or export the picture to one first.`,
      );
    }
    return Picture.create({ file });
  }

  /** The result of `require('./photo.jpg')`. */
  static required(asset: number): Picture {
    if (!(Image.resolveAssetSource(asset) as object | null | undefined)) {
      throw new ModelError(
        'FILE_NOT_FOUND',
        `Metro has no asset ${describe(asset)}. Pass the result of require('./photo.jpg').`,
      );
    }
    return Picture.create({ file: ModelSource.required(asset).wire });
  }

  /** The bytes of a file that the platform can decode, such as a JPEG or a PNG. */
  static encoded(bytes: Bytes): Picture {
    if (!ArrayBuffer.isView(bytes) && !(bytes instanceof ArrayBuffer)) {
      throw invalid(
        `A picture cannot be made from ${describe(bytes)}. ` +
          "Pass a path, a URI, { uri }, the result of require(), a file's bytes or a Picture.",
      );
    }
    return Picture.create({ file: ModelSource.buffer(bytes).wire });
  }

  /**
   * Raw pixels, row by row from the top. Bytes from `Tensor.allocate` are read in place, so leave
   * them alone until the work has ended. Any others are copied by each call that takes the picture,
   * before it returns its promise.
   */
  static pixels(data: Bytes, layout: PixelLayout): Picture {
    return Picture.create({ pixels: wirePixels(data, layout) });
  }

  /** The planes of a camera's YUV 4:2:0 frame. They are read or copied as for `pixels`. */
  static yuv(frame: YuvFrame): Picture {
    return Picture.create({ pixels: wireYuv(frame) });
  }

  /** This picture, turned clockwise by a multiple of 90 degrees, which may be negative. */
  rotated(degrees: number): Picture {
    if (!Number.isSafeInteger(degrees) || degrees % 90 !== 0) {
      throw invalid(`A rotation must be a multiple of 90 degrees, not ${describe(degrees)}.`);
    }
    const { rotation, isMirrored } = this.wire;
    const added = (isMirrored ? -degrees : degrees) % 360;
    return new Picture({ ...this.wire, rotation: (rotation + added) % 360 });
  }

  /** This picture with left and right swapped, as for a front camera. */
  mirrored(): Picture {
    return new Picture({ ...this.wire, isMirrored: !this.wire.isMirrored });
  }
}
