"""YAML in, a validated and frozen Experiment out. Nothing here imports numpy."""
