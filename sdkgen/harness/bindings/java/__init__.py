"""Builds and starts the Java SDK, on a desktop VM or on Android."""
