"""Meta's own builds of Hermes for Android, made to run on Linux."""
