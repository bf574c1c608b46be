# The adaptive kernel against the tuned RBF SVM and the paper's kernel. The last five datasets
# played no part in designing it. uci/trees has the tree ensembles on the same splits.
dataset: [{suite: uci-small}, crx, pendigits, letter-recognition, adult, mushroom]
methods:
  rbf: {}
  adaptive: {classifier: adaptive_kernel}
  paper:
    preprocess: [normalize, subspace_weighting]
    kernel: {name: rbf, distance: reweighted_l1}
protocol: {trials: 10, max_rows: 900}
