# The paper's Table 2 and an ablation, with C = 1 and gamma = 1 / the mean training distance,
# so that no method gains from the scale of its distances.
dataset: {suite: paper}
preprocess: [normalize]
classifier: {name: svm, C: 1}
methods:
  plain-matched:
    kernel: {name: rbf, gamma: mean}
  mixed-matched:
    kernel: {name: rbf, distance: mixed, gamma: mean}
  l1-matched:
    kernel: {name: rbf, distance: reweighted_l1, gamma: mean}
  weighting-matched:
    preprocess: [normalize, subspace_weighting]
    kernel: {name: rbf, gamma: mean}
  both-matched:
    preprocess: [normalize, subspace_weighting]
    kernel: {name: rbf, distance: reweighted_l1, gamma: mean}
metrics: [accuracy]
