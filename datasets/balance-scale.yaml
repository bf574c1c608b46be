title: Balance Scale
citation: R. Siegler. Balance Scale. UCI Machine Learning Repository.
licence: CC BY 4.0
uci_id: 12
doi: 10.24432/C5488X
unconfirmed: [url]
files:
  - name: balance-scale.data
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/balance-scale/balance-scale.data
    sha256: 5611187ef7345d807aa8ae22615945ade52a190537c0b1434bd44c3e877c5bb4
dialect: {format: delimited, encoding: utf-8, separator: comma, decimal: ".", header: false}
columns: [class, left_weight, left_distance, right_weight, right_distance]
label: class
classes: {B: balanced, L: left, R: right}
rows: 625
checksum: d8385dee3833c8e43792529e717dbaa8a5c03340821f3dcc3631591ba96f94c1
