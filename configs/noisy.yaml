# One label in ten is wrong, so the perceptron never converges. The plain form ends wherever its
# last mistakes left it, while the averaged form settles. See it: clfbench plot boundary noisy
dataset: data/noisy.csv
preprocess: [standardize]
methods:
  plain-10-epochs: {classifier: {name: perceptron, epochs: 10}}
  plain-20-epochs: {classifier: {name: perceptron, epochs: 20}}
  plain-30-epochs: {classifier: {name: perceptron, epochs: 30}}
  averaged-10-epochs: {classifier: {name: averaged_perceptron, epochs: 10}}
  averaged-20-epochs: {classifier: {name: averaged_perceptron, epochs: 20}}
  averaged-30-epochs: {classifier: {name: averaged_perceptron, epochs: 30}}
