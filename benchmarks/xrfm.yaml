# xRFM on the same splits as configs/uci. Run it with PYTHONPATH=benchmarks.
dataset: [{suite: uci-small}, crx, pendigits, letter-recognition, adult, mushroom]
methods:
  xrfm:
    preprocess: [standardize]
    classifier:
      name: xrfm_peer.XRFM
      bandwidth: {tune: [3, 10, 30]}
      diag: {tune: [false, true]}
      reg: {tune: [0.001, 0.1]}
protocol: {trials: 10, max_rows: 900}
