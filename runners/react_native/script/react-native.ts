// Stands in for the two things that the package imports from React Native's JavaScript.

const globals = globalThis as unknown as {
  nativeModuleProxy: Record<string, unknown>;
  /** The URI of each required asset. */
  assetUris?: string[];
};

export const TurboModuleRegistry = {
  get: (name: string): unknown => globals.nativeModuleProxy[name],
};

export const Image = {
  resolveAssetSource(asset: number): { uri: string } | null {
    const uri = globals.assetUris?.[asset];
    return uri === undefined ? null : { uri };
  },
};
