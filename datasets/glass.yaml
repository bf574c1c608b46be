title: Glass Identification
citation: B. German. Glass Identification. UCI Machine Learning Repository.
licence: CC BY 4.0
uci_id: 42
doi: 10.24432/C5WW2P
unconfirmed: [url]
files:
  - name: glass.data
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/glass/glass.data
    sha256: dd67373f4baf2807345df02cbfef2093d342e61ad0d82a4fb79af43ef8ce449d
dialect: {format: delimited, encoding: utf-8, separator: comma, decimal: ".", header: false}
columns: [id, RI, Na, Mg, Al, Si, K, Ca, Ba, Fe, type]
label: type
drop: [id]
classes: ["1", "2", "3", "5", "6", "7"]
rows: 214
checksum: f9df50a25e9ab354311858ea720fbe7526358bb16ba92957d385a5629dfb08dc
