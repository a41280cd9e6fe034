import { native, perform, type WireTensor } from '../bridge';
import { requireKeys } from '../errors';
import type { Session } from '../session';
import type { ElementType } from '../tables';
import { checkedSignal, type AbortOptions } from '../tasks/arguments';
import { wireClassifyOptions, type ClassifyOptions, type Label } from '../tasks/labels';
import { closingOnFailure } from '../tasks/opening';
import { tensorOf, type Tensor } from '../tensor';
import { Picture, type PictureLocation } from './picture';

/** A model's input that was made from a picture, and the way back to that picture. */
export interface PreparedPicture<T extends ElementType = ElementType> {
  /** In native memory, so `run` does not copy it. */
  readonly tensor: Tensor<T>;
  /** The size of the upright picture, in pixels. */
  readonly pictureWidth: number;
  readonly pictureHeight: number;
  /** From the input's pixels to the upright picture's, as for a detector's boxes. */
  readonly toPictureX: (x: number) => number;
  readonly toPictureY: (y: number) => number;
}

interface WirePrepared {
  readonly tensor: WireTensor<ArrayBuffer>;
  readonly pictureWidth: number;
  readonly pictureHeight: number;
  readonly scaleX: number;
  readonly scaleY: number;
  readonly offsetX: number;
  readonly offsetY: number;
}

/** A model's picture inputs, and its image task if it has one. */
export class PictureTask {
  private readonly session: Session;

  private constructor(session: Session) {
    this.session = session;
  }

  /** Closes the session if it fails. */
  static async open(
    session: Session,
    description: string,
    signal: AbortSignal | undefined,
  ): Promise<PictureTask> {
    const request = { model: session.openHandle, description };
    const opening = perform((tell) => native().openPictures(request, tell), signal);
    await closingOnFailure(session, opening);
    return new PictureTask(session);
  }

  /** `input` counts the model's picture inputs only. */
  async prepare<T extends ElementType>(
    input: number,
    picture: PictureLocation,
    options: AbortOptions,
  ): Promise<PreparedPicture<T>> {
    requireKeys(options, ['signal'], 'option');
    const signal = checkedSignal(options.signal);
    const request = { model: this.session.openHandle, input, picture: Picture.of(picture).wire };
    const work = perform((tell) => native().preparePicture(request, tell), signal);
    const wire = (await this.session.keepOpenFor(work)) as WirePrepared;
    const { pictureWidth, pictureHeight, scaleX, scaleY, offsetX, offsetY } = wire;
    return {
      tensor: tensorOf(wire.tensor) as Tensor<T>,
      pictureWidth,
      pictureHeight,
      toPictureX: (x) => (x - offsetX) / scaleX,
      toPictureY: (y) => (y - offsetY) / scaleY,
    };
  }

  async classify(picture: PictureLocation, options: ClassifyOptions): Promise<Label[]> {
    const request = {
      model: this.session.openHandle,
      picture: Picture.of(picture).wire,
      ...wireClassifyOptions(options),
    };
    const run = perform((tell) => native().classifyPicture(request, tell), options.signal);
    return (await this.session.keepOpenFor(run)) as Label[];
  }
}
