# Every form of the perceptron beside the tuned SVM, on the paper's seven UCI datasets.
dataset: {suite: paper}
methods:
  svm: {classifier: svm}
  plain: {classifier: perceptron}
  averaged: {classifier: averaged_perceptron}
  voted: {classifier: voted_perceptron}
  # A kernel beside a perceptron gives its dual form.
  kernel-plain: {classifier: perceptron, kernel: &rbf {name: rbf, gamma: mean}}
  kernel-averaged: {classifier: averaged_perceptron, kernel: *rbf}
  kernel-voted: {classifier: voted_perceptron, kernel: *rbf}
