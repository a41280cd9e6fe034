"""Checks generated text: its prompts, each token that was chosen, and its stream."""
