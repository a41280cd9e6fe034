// The TypeScript program of tests/rigs/faults/soak.py.

import { host, main } from '../runner/host';
import * as sdk from '../src/index';
import { abortable, equal, fails, floats } from './check';

const [cacheFolder = '', pause = '', ...numbers] = host.arguments;
const [rounds = 0, runs = 0, loads = 0] = numbers.map(Number);
const config = { 'session.intra_op.allow_spinning': '0' };
const options = { cacheFolder, config, logSeverity: 'fatal' } as const;
const bytes = new Uint8Array(host.readFile('Layers.onnx'));
const ones = new Float32Array(4096).fill(1);

async function resultOf(model: sdk.Layers, rows = 1): Promise<string | undefined> {
  return (await model.run({ x: ones.subarray(0, 256 * rows) })).y.data[0]?.toFixed(2);
}

async function loadOnce(turn: number, expected: string | undefined): Promise<void> {
  const weights = (['mapped', 'cached', 'heap'] as const)[turn % 3] ?? 'auto';
  const model = await sdk.Layers.load(turn % 2 ? bytes : 'Layers.onnx', { ...options, weights });
  equal([model.loadReport.weights, await resultOf(model)], [weights, expected]);
  await model.dispose();
}

async function failToLoad(turn: number): Promise<void> {
  const load = (from: sdk.ModelLocation, more = {}) =>
    sdk.Layers.load(from, { ...options, ...more });
  if (turn % 4 === 0) await fails(load('absent.onnx'), 'FILE_NOT_FOUND', '');
  if (turn % 4 === 1) await fails(load('Echo.onnx'), 'WRONG_MODEL', '');
  if (turn % 4 === 2) await fails(load(bytes.subarray(0, 1_500_000)), 'FILE_TRUNCATED', '');
  if (turn % 4 === 3) {
    const { signal, abort } = abortable();
    await fails(load(bytes, { signal, onProgress: abort }), 'CANCELLED', '');
  }
}

main(async () => {
  const layers = await sdk.Layers.load('Layers.onnx', options);
  const echo = await sdk.Echo.load('Echo.onnx', options);
  const texts = await sdk.Texts.load('GarbledTexts.bin', options);
  const expected = await resultOf(layers);

  async function run(turn: number, size: number): Promise<void> {
    if (turn % 4 === 0) {
      equal(await resultOf(layers, 1 + (size % 16)), expected);
    } else if (turn % 4 === 1) {
      const text = ['x'.repeat(size)];
      equal((await texts.run({ text })).textOut.data[0], text[0]);
    } else {
      const x = turn % 2 ? ones.subarray(0, size) : sdk.Tensor.allocate('float32', [size]);
      equal((await echo.run({ x })).xOut.shape, [size]);
    }
  }

  function failToRun(turn: number): Promise<void> {
    return turn % 2
      ? fails(layers.run({ x: { data: floats(1), shape: [1] } }), 'SHAPE_MISMATCH', '')
      : fails(texts.run({ text: { data: [''], shape: [1, 1] } }), 'RUN_FAILED', '');
  }

  let seed = 1;
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < runs; turn++) {
      seed = (seed * 48271) % 2147483647;
      await run(turn, 1 + (seed % 4096));
      if (turn % 10 === 0) await failToRun(turn / 10);
    }
    for (let turn = 0; turn < loads; turn++) {
      await loadOnce(turn, expected);
      await failToLoad(turn);
    }
    host.print('round');
    host.appendFile(pause, new ArrayBuffer(0));
  }
});
