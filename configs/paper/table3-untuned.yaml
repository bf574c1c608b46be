# The paper's Table 3, with C = 1 and gamma = 1 / features.
# Adding L1 makes distances larger, which at a fixed gamma is a sharper kernel, so a gain
# here may be one of scale alone.
# rq is the rational quadratic kernel.
dataset: [breast-cancer, iris, wine, heart, ilpd, australian]
preprocess: [normalize]
classifier: {name: svm, C: 1}
methods:
  rbf-untuned:
    kernel: {name: rbf, gamma: auto}
  rbf-optimised-untuned:
    preprocess: [normalize, subspace_weighting]
    kernel: {name: rbf, distance: reweighted_l1, gamma: auto}
  rq-untuned:
    kernel: {name: rational_quadratic, gamma: auto}
  rq-optimised-untuned:
    preprocess: [normalize, subspace_weighting]
    kernel: {name: rational_quadratic, distance: reweighted_l1, gamma: auto}
metrics: [accuracy]
