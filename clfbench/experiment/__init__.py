"""Splits, trials, their scheduling and the result store."""
