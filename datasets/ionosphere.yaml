title: Ionosphere
citation: >-
  V. Sigillito, S. Wing, L. Hutton and K. Baker. Ionosphere. UCI Machine Learning Repository.
licence: CC BY 4.0
uci_id: 52
doi: 10.24432/C5W01B
unconfirmed: [url]
files:
  - name: ionosphere.data
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/ionosphere/ionosphere.data
    sha256: 46d52186b84e20be52918adb93e8fb9926b34795ff7504c24350ae0616a04bbd
dialect: {format: delimited, encoding: utf-8, separator: comma, decimal: ".", header: false}
columns: [
  A1, A2, A3, A4, A5, A6, A7, A8, A9, A10, A11, A12, A13, A14, A15, A16, A17, A18, A19, A20, A21,
  A22, A23, A24, A25, A26, A27, A28, A29, A30, A31, A32, A33, A34, class
]
label: class
classes: {b: bad, g: good}
positive: bad
rows: 351
checksum: bb4c18eb6083542affa4313f274ffe072475a124fe1269e6254a4a26e7b2008e
