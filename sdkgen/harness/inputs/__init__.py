"""The inputs of a verification: the user's own, or generated ones."""
