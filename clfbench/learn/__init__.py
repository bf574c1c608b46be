"""The scikit-learn estimators and their tuning. Imports nothing else of clfbench."""
