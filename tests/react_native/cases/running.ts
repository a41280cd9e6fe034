import { decodeText, host, sleep } from '../runner/host';
import * as sdk from '../src/index';
import { abortable, equal, fails, floats, test } from './check';

const forever = { count: BigInt64Array.of(2n ** 62n) };

test('a bare array gets its shape and a default may be left out', async () => {
  const model = await sdk.Arithmetic.load('Arithmetic.onnx');
  const a = floats(1, 2, 3, 4);
  const { sum, scaled } = await model.run({ a, b: { data: a, shape: [2, 2] } });
  equal(sum, { type: 'float32', shape: [2, 2], data: [2, 4, 6, 8] });
  equal(scaled.data, [10, 20, 30, 40]);
  equal((await model.run({ a, b: a, scale: floats(2) })).scaled.data, [2, 4, 6, 8]);
});

test('only the selected outputs are returned', async () => {
  const model = await sdk.Arithmetic.load('Arithmetic.onnx');
  const inputs = { a: floats(1, 2), b: floats(3, 4) };
  const selected = await model.run(inputs, { outputs: ['scaled'] });
  // @ts-expect-error It was not selected.
  equal([Object.keys(selected), selected.sum], [['scaled'], null]);
  await fails(model.run(inputs, { outputs: [] }), 'INVALID_ARGUMENT', 'No output');
  // @ts-expect-error There is no such output.
  await fails(model.run(inputs, { outputs: ['total'] }), 'INVALID_ARGUMENT', "no output 'total'");
});

test('a wrong input is named', async () => {
  const model = await sdk.Arithmetic.load('Arithmetic.onnx');
  const b = floats(1, 2);
  const shaped = (...shape: number[]) => model.run({ a: { data: b, shape }, b });
  await fails(shaped(2, 1), 'SHAPE_MISMATCH', "'a' has shape [2, 1]");
  await fails(shaped(2, 2), 'INVALID_ARGUMENT', "'a' cannot be used");
  await fails(shaped(0.5, 4), 'INVALID_ARGUMENT', 'whole numbers');
  await fails(model.run({ a: floats(1, 2, 3), b }), 'INVALID_ARGUMENT', 'Pass { data, shape }');
  // @ts-expect-error The element type is wrong.
  await fails(model.run({ a: Int32Array.of(1, 2), b }), 'INVALID_ARGUMENT', 'not Int32Array');
  // @ts-expect-error An input is missing.
  await fails(model.run({ b }), 'INVALID_ARGUMENT', "'a' is not set");
  // @ts-expect-error There is no such input.
  await fails(model.run({ a: b, b, c: b }), 'INVALID_ARGUMENT', "no input 'c'");
});

test('a view is read from its offset', async () => {
  const model = await sdk.Echo.load('Echo.onnx');
  for (const data of [new Float32Array(4), sdk.Tensor.allocate('float32', [4]).data]) {
    data.set([1, 2, 3, 4]);
    equal((await model.run({ x: data.subarray(1, 3) })).xOut.data, [2, 3]);
  }
});

test('native memory is shared and the heap is copied at the call', async () => {
  const model = await sdk.Through.load('Through.onnx');
  const native = sdk.Tensor.allocate('float32', [2]);
  const shared = (await model.run({ x: native })).x;
  native.data[1] = 7;
  equal((await model.run({ x: shared })).x.data, [0, 7]);

  const plain = floats(0);
  const runs = Array.from({ length: 50 }, (_, index) => model.run({ x: plain.fill(index) }));
  const results = [...(await Promise.all(runs)), await model.run({ x: plain.fill(50) })];
  equal(
    results.map(({ x }) => x.data[0]),
    results.map((_, index) => index),
  );
});

test('a large output costs its size once', async () => {
  const model = await sdk.Echo.load('Echo.onnx', { arena: false });
  const x = sdk.Tensor.allocate('float32', [2 ** 24]);
  x.data.fill(3);
  host.watchMemory();
  const { xOut } = await model.run({ x });
  equal([xOut.data[2 ** 24 - 1], Math.round(host.peakMemory() / 2 ** 26)], [3, 1]);
});

test('an output is written into a given tensor', async () => {
  const model = await sdk.Echo.load('Echo.onnx');
  const xOut = sdk.Tensor.allocate('float32', [2]);
  equal((await model.run({ x: floats(5, 6) }, { into: { xOut } })).xOut === xOut, true);
  equal(xOut.data, [5, 6]);
  await fails(model.run({ x: xOut }, { into: { xOut } }), 'INVALID_ARGUMENT', 'also an input');
  const { data } = sdk.Tensor.allocate('float32', [3]);
  const shifted = { xOut: { ...xOut, data: data.subarray(1) } };
  await fails(model.run({ x: data.subarray(0, 2) }, { into: shifted }), 'INVALID_ARGUMENT', 'also');
  await fails(model.run({ x: xOut }, null as never), 'INVALID_ARGUMENT', 'must be an object');
  const into = { xOut: { ...xOut, data: floats(0, 0) } };
  await fails(model.run({ x: xOut }, { into }), 'INVALID_ARGUMENT', 'Tensor.allocate');
});

test('scalars and empty tensors stay distinct', async () => {
  const model = await sdk.Echo.load('Echo.onnx');
  for (const shape of [[], [1], [0], [2, 0]]) {
    const x = sdk.Tensor.allocate('float32', shape);
    equal((await model.run({ x })).xOut, x);
  }
});

test('numbers are exact both ways', async () => {
  const out = await (
    await sdk.Numbers.load('Numbers.onnx')
  ).run({
    aFloat16: sdk.Tensor.fromFloats('float16', [1, -65504]),
    aBfloat16: sdk.Tensor.fromFloats('bfloat16', [1.5]),
    aBool: Uint8Array.of(1, 0),
    aUint8: Uint8Array.of(255),
    aUint64: BigUint64Array.of(2n ** 64n - 1n),
    aInt64: BigInt64Array.of(2n ** 53n + 1n),
  });
  equal(out.aFloat16Out.data, [0x3c00, 0xfbff]);
  equal(sdk.Tensor.toFloats(out.aFloat16Out), [1, -65504]);
  equal([out.aBfloat16Out.data, out.aBoolOut.data], [[0x3fc0], [1, 0]]);
  equal(out.aUint8Out.data, [255]);
  equal([out.aUint64Out.data, out.aInt64Out.data], [[2n ** 64n - 1n], [2n ** 53n + 1n]]);
});

test('text survives', async () => {
  const text = ['', 'a\0b', '日本語 😀'];
  equal((await (await sdk.Texts.load('Texts.onnx')).run({ text })).textOut.data, text);

  const garbled = await sdk.Texts.load('GarbledTexts.bin', { logSeverity: 'fatal' });
  equal((await garbled.run({ text: [] })).textOut.data, ['a\uFFFD\uFFFDb']);
  await fails(garbled.run({ text: { data: [''], shape: [1, 1] } }), 'RUN_FAILED', '😀\uFFFD!');
});

test('sequences maps and optionals work', async () => {
  const model = await sdk.Containers.load('Containers.onnx');
  const scores = new Map([['é', 2]]);
  const first = await model.run({ items: [], scores });
  equal([first.maps[0]?.get(9n), first.maps[0]?.get(7n), first.present.data], [2, 0, [0]]);
  const second = await model.run({ items: first.more, scores, maybe: floats(1) });
  equal([second.more.length, second.more[0]?.data, second.present.data], [2, [0, 2], [1]]);
  // @ts-expect-error It takes a Map.
  await fails(model.run({ items: [], scores: {} }), 'INVALID_ARGUMENT', 'takes a Map');
});

test('a decoder feeds its groups back', async () => {
  const model = await sdk.Decoder.load('Decoder.onnx');
  const empty = sdk.Tensor.allocate('float32', [1, 0, 1]);
  let past: readonly sdk.Tensor<'float32'>[] = [empty, empty];
  const step = (token: bigint) =>
    model.run({
      inputIds: { data: BigInt64Array.of(token), shape: [1, 1] },
      pastKeyValuesKey: past,
      pastKeyValuesValue: past,
    });
  for (const token of [2n, 3n]) past = (await step(token)).presentKey;
  equal((await step(4n)).logits.data.indexOf(1), 9);
  past = [empty];
  await fails(step(1n), 'INVALID_ARGUMENT', 'an array of 2 tensors, not 1');
});

test('a run leaves JavaScript free and can be aborted', async () => {
  const [endless, echo] = await Promise.all([
    sdk.Endless.load('Endless.onnx', { logSeverity: 'fatal' }),
    sdk.Echo.load('Echo.onnx'),
  ]);
  const { signal, abort, listeners } = abortable();
  const run = endless.run(forever, { signal });
  equal((await echo.run({ x: floats(1) }, { signal })).xOut.data, [1]);
  abort();
  await fails(run, 'CANCELLED', 'Cancelled');
  await fails(endless.run(forever, { signal }), 'CANCELLED', 'Cancelled');
  equal(listeners.size, 0);
});

test('dispose waits for runs and leaves outputs valid', async () => {
  const model = await sdk.Echo.load('Echo.onnx');
  const runs = Array.from({ length: 30 }, () => model.run({ x: floats(4) }));
  await Promise.all([model.dispose(), model.dispose()]);
  for (const run of runs) equal((await run).xOut.data, [4]);
  await fails(model.run({ x: floats(1) }), 'CLOSED', 'closed');
});

test('a model without metadata gives an empty map', async () => {
  equal((await sdk.Echo.load('Echo.onnx')).metadata().size, 0);
});

test('a reload cancels runs and loads', async () => {
  // More endless runs than there are threads: unless each reload ends its own, nothing runs again.
  const model = await sdk.Endless.load('Endless.onnx', { logSeverity: 'fatal' });
  equal((await model.run({ count: BigInt64Array.of(3n) })).reached.data, [2n]);
  if (host.reloads === 6) return;
  for (let index = 0; index < 4; index++) void model.run(forever);
  await sleep(5);
  void sdk.Layers.load(host.readFile('Layers.onnx'), { onProgress: () => undefined });
  host.reload();
  await new Promise(() => undefined);
});

test('options work together and a wrong one is named', async () => {
  const options: sdk.LoadOptions = {
    weights: 'heap',
    cacheFolder: 'elsewhere',
    cacheBudget: 2 ** 33,
    heapFallbackLimit: 0,
    alignWeights: true,
    checkSymbolicDimensions: false,
    intraOpThreads: 1,
    interOpThreads: 2,
    optimization: 'basic',
    executionMode: 'parallel',
    arena: false,
    memoryPattern: false,
    logId: 'test',
    logSeverity: 'fatal',
    dimensions: { batch: 2 },
    profilePrefix: 'trace',
    config: { 'session.intra_op.allow_spinning': '0' },
    customOpLibraries: [],
    useExtensions: false,
    providers: [sdk.Provider.nnapi({ use_fp16: '1' })],
    providerPolicy: 'fallBack',
  };
  const model = await sdk.Layers.load('Layers.onnx', options);
  equal([model.loadReport.weights, model.loadReport.providers], ['heap', ['CPUExecutionProvider']]);
  await model.run({ x: new Float32Array(512) }, { tag: 't', logSeverity: 'error', config: {} });
  await fails(model.run({ x: new Float32Array(256) }), 'RUN_FAILED', 'invalid dimensions');
  equal(decodeText(new Uint8Array(host.readFile(model.endProfiling()))).includes('MatMul'), true);

  const load = (more: object) => sdk.Layers.load('Layers.onnx', { ...options, ...more });
  await fails(load({ providerPolicy: 'require' }), 'PROVIDER_UNAVAILABLE', 'Nnapi');
  await fails(load({ weight: 'heap' }), 'INVALID_ARGUMENT', "no option 'weight'");
  await fails(load({ weights: 'disk' }), 'INVALID_ARGUMENT', 'auto, mapped, cached, heap');
  await fails(load({ cacheBudget: -1 }), 'INVALID_ARGUMENT', "'cacheBudget' takes a whole");
});

test('a custom operator runs', async () => {
  await fails(sdk.Custom.load('Custom.onnx'), 'LOAD_FAILED', 'Triple');
  const model = await sdk.Custom.load('Custom.onnx', { customOpLibraries: ['./libcustom.so'] });
  equal((await model.run({ x: floats(2) })).y.data, [6]);
});
