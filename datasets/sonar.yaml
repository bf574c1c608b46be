title: Connectionist Bench (Sonar, Mines vs. Rocks)
citation: >-
  T. Sejnowski and R. P. Gorman. Connectionist Bench (Sonar, Mines vs. Rocks). UCI Machine Learning
  Repository.
licence: CC BY 4.0
uci_id: 151
doi: 10.24432/C5T01Q
unconfirmed: [url]
files:
  - name: sonar.all-data
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/undocumented/connectionist-bench/sonar/sonar.all-data
    sha256: e90434cdbf00fcf93ffa911fe447ae25606979658e60f1d32e155c3b5240234d
dialect: {format: delimited, encoding: utf-8, separator: comma, decimal: ".", header: false}
columns: [
  band1, band2, band3, band4, band5, band6, band7, band8, band9, band10, band11, band12, band13,
  band14, band15, band16, band17, band18, band19, band20, band21, band22, band23, band24, band25,
  band26, band27, band28, band29, band30, band31, band32, band33, band34, band35, band36, band37,
  band38, band39, band40, band41, band42, band43, band44, band45, band46, band47, band48, band49,
  band50, band51, band52, band53, band54, band55, band56, band57, band58, band59, band60, class
]
label: class
classes: {M: mine, R: rock}
positive: mine
rows: 208
checksum: 12cfc37eaad3713bbafa40716ec20357cbc67a61327e74e81d4f995e97b55087
