"""Builds and starts the React Native package outside an app."""
