"""Tokenizers for tests, texts to try them on, and the core's reader as a program."""
