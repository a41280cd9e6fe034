"""The files through which the harness and a runner talk."""
