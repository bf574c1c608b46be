# The built-in baselines, each with a full grid search, on the first few of uci/kernels' splits.
dataset: [{suite: uci-small}, crx, pendigits, letter-recognition, adult, mushroom]
methods:
  logistic: {classifier: logistic}
  knn: {classifier: knn}
  random_forest: {classifier: {name: random_forest, n_estimators: {tune: [300, 100]}}}
  extra_trees: {classifier: extra_trees}
  boosting: {classifier: boosting}
protocol: {trials: 4, max_rows: 900, search: grid}
