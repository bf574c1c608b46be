# Does the paper's kernel beat the plain one on ilpd?
dataset: ilpd
classifier: svm  # C and gamma are tuned inside each trial's training rows

methods:
  # Plain: features scaled to [0, 1], and the squared Euclidean distance.
  rbf:
    preprocess: [normalize]
    kernel: rbf
  # Optimised: each feature weighted by how well it separates the classes,
  # and a reweighted L1 term added to the distance.
  rbf-optimised:
    preprocess: [normalize, subspace_weighting]
    kernel: {name: rbf, distance: reweighted_l1}
  # The same pair with the rational quadratic kernel.
  rq:
    preprocess: [normalize]
    kernel: rational_quadratic
  rq-optimised:
    preprocess: [normalize, subspace_weighting]
    kernel: {name: rational_quadratic, distance: reweighted_l1}

protocol: {test_size: 0.2, trials: 5, seed: 0}  # every method gets the same splits
metrics: [accuracy, f1_macro]  # the first is tuned for and ranked by
