# Tree ensembles with small grids, on the same splits as uci/kernels.
dataset: [{suite: uci-small}, crx, pendigits, letter-recognition, adult, mushroom]
methods:
  forest:
    classifier:
      name: sklearn.ensemble.RandomForestClassifier
      n_estimators: 200
      max_features: {tune: [sqrt, 0.5]}
  boosting:
    classifier:
      name: sklearn.ensemble.HistGradientBoostingClassifier
      learning_rate: {tune: [0.05, 0.2]}
      max_leaf_nodes: {tune: [6, 31]}
protocol: {trials: 10, max_rows: 900}
