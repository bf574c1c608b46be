title: Dermatology
citation: N. Ilter and H. A. Guvenir. Dermatology. UCI Machine Learning Repository.
licence: CC BY 4.0
uci_id: 33
doi: 10.24432/C5FK5P
unconfirmed: [url]
files:
  - name: dermatology.data
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/dermatology/dermatology.data
    sha256: 455eba77f72cd087ce54a5a266c514c5f34e85000c8689ad09e796d68ad45742
dialect: {format: delimited, encoding: utf-8, separator: comma, decimal: ".", header: false}
columns: [
  erythema, scaling, definite_borders, itching, koebner_phenomenon, polygonal_papules,
  follicular_papules, oral_mucosal_involvement, knee_and_elbow_involvement, scalp_involvement,
  family_history, melanin_incontinence, eosinophils_in_infiltrate, pnl_infiltrate,
  papillary_dermis_fibrosis, exocytosis, acanthosis, hyperkeratosis, parakeratosis,
  rete_ridge_clubbing, rete_ridge_elongation, suprapapillary_thinning, spongiform_pustule,
  munro_microabscess, focal_hypergranulosis, granular_layer_disappearance, basal_layer_damage,
  spongiosis, saw_tooth_retes, follicular_horn_plug, perifollicular_parakeratosis,
  mononuclear_infiltrate, band_like_infiltrate, age, class
]
label: class
classes: ["1", "2", "3", "4", "5", "6"]
rows: 366
checksum: b80993424152630139d036ebc14d570cbd6a673efc18b15e0f00accf5033048a
