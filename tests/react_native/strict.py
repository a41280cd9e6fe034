"""A TypeScript project with the strictest settings of tsc and ESLint."""

import json

from sdkgen.toolchain.sources import write_sources

STRICT = {
    **dict.fromkeys(
        (
            "strict",
            "exactOptionalPropertyTypes",
            "noImplicitOverride",
            "noPropertyAccessFromIndexSignature",
            "noUncheckedIndexedAccess",
            "noUnusedLocals",
            "noUnusedParameters",
            "isolatedModules",
            "noEmit",
            "skipLibCheck",
        ),
        True,
    ),
    "target": "esnext",
    "module": "esnext",
    "moduleResolution": "bundler",
    # No DOM, and nothing newer than Hermes has.
    "lib": ["es2020"],
    "types": ["react-native"],
}
ESLINT = """
    import ts from 'typescript-eslint';
    export default [
      ...ts.configs.strictTypeChecked,
      { languageOptions: { parserOptions: { projectService: true } } },
    ];
"""


def strict_project(app, build, sources):
    """The package's TypeScript beside `sources`, in a folder of the app."""
    own = {path: text for path, text in build.package.items() if path.startswith("src/")}
    settings = {
        "tsconfig.json": json.dumps({"compilerOptions": STRICT}),
        "eslint.config.mjs": ESLINT,
    }
    return write_sources(app / "project", own | settings | sources)
