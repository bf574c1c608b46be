# The paper's Table 3, with C and gamma tuned on LIBSVM's grid inside each trial.
# rq is the rational quadratic kernel.
dataset: [breast-cancer, iris, wine, heart, ilpd, australian]
preprocess: [normalize]
classifier: svm
methods:
  rbf:
    kernel: rbf
  rbf-optimised:
    preprocess: [normalize, subspace_weighting]
    kernel: {name: rbf, distance: reweighted_l1}
  rq:
    kernel: rational_quadratic
  rq-optimised:
    preprocess: [normalize, subspace_weighting]
    kernel: {name: rational_quadratic, distance: reweighted_l1}
metrics: [accuracy]
