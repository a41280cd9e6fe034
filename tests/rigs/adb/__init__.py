"""A real adbd and adb server, in a network namespace of their own."""
