title: Seeds
citation: >-
  M. Charytanowicz, J. Niewczas, P. Kulczycki, P. Kowalski and S. Lukasik. Seeds. UCI Machine
  Learning Repository.
licence: CC BY 4.0
uci_id: 236
doi: 10.24432/C5H30K
unconfirmed: [url]
files:
  - name: seeds_dataset.txt
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/00236/seeds_dataset.txt
    sha256: 1f3f83c0d8485ae9148061389d19628607e3f5660e3d6f40ec9102fb398bb12f
dialect: {format: delimited, encoding: utf-8, separator: space, decimal: ".", header: false}
columns: [
  area, perimeter, compactness, kernel_length, kernel_width, asymmetry, groove_length, variety
]
label: variety
classes: ["1", "2", "3"]
rows: 210
checksum: 56710e7742f893149cf96642d0eac06075adc87a93286ecbcfd117ea10aeebfe
