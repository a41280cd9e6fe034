import type { CodegenTypes, TurboModule } from 'react-native';
import { TurboModuleRegistry } from 'react-native';

/**
 * What React Native's codegen reads. Each object that is returned is a `Reply` of bridge.ts. A
 * method with a listener works in the background: it replies with its task, and the listener gets
 * any progress and then the result.
 */
export interface Spec extends TurboModule {
  load(
    request: CodegenTypes.UnsafeObject,
    listener: (event: CodegenTypes.UnsafeObject) => void,
  ): CodegenTypes.UnsafeObject;
  run(
    request: CodegenTypes.UnsafeObject,
    listener: (event: CodegenTypes.UnsafeObject) => void,
  ): CodegenTypes.UnsafeObject;
  close(
    model: CodegenTypes.UnsafeObject,
    listener: (event: CodegenTypes.UnsafeObject) => void,
  ): CodegenTypes.UnsafeObject;
  cacheSize(
    folder: string,
    listener: (event: CodegenTypes.UnsafeObject) => void,
  ): CodegenTypes.UnsafeObject;
  clearCache(
    folder: string,
    listener: (event: CodegenTypes.UnsafeObject) => void,
  ): CodegenTypes.UnsafeObject;
  removeFromCache(
    folder: string,
    modelName: string,
    listener: (event: CodegenTypes.UnsafeObject) => void,
  ): CodegenTypes.UnsafeObject;
  /** Results in the path of the model that the manifest names. */
  verifyManifest(
    location: string,
    listener: (event: CodegenTypes.UnsafeObject) => void,
  ): CodegenTypes.UnsafeObject;
  cancel(task: CodegenTypes.UnsafeObject): void;

  endProfiling(model: CodegenTypes.UnsafeObject): CodegenTypes.UnsafeObject;
  loadReport(model: CodegenTypes.UnsafeObject): CodegenTypes.UnsafeObject;
  /** A tensor of zeros in native memory. */
  allocate(type: number, shape: number[]): CodegenTypes.UnsafeObject;
  /** From float32 to a 16-bit type, or back. */
  convertFloats(tensor: CodegenTypes.UnsafeObject, type: number): CodegenTypes.UnsafeObject;
  defaultCacheFolder(): CodegenTypes.UnsafeObject;
  runtimeVersion(): CodegenTypes.UnsafeObject;
  trimMemory(): void;
  setTelemetryEnabled(enabled: boolean): void;
  isTelemetryEnabled(): boolean;
}

export default TurboModuleRegistry.get<Spec>('SdkgenModule');
