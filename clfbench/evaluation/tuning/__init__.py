"""What is chosen on inner folds of the training rows: parameters, probabilities and thresholds."""
