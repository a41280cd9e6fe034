"""The settings of a model's task, and what they mean for that model."""
