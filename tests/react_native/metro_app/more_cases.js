// Cases that need Metro's require() and React Native's own JavaScript.

import { Image } from 'react-native';
import { Endless } from 'react-native-verified';

import { fails, test } from './cases/check';
import { loads } from './cases/loading';

// Only a development build has assets with URLs, so the cases give this one theirs.
globalThis.assetWithUri = (uri) => {
  Image.resolveAssetSource.setCustomSourceTransformer(() => ({ uri }));
  return require('./models/Echo.onnx');
};

test('a required model loads', async () => {
  await loads(require('./models/Layers.onnx'), 'borrowed');
});

test('an AbortController cancels a run', async () => {
  const model = await Endless.load('Endless.onnx', { logSeverity: 'fatal' });
  const controller = new AbortController();
  const run = model.run({ count: BigInt64Array.of(2n ** 62n) }, { signal: controller.signal });
  controller.abort();
  await fails(run, 'CANCELLED', 'Cancelled');
});
