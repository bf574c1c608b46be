# No line parts these classes, and a kernel does. See it: clfbench plot boundary xor
dataset: data/xor.csv
preprocess: [standardize]
methods:
  perceptron: {classifier: perceptron}
  kernel-perceptron: {classifier: perceptron, kernel: {name: rbf, gamma: 1}}
  svm: {classifier: {name: svm, C: 1}, kernel: {name: rbf, gamma: 1}}
