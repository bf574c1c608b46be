title: Chinese names and their gender
citation: HanLP, the cnname corpus.
licence: unknown
remark: >-
  The corpus is HanLP's cnname (https://github.com/hankcs/HanLP), with lines of name,gender. No
  licence is known for it, so bring your own copy.
files:
  - name: train.csv
    sha256: 532f36d00878de07c704c4993f894f643c8392ff45fa49334f68ab9d560aa2d2
  - name: test.csv
    sha256: 16da9539e384bf8d755b3ad1b0a1f0b299d797153b83ed18360381362d9b8a8a
    is_test: true
dialect: {format: delimited, encoding: utf-8, separator: comma, decimal: ".", header: false}
columns: [name, gender]
label: gender
categorical: [name]
classes: [女, 男]
positive: 男
rows: 220000
checksum: dba1577d791c535d4e5ccde84fa2f30a920c1ad0b5ffc925e2fa7dcb5244af1d
