import { equal, fails, required, test } from '../cases/check';
import { decodeText, host } from '../runner/host';
import * as sdk from '../src/index';
import { isWholeAfter, names, near, pixel, tokenizes } from './support';

const asset = (name: string): sdk.ModelSource => sdk.ModelSource.asset(name);

/** Each of `reds` is red.png. */
async function decodes(...reds: sdk.PictureLocation[]): Promise<void> {
  const [server = '', folder = ''] = host.arguments.slice(1);
  const colours = await sdk.Colours.load(asset('colours.onnx'));
  const bytes = new Uint8Array(host.readFile('red.png'));
  const base64 = decodeText(new Uint8Array(host.readFile('red.base64')));
  const allocated = sdk.Tensor.allocate('uint8', [bytes.length]).data;
  allocated.set(bytes);
  for (const red of [
    ...reds,
    `${folder}/a b%20é.png`,
    { uri: `file://${folder}/a%20b%2520%C3%A9.png` },
    bytes.buffer,
    Uint8Array.of(0, ...bytes).subarray(1),
    allocated,
    `data:image/png;base64,${base64}`,
    required(`${server}/red.png?platform=android&hash=1`),
  ]) {
    equal(names(await colours.classify(red, { count: 1 })), ['red']);
  }
  await fails(colours.classify(`${folder}/none.png`), 'FILE_NOT_FOUND', 'none.png');
  await fails(colours.classify(required(`${server}/none.png`)), 'FILE_NOT_FOUND', '404');
  await fails(colours.classify(`${folder}/colours.onnx`), 'NOT_A_PICTURE', 'colours.onnx');
  await fails(colours.classify(bytes.subarray(4)), 'NOT_A_PICTURE', '');
  await fails(colours.classify(new ArrayBuffer(0)), 'NOT_A_PICTURE', '');
  await fails(colours.classify(bytes, { count: 0 }), 'INVALID_ARGUMENT', 'at least one');
  await colours.dispose();

  // It is stored 64 by 32 with red on the left, and its EXIF data turns it clockwise.
  const detector = await sdk.Detector.load(asset('detector.onnx'));
  for (const turned of [`${folder}/turned.jpg`, host.readFile('turned.jpg')]) {
    const upright = await detector.prepareImage(turned);
    equal([upright.pictureWidth, upright.pictureHeight], [32, 64]);
    near([...pixel(upright, 4, 0), ...pixel(upright, 4, 7)], [255, 0, 0, 0, 0, 255], 8);
    const further = await detector.prepareImage(sdk.Picture.of(turned).rotated(90).mirrored());
    near([...pixel(further, 0, 4), ...pixel(further, 7, 4)], [255, 0, 0, 0, 0, 255], 8);
  }
}

test('android stand-ins', async () => {
  await tokenizes(asset('sentiment.onnx'));
  await tokenizes('file:///android_asset/sentiment.onnx');
  await tokenizes(asset('compressed/sentiment.onnx'));
  // Its own table is another vocabulary's, and comes before the right one under the generated name.
  await fails(sdk.Sentiment.load(asset('renamed.onnx')), 'WRONG_MODEL', 'renamed.onnx.tokenizer');
  const shared = sdk.ModelSource.uri('content://documents/model');
  await tokenizes(shared.withTokenizer('content://documents/table'));
  await tokenizes(shared.withTokenizer(asset('sentiment.onnx.tokenizer')));
  await tokenizes(shared.withTokenizer(required('table')));
  await fails(sdk.Sentiment.load(shared), 'TOKENIZER_MISSING', 'withTokenizer');

  await decodes(
    { uri: 'content://documents/red' },
    'file:///android_asset/red.png',
    required('drawn_red'),
    required('raw_red'),
  );
  const colours = await sdk.Colours.load('colours.onnx');
  await fails(colours.classify('content://documents/none'), 'FILE_NOT_FOUND', 'documents/none');
  await fails(colours.classify(required('no_picture')), 'FILE_NOT_FOUND', 'no_picture');
});

test('ios on gnustep', async () => {
  const inBundle = (name: string): number => required(`file://${host.arguments[2] ?? ''}/${name}`);
  await tokenizes(asset('sentiment.onnx'));
  const alone = sdk.ModelSource.of(inBundle('alone/sentiment.onnx'));
  await tokenizes(alone.withTokenizer(inBundle('sentiment.onnx.tokenizer')));
  await tokenizes(alone.withTokenizer(asset('sentiment.onnx.tokenizer')));
  await decodes(inBundle('red.png'));
});

// React Native's adapter for JavaScriptCore ends a string there.
test('hermes keeps a text whole after a lone surrogate', async () => {
  await isWholeAfter('\ud83d');
  await isWholeAfter('\ude00');
});

test('hermes allocates only a string for each token', async () => {
  const { HermesInternal } = globalThis as unknown as {
    HermesInternal: { getInstrumentedStats(): { js_totalAllocatedBytes: number } };
  };
  const allocated = (): number => HermesInternal.getInstrumentedStats().js_totalAllocatedBytes;
  const writer = await sdk.Writer.load('writer.onnx');
  const [from, to] = [10, 110];
  let [count, bytes] = [0, 0];
  const onText = (): void => {
    if (++count === from) bytes -= allocated();
    if (count === to) bytes += allocated();
  };
  allocated();
  const ofAsking = -allocated() + allocated();

  await writer.complete('Once', { seed: 1, onText });

  const each = (bytes - ofAsking) / (to - from);
  host.print(`${String(each)} bytes for each piece`);
  // A short string takes 16 or 24 bytes, and any object more than that.
  if (!(count > to && each > 0 && each <= 24)) throw new Error('Too much was allocated.');
});
