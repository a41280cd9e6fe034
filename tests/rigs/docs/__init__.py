"""The code blocks of the manual and of generated READMEs."""
