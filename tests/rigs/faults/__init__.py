"""Provokes and detects faults: kills, full disks, sanitizers and soaks."""
