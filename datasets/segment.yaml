title: Statlog (Image Segmentation)
citation: >-
  Vision Group, University of Massachusetts. Statlog (Image Segmentation). UCI Machine Learning
  Repository.
licence: CC BY 4.0
uci_id: 147
doi: 10.24432/C5P01G
unconfirmed: [url]
files:
  - name: segment.dat
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/segment/segment.dat
    sha256: d8985260e6e47056da89a4e4124c82ee88fd6072e0db139484c50ff4b390cd82
dialect: {format: delimited, encoding: utf-8, separator: space, decimal: ".", header: false}
columns: [
  centroid_column, centroid_row, pixel_count, short_line_density_5, short_line_density_2,
  vedge_mean, vedge_sd, hedge_mean, hedge_sd, intensity_mean, raw_red_mean, raw_blue_mean,
  raw_green_mean, excess_red_mean, excess_blue_mean, excess_green_mean, value_mean, saturation_mean,
  hue_mean, class
]
label: class
classes: ["1", "2", "3", "4", "5", "6", "7"]
rows: 2310
checksum: dea2dcb5c6e8921219b2499eabe7eb6ef59b45e7c6222b7ad1ef91f8f3775593
