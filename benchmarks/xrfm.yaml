# xRFM on the same splits as configs/uci. Run it with PYTHONPATH=benchmarks.
dataset: [{suite: uci-small}, crx, pendigits, letter-recognition, adult, mushroom]
methods:
  xrfm: {preprocess: [standardize], classifier: xrfm_peer.XRFM}
protocol: {trials: 10, max_rows: 900}
