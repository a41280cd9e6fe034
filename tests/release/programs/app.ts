// Written for the release. Never change it to make a test pass.

import {
  Decoder,
  ModelError,
  ModelSource,
  Net,
  Provider,
  type LoadOptions,
  type NetOutputs,
  type WeightsMode,
} from './src/index';
import { InferenceSession, Tensor } from './src/onnxruntime';

export function everyOption(weights: WeightsMode, signal: AbortSignal): LoadOptions {
  const plugin: Provider = { name: 'Mine', library: 'libmine.so', options: { hardware: 'npu' } };
  return {
    weights,
    cacheFolder: 'cache',
    cacheBudget: 2 ** 32,
    heapFallbackLimit: 0,
    alignWeights: false,
    checkSymbolicDimensions: true,
    intraOpThreads: 1,
    interOpThreads: 1,
    optimization: 'all',
    executionMode: 'sequential',
    arena: true,
    memoryPattern: true,
    logId: 'app',
    logSeverity: 'error',
    dimensions: { batch: 1 },
    profilePrefix: 'trace',
    config: { 'session.intra_op.allow_spinning': '0' },
    customOpLibraries: ['libcustom.so'],
    useExtensions: true,
    providers: [Provider.coreMl(), Provider.nnapi({ use_fp16: '1' }), plugin],
    providerPolicy: 'fallBack',
    onProgress: () => undefined,
    signal,
  };
}

export async function halve(signal: AbortSignal): Promise<NetOutputs | undefined> {
  try {
    const net = await Net.load(ModelSource.asset('net.onnx'), everyOption('cached', signal));
    const x = { data: new Float32Array(512), shape: [1, 512] };
    const outputs = await net.run({ x }, { tag: 'one', logSeverity: 'info', config: {}, signal });
    await net.dispose();
    return outputs;
  } catch (error) {
    if (error instanceof ModelError && error.code === 'FILE_NOT_FOUND') return undefined;
    throw error;
  }
}

export async function step(decoder: Decoder, past: Float32Array): Promise<BigInt64Array> {
  const inputs = { inputNewIds: BigInt64Array.of(1n), pastKey: [past, past], inputClass: ['a'] };
  return (await decoder.run(inputs, { outputs: ['output473'] })).output473.data;
}

export async function throughOnnxRuntimesApi(): Promise<unknown> {
  const session = await InferenceSession.create('net.onnx', { executionProviders: ['xnnpack'] });
  return session.run({ x: new Tensor('float32', new Float32Array(512), [1, 512]) });
}
