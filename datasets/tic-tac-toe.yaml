title: Tic-Tac-Toe Endgame
citation: D. Aha. Tic-Tac-Toe Endgame. UCI Machine Learning Repository.
licence: CC BY 4.0
uci_id: 101
doi: 10.24432/C5688J
unconfirmed: [url]
files:
  - name: tic-tac-toe.data
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/tic-tac-toe/tic-tac-toe.data
    sha256: a996a756484d0cf8cbad1680d823aadbfcff8ae2d78c450e6999362d580301c5
dialect: {format: delimited, encoding: utf-8, separator: comma, decimal: ".", header: false}
columns: [
  top_left, top_middle, top_right, middle_left, middle_middle, middle_right, bottom_left,
  bottom_middle, bottom_right, class
]
label: class
classes: [negative, positive]
positive: positive
rows: 958
checksum: d5cbf68a380e8601b9ab02da6bbee2383936426056425049f36c11fb7d166af2
