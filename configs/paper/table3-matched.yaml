# The paper's Table 3, with C = 1 and gamma = 1 / the mean training distance,
# so that no method gains from the scale of its distances.
# rq is the rational quadratic kernel.
dataset: [breast-cancer, iris, wine, heart, ilpd, australian]
preprocess: [normalize]
classifier: {name: svm, C: 1}
methods:
  rbf-matched:
    kernel: {name: rbf, gamma: mean}
  rbf-optimised-matched:
    preprocess: [normalize, subspace_weighting]
    kernel: {name: rbf, distance: reweighted_l1, gamma: mean}
  rq-matched:
    kernel: {name: rational_quadratic, gamma: mean}
  rq-optimised-matched:
    preprocess: [normalize, subspace_weighting]
    kernel: {name: rational_quadratic, distance: reweighted_l1, gamma: mean}
metrics: [accuracy]
