# Six points that a line separates, fitted and scored on all six.
# The plain form ends at w = (-7, 6), b = -1 after five updates.
dataset: {path: data/toy.csv, test_path: data/toy.csv, positive: "+1"}
preprocess: []
methods:
  plain: {classifier: {name: perceptron, shuffle: false}}
  averaged: {classifier: {name: averaged_perceptron, shuffle: false}}
  voted: {classifier: {name: voted_perceptron, shuffle: false}}
protocol: {trials: 1}
