// Translates the options of onnxruntime-common.

import { env, type InferenceSession } from 'onnxruntime-common';

import { invalid, isObject } from './errors';
import type { LoadOptions, RunOptions } from './options';
import { CPU, Provider, type Entries } from './providers';
import { ModelCache } from './services';
import { ModelSource, type ModelLocation } from './source';
import { LOG_SEVERITY } from './tables';

type Given = Readonly<Record<string, unknown>>;

/** `{ session: { x: true } }` becomes `{ 'session.x': '1' }`. */
function flattened(extra: Given = {}, prefix = ''): Entries {
  const entries = Object.entries(extra).flatMap(([key, value]) =>
    isObject(value)
      ? Object.entries(flattened(value, `${prefix}${key}.`))
      : [[prefix + key, String(typeof value === 'boolean' ? Number(value) : value)] as const],
  );
  return Object.fromEntries(entries);
}

function defined(object: Given): Given {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));
}

function severityOf(level: number | undefined): string | undefined {
  return level === undefined ? undefined : LOG_SEVERITY[level];
}

function coreMl(given: Given): Provider {
  const has = (bit: number, name?: string): boolean =>
    (Number(given['coreMlFlags'] ?? 0) & bit) !== 0 || (name !== undefined && given[name] === true);
  let units = 'ALL';
  if (has(0x04, 'onlyEnableDeviceWithANE')) units = 'CPUAndNeuralEngine';
  if (has(0x20, 'useCPUAndGPU')) units = 'CPUAndGPU';
  if (has(0x01, 'useCPUOnly')) units = 'CPUOnly';
  return Provider.coreMl(
    flattened({
      MLComputeUnits: units,
      EnableOnSubgraphs: has(0x02, 'enableOnSubgraph'),
      RequireStaticInputShapes: has(0x08),
      ModelFormat: has(0x10) ? 'MLProgram' : 'NeuralNetwork',
    }),
  );
}

function nnapi({ useFP16, useNCHW, cpuDisabled, cpuOnly }: Given): Provider {
  const options = {
    use_fp16: useFP16,
    use_nchw: useNCHW,
    cpu_disabled: cpuDisabled,
    cpu_only: cpuOnly,
  };
  return Provider.nnapi(flattened(defined(options)));
}

function qnn({ backendType, backendPath, enableFp16Precision }: Given): Provider {
  const options = {
    backend_type: backendPath === undefined ? (backendType ?? 'htp') : undefined,
    backend_path: backendPath,
    enable_htp_fp16_precision: enableFp16Precision,
  };
  return Provider.qnn(flattened(defined(options)));
}

export const PROVIDERS: Readonly<Record<string, (given: Given) => Provider>> = {
  cpu: () => CPU,
  xnnpack: () => Provider.xnnpack(),
  coreml: coreMl,
  nnapi,
  qnn,
};

export function loadOptionsOf(options: InferenceSession.SessionOptions): LoadOptions {
  if (options.optimizedModelFilePath !== undefined) {
    throw invalid(
      'optimizedModelFilePath is not supported. Optimize the model before shipping it.',
    );
  }
  const providers = (options.executionProviders ?? []).map((provider): Given =>
    typeof provider === 'string' ? { name: provider } : { ...provider },
  );
  const level = options.graphOptimizationLevel;
  const profile = (): string =>
    options.profileFilePrefix ?? `${ModelCache.defaultFolder()}-profile`;
  return defined({
    // ONNX Runtime's own API neither compares named dimensions nor insists on a provider.
    checkSymbolicDimensions: false,
    providerPolicy: 'fallBack',
    providers: providers.flatMap((given) => PROVIDERS[given['name'] as string]?.(given) ?? []),
    intraOpThreads: options.intraOpNumThreads,
    interOpThreads: options.interOpNumThreads,
    dimensions: options.freeDimensionOverrides,
    optimization: level === 'layout' ? 'all' : level,
    arena:
      options.enableCpuMemArena ?? providers.find((given) => 'useArena' in given)?.['useArena'],
    memoryPattern: options.enableMemPattern,
    executionMode: options.executionMode,
    profilePrefix: options.enableProfiling ? profile() : undefined,
    logId: options.logId,
    logSeverity: severityOf(options.logSeverityLevel) ?? env.logLevel,
    config: flattened(options.extra),
    useExtensions: (options as Given)['useExtensions'],
  });
}

export function sourceOf(
  model: string | Uint8Array,
  { externalData = [] }: InferenceSession.SessionOptions,
): ModelSource {
  return externalData.reduce<ModelSource>((source, file) => {
    if (typeof file === 'string') return source.withWeights(file.replace(/.*\//, ''), file);
    if (!('path' in file)) throw invalid('Each of externalData needs a path and its data.');
    return source.withWeights(file.path, file.data as ModelLocation);
  }, ModelSource.of(model));
}

export function runOptionsOf(options: InferenceSession.RunOptions): RunOptions {
  return defined({
    tag: options.tag,
    logSeverity: severityOf(options.logSeverityLevel),
    config: flattened(options.extra),
  });
}
