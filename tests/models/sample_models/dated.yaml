# A sample with free text and dates. See make.py.
dataset: {path: dated.csv, text: [name], dates: [day]}
methods:
  dated: {classifier: logistic}
