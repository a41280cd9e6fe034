"""Decides whether a case passed: its outputs, its budgets and its baseline."""
