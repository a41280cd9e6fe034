"""Pictures for tests, and a program through which Python calls the core's picture code."""
