title: Banknote Authentication
citation: V. Lohweg. Banknote Authentication. UCI Machine Learning Repository.
licence: CC BY 4.0
uci_id: 267
doi: 10.24432/C55P57
unconfirmed: [url]
files:
  - name: data_banknote_authentication.txt
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/00267/data_banknote_authentication.txt
    sha256: d0539aaed2139ba7a587b3e34fb345ce503ff7d5d33dbf9912d8e195ce425cb9
dialect: {format: delimited, encoding: utf-8, separator: comma, decimal: ".", header: false}
columns: [variance, skewness, kurtosis, entropy, class]
label: class
classes: ["0", "1"]
positive: "1"
rows: 1372
checksum: fa25cef0b97b242c83ef42b17da1ebb83c81e94ba6a1e8e88b2888df7094b119
