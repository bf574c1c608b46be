# One label in ten is wrong, so the perceptron never converges. The plain form ends wherever its
# last mistakes left it, while the averaged form settles. See it: clfbench plot boundary noisy
dataset: data/noisy.csv
preprocess: [standardize]
methods:
  plain_10_epochs: {classifier: {name: perceptron, epochs: 10}}
  plain_20_epochs: {classifier: {name: perceptron, epochs: 20}}
  plain_30_epochs: {classifier: {name: perceptron, epochs: 30}}
  averaged_10_epochs: {classifier: {name: averaged_perceptron, epochs: 10}}
  averaged_20_epochs: {classifier: {name: averaged_perceptron, epochs: 20}}
  averaged_30_epochs: {classifier: {name: averaged_perceptron, epochs: 30}}
