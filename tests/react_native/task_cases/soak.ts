// The tasks' program of tests/rigs/faults/soak.py.

import { abortable, equal, fails } from '../cases/check';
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
  const chat = await sdk.Chat.load('chat.onnx', options);
  const writer = await sdk.Writer.load('writer.onnx', options);

  async function converse(turn: number): Promise<void> {
    const talk = chat.conversation({ system: 'Be brief' });
    const { signal, abort } = abortable();
    await talk.send('a', { signal, onText: abort });
    await fails(talk.send('b', { topP: 2 }), 'INVALID_ARGUMENT', 'topP');
    equal((await talk.send('c')).reason, 'stopToken');
    await writer.complete('Once', { seed: turn, maxTokens: 1 + (turn % 20) });
    // The others are left to the collector.
    if (turn % 8 !== 0) talk.dispose();
  }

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
    for (let turn = 0; turn < runs / 5; turn++) await converse(turn);
    for (let turn = 0; turn < loads; turn++) await load();
    host.print('round');
    host.appendFile(pause, new ArrayBuffer(0));
  }
});
