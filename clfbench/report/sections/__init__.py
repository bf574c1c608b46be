"""The sections of a comparison. A new one is a module here, and a line in assembly.py."""
