"""Summaries, significance tests, expectations and kernel diagnostics."""
