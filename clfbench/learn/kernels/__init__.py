"""Kernels, the distances under them, and Gram matrices."""
