# For scripts/gate.sh: a kernel must solve XOR, and a line must not.
dataset: ../data/xor.csv
preprocess: [standardize]
methods:
  linear: {classifier: averaged_perceptron}
  kernel: {classifier: averaged_perceptron, kernel: {name: rbf, gamma: 1}}
metrics: [accuracy]
expect:
  - {method: linear, metric: accuracy, at_most: 0.8}
  - {method: kernel, metric: accuracy, at_least: 0.95}
