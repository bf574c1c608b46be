title: Congressional Voting Records
citation: J. Schlimmer. Congressional Voting Records. UCI Machine Learning Repository.
licence: CC BY 4.0
uci_id: 105
doi: 10.24432/C5C01P
unconfirmed: [url]
files:
  - name: house-votes-84.data
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/voting-records/house-votes-84.data
    sha256: c87c14110a5ba91d4a1e313ec7392824458152bf071fa5f5452340488337936e
dialect: {format: delimited, encoding: utf-8, separator: comma, decimal: ".", header: false}
columns: [
  party, handicapped_infants, water_project, budget_resolution, physician_fee_freeze,
  el_salvador_aid, religious_groups_in_schools, anti_satellite_test_ban, nicaraguan_contras_aid,
  mx_missile, immigration, synfuels_cutback, education_spending, superfund_right_to_sue, crime,
  duty_free_exports, south_africa_export_act
]
label: party
classes: [democrat, republican]
positive: republican
rows: 435
checksum: 2f80c8173af845997771b694f63a39119048f7d1d84ba7cde1d0e6a6e3901f01
