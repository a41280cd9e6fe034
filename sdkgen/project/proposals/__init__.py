"""Derives a task's settings from the files that Hugging Face's libraries leave beside a model."""
