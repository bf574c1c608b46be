"""Peak memory and time of `clfbench predict` as the rows grow, beside scikit-learn's.

    python benchmarks/predicting.py

Both label the same CSV of 10 numbers and a text with an RBF SVM, in a process of their own. The
peer reads the whole file with pandas. Needs Linux or macOS.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CLFBENCH = [sys.executable, "-m", "clfbench"]
CONFIG = "dataset: train.csv\nkernel: {name: rbf, gamma: 1}\nclassifier: {name: svm, C: 1}\n"
# A child's peak counts what this process holds when it starts, so the data is made elsewhere.
MAKE = """
import numpy as np, pandas as pd
random = np.random.default_rng(0)
table = pd.DataFrame(random.normal(size=(10_000, 10)).round(4)).add_prefix("x")
table["region"] = random.choice(["north", "south", "east"], len(table))
table.to_csv("rows.csv", index=False)
table.assign(y=table.x0 + table.x1 > 0)[:300].to_csv("train.csv", index=False)
"""
PEER = """
import pandas as pd
from sklearn.svm import SVC
train = pd.read_csv("train.csv")
labels = train.pop("y")
svm = SVC(gamma=0.05).fit(pd.get_dummies(train), labels)
pd.Series(svm.predict(pd.get_dummies(pd.read_csv("new.csv")))).to_csv("peer.csv", index=False)
"""


def measure(command):
    start = time.perf_counter()
    child = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{megabytes:8.0f} MB{time.perf_counter() - start:6.1f} s"


def main():
    subprocess.run([sys.executable, "-c", MAKE], check=True)
    Path("config.yaml").write_text(CONFIG)
    measure([*CLFBENCH, "fit", "config.yaml", "--model", "model.skops"])
    header, body = Path("rows.csv").read_text().split("\n", 1)
    print(f"{'rows':>10}{'clfbench':>19}{'scikit-learn':>19}")
    for repeats in (1, 10, 100):
        with Path("new.csv").open("w") as new:
            new.writelines([f"{header}\n", *[body] * repeats])
        ours = measure([*CLFBENCH, "predict", "model.skops", "new.csv", "--out", "ours.csv"])
        print(f"{repeats * 10_000:10,}{ours}{measure([sys.executable, '-c', PEER])}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
