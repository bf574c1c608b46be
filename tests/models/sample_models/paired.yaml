# A sample of auto with a pair of categories and a difference of columns. See make.py.
# It was fitted with few trees and equal weights, so that it is small and holds every family.
dataset: paired.csv
methods:
  paired: {classifier: auto}
