// The public API that does not depend on a model.

export type { ProgressListener } from './bridge';
export { ModelError } from './errors';
export { Model, type OutputOptions } from './model';
export type { LoadOptions, RunOptions } from './options';
export { Provider } from './providers';
export type { LoadReport } from './report';
export { ModelCache, ModelManifest, ModelRuntime } from './services';
export { ModelSource, type ModelLocation } from './source';
export type * from './tables';
export { Tensor, type TensorInput } from './tensor';
