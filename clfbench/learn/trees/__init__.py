"""Fitted trees as plain arrays, so that a saved model needs no library's private classes."""
