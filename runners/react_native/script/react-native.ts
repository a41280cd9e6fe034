// Stands in for the two things that the package imports from React Native's JavaScript.

const globals = globalThis as unknown as { nativeModuleProxy: Record<string, unknown> };

const assetUris: string[] = [];
// Takes the place of `require()`.
Object.assign(globalThis, { assetWithUri: (uri: string) => assetUris.push(uri) - 1 });

export const TurboModuleRegistry = {
  get: (name: string): unknown => globals.nativeModuleProxy[name],
};

export const Image = {
  resolveAssetSource(asset: number): { uri: string } | null {
    const uri = assetUris[asset];
    return uri === undefined ? null : { uri };
  },
};
