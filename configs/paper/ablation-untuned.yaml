# The paper's Table 2 and an ablation, with C = 1 and gamma = 1 / features.
# Adding L1 makes distances larger, which at a fixed gamma is a sharper kernel, so a gain
# here may be one of scale alone.
dataset: {suite: paper}
preprocess: [normalize]
classifier: {name: svm, C: 1}
methods:
  plain-untuned:
    kernel: {name: rbf, gamma: auto}
  mixed-untuned:
    kernel: {name: rbf, distance: mixed, gamma: auto}
  l1-untuned:
    kernel: {name: rbf, distance: reweighted_l1, gamma: auto}
  weighting-untuned:
    preprocess: [normalize, subspace_weighting]
    kernel: {name: rbf, gamma: auto}
  both-untuned:
    preprocess: [normalize, subspace_weighting]
    kernel: {name: rbf, distance: reweighted_l1, gamma: auto}
metrics: [accuracy]
