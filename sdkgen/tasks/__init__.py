"""What turns a picture or a sentence into a model's inputs, and its outputs into an answer."""
