title: Car Evaluation
citation: M. Bohanec. Car Evaluation. UCI Machine Learning Repository.
licence: CC BY 4.0
uci_id: 19
doi: 10.24432/C5JP48
unconfirmed: [url]
files:
  - name: car.data
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/car/car.data
    sha256: b703a9ac69f11e64ce8c223c0a40de4d2e9d769f7fb20be5f8f2e8a619893d83
dialect: {format: delimited, encoding: utf-8, separator: comma, decimal: ".", header: false}
columns: [buying, maint, doors, persons, lug_boot, safety, class]
label: class
categorical: [doors, persons]
classes: [acc, good, unacc, vgood]
rows: 1728
checksum: edd163dc296f9ebaaa3019bc6800bbd977ec6537d2266a92d3e260a4edb3c90e
