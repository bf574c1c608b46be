# The paper's Table 2 and an ablation, with C and gamma tuned on LIBSVM's grid inside each trial.
dataset: {suite: paper}
preprocess: [normalize]
classifier: svm
methods:
  plain:
    kernel: rbf
  mixed:
    kernel: {name: rbf, distance: mixed}
  l1:
    kernel: {name: rbf, distance: reweighted_l1}
  weighting:
    preprocess: [normalize, subspace_weighting]
    kernel: rbf
  both:
    preprocess: [normalize, subspace_weighting]
    kernel: {name: rbf, distance: reweighted_l1}
metrics: [accuracy]
