"""Turns a Jinja chat template into the few texts that a phone needs in its place."""
