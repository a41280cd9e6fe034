import { abortable, equal, fails, required, test } from '../cases/check';
import { gc, host, sleep } from '../runner/host';
import * as sdk from '../src/index';
import { names, pixel, throws } from './support';

const layout = { width: 1000, height: 1000, format: 'grey' } as const;
const large = (data: Uint8Array, level: number): sdk.Picture =>
  sdk.Picture.pixels(data.fill(level), layout);
const onHeap = (level: number): sdk.Picture => large(new Uint8Array(1e6), level);
const allocated = (level: number): sdk.Picture =>
  large(sdk.Tensor.allocate('uint8', [1e6]).data, level);
const many = <T>(make: (index: number) => T): T[] => Array.from({ length: 20 }, (_, i) => make(i));

test('pixels may be reused or collected once a call has returned', async () => {
  const model = await sdk.Detector.load('detector.onnx');
  const reused = new Uint8Array(1e6);
  const copied = many((level) => model.prepareImage(large(reused, level)));
  const collected = many((level) => model.prepareImage(allocated(level)));
  gc();
  for (const calls of [copied, collected]) {
    equal(
      (await Promise.all(calls)).map((prepared) => pixel(prepared, 7, 7)[0]),
      many((level) => level),
    );
  }
});

test('a borrowed table outlives its array', async () => {
  function source(): sdk.ModelSource {
    const bytes = new Uint8Array(host.readFile('sentiment.onnx.tokenizer'));
    const table = sdk.Tensor.allocate('uint8', [bytes.length]).data;
    table.set(bytes);
    return sdk.ModelSource.uri('alone/sentiment.onnx').withTokenizer(table);
  }
  const { tokenizer } = await sdk.Sentiment.load(source());
  gc();
  sdk.ModelRuntime.trimMemory();
  equal(tokenizer.decode(tokenizer.encode('a good film').ids.data), 'a good film');
});

test('dispose waits for tasks, and refuses later ones', async () => {
  const embedder = await sdk.Embedder.load('embedder.onnx');
  const sentiment = await sdk.Sentiment.load('sentiment.onnx');
  const colours = await sdk.Colours.load('colours.onnx');
  const picture = allocated(1);
  const { tokenizer } = embedder;
  const calls = [
    async () => (await colours.classify(picture)).length === 3,
    async () => (await colours.preparePixelValues(picture)).pictureWidth === 1000,
    async () => (await embedder.embed('a')).length === 4,
    async () => (await tokenizer.encodeAsync('a')).shape[1] === 3,
    async () => names(await sentiment.classify('bad'))[0] === 'negative',
  ];
  const tokens = tokenizer.encode('a');

  const started = calls.flatMap((call) => many(call));
  await Promise.all([embedder, sentiment, colours].map((model) => model.dispose()));

  equal((await Promise.all(started)).indexOf(false), -1);
  equal(tokens.ids.data, [2n, 4n, 3n]);
  for (const call of [
    ...calls,
    () => tokenizer.encode('a'),
    () => tokenizer.decode([]),
    () => tokenizer.idOf('a'),
    () => tokenizer.tokenOf(0),
    () => colours.metadata(),
  ]) {
    await throws(call, 'CLOSED', 'closed');
  }
});

test('a task that waits for a fake Metro leaves JavaScript free, and can be aborted', async () => {
  const colours = await sdk.Colours.load('colours.onnx');
  const sentiment = await sdk.Sentiment.load('sentiment.onnx');
  const embedder = await sdk.Embedder.load('embedder.onnx');
  const stalled = required(`${host.arguments[1] ?? ''}/red.png?stall`);
  const { signal, abort, listeners } = abortable();
  const waiting = [
    colours.classify(stalled, { signal }),
    colours.preparePixelValues(stalled, { signal }),
  ];
  equal((await colours.classify(onHeap(1), { signal })).length, 3);
  const started = [
    ...waiting,
    sentiment.classify('a', { signal }),
    embedder.embed('a', { signal }),
    embedder.tokenizer.encodeAsync('a', { signal }),
    sdk.Detector.load('detector.onnx', { signal }),
  ];
  abort();
  await Promise.all(started.map((work) => fails(work, 'CANCELLED', 'Cancelled')));
  equal(listeners.size, 0);
  await Promise.all([embedder, sentiment, colours].map((model) => model.dispose()));
});

test('a reload cancels tasks, also those that wait for a fake Metro', async () => {
  const colours = await sdk.Colours.load('colours.onnx');
  const embedder = await sdk.Embedder.load('embedder.onnx');
  equal((await embedder.embed('a')).length, 4);
  if (host.reloads === 4) return;
  // More in all than there are threads: unless each reload ends its own, nothing runs again.
  const stalled = required(`${host.arguments[1] ?? ''}/red.png?stall`);
  for (let index = 0; index < 3; index++) void colours.classify(stalled);
  await sleep(5);
  for (let index = 0; index < 5; index++) {
    void colours.classify(onHeap(index));
    void colours.preparePixelValues(allocated(index));
    void embedder.embed(many(() => 'a good film'));
    void embedder.tokenizer.encodeAsync('a good film '.repeat(1000), { maxTokens: 0 });
  }
  void sdk.Detector.load('detector.onnx');
  host.reload();
  await new Promise(() => undefined);
});
