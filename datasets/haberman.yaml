title: Haberman's Survival
citation: S. Haberman. Haberman's Survival. UCI Machine Learning Repository.
licence: CC BY 4.0
uci_id: 43
doi: 10.24432/C5XK51
unconfirmed: [url]
files:
  - name: haberman.data
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/haberman/haberman.data
    sha256: b4b7a32586a5668f9f4d6dc8be9d1bc8cd4822523affb1f6b5bfc350681ef3e2
dialect: {format: delimited, encoding: utf-8, separator: comma, decimal: ".", header: false}
columns: [age, operation_year, positive_nodes, survival]
label: survival
classes: {"1": survived, "2": died}
positive: died
rows: 306
checksum: d7440b247d2e0d5ba8d33150a90d66d60cfd85dc62143195a8fd32e3952c7efd
