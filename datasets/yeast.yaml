title: Yeast
citation: K. Nakai. Yeast. UCI Machine Learning Repository.
licence: CC BY 4.0
uci_id: 110
doi: 10.24432/C5KG68
unconfirmed: [url]
files:
  - name: yeast.data
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/yeast/yeast.data
    sha256: 7cf61776fc04f527f93bf57a327b863893a1225d82df02d457e8950173218258
dialect: {format: delimited, encoding: utf-8, separator: space, decimal: ".", header: false}
columns: [sequence, mcg, gvh, alm, mit, erl, pox, vac, nuc, site]
label: site
drop: [sequence]
classes: [CYT, ERL, EXC, ME1, ME2, ME3, MIT, NUC, POX, VAC]
rows: 1484
checksum: 88a8ff7776ff3f4c26f67790f480cf6cfee195780464e18483faa57e51cb381b
