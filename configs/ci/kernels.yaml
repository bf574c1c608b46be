# For scripts/gate.sh: both kernels must stay well above the majority class, which scores under 0.63.
dataset: [iris, wine, breast-cancer]
classifier: {name: svm, C: 1}
methods:
  plain:
    kernel: {name: rbf, gamma: mean}
  optimised:
    preprocess: [normalize, subspace_weighting]
    kernel: {name: rbf, distance: reweighted_l1, gamma: mean}
metrics: [accuracy]
expect:
  - {method: plain, metric: accuracy, at_least: 0.9}
  - {method: optimised, metric: accuracy, at_least: 0.9}
