"""Checks each step on the way from a text or a picture to the answer."""
