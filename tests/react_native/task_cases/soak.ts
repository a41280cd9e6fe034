// The tasks' program of tests/rigs/faults/soak.py.

import { equal, fails } from '../cases/check';
import { host, main } from '../runner/host';
import * as sdk from '../src/index';

const [cacheFolder = '', pause = '', ...numbers] = host.arguments;
const [rounds = 0, runs = 0, loads = 0] = numbers.map(Number);
const options = { cacheFolder, config: { 'session.intra_op.allow_spinning': '0' } };
const table = host.readFile('sentiment.onnx.tokenizer');
const pixels = new Uint8Array(64 * 64);

main(async () => {
  const embedder = await sdk.Embedder.load('embedder.onnx', options);
  const colours = await sdk.Colours.load('colours.onnx', options);

  async function run(size: number): Promise<void> {
    const text = 'good '.repeat(size);
    const picture = sdk.Picture.pixels(pixels, { width: size, height: 64, format: 'grey' });
    equal((await embedder.embed([text, 'a'])).length, 2);
    equal((await embedder.tokenizer.encodeAsync(text, { maxTokens: 0 })).shape, [1, size + 2]);
    equal((await colours.classify(picture)).length, 3);
    equal((await colours.preparePixelValues(picture)).pictureWidth, size);
    await fails(colours.classify(picture, { count: 0 }), 'INVALID_ARGUMENT', '');
  }

  async function load(): Promise<void> {
    const source = sdk.ModelSource.uri('detector.onnx');
    await (await sdk.Detector.load(source, options)).dispose();
    await (await sdk.Detector.load(source.withTokenizer(table), options)).dispose();
    const damaged = source.withTokenizer(table.slice(0, 200));
    await fails(sdk.Detector.load(damaged, options), 'TOKENIZER_DAMAGED', '');
  }

  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < runs; turn++) await run(1 + (turn % 64));
    for (let turn = 0; turn < loads; turn++) await load();
    host.print('round');
    host.appendFile(pause, new ArrayBuffer(0));
  }
});
