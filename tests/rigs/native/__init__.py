"""Builds and runs programs against the core and the generated SDKs."""
