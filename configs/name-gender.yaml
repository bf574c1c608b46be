# Gender from a Chinese name. The corpus is not shipped: set CLFBENCH_DATA to the folder that
# holds your copy. Its test file fixes the split, so the trials differ only in their shuffles.
dataset: names
preprocess:
  - {name: characters, column: name, skip: 1, last: 2}  # no surname; the last two characters
methods:
  plain: {classifier: {name: perceptron, epochs: 10}}
  averaged: {classifier: {name: averaged_perceptron, epochs: 10}}
  voted: {classifier: {name: voted_perceptron, epochs: 10}}
metrics: [f1, precision, recall]
training_scores: true
