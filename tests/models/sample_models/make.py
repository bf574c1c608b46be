"""Save a model, and its predictions, for each method that has none in the current format.

    python tests/models/sample_models/make.py [METHOD...]

A sample that has been released is never made again: it stands for the files that users hold.
"""

import subprocess
import sys
from pathlib import Path

import yaml

from clfbench.models.info import FORMAT_VERSION

HERE = Path(__file__).parent
TWO_CLASSES = ["--set", "dataset={path: rows.csv, classes: {middle: high}}"]


def clfbench(*arguments):
    subprocess.run([sys.executable, "-m", "clfbench", *arguments], cwd=HERE, check=True)


if __name__ == "__main__":
    for method in sys.argv[1:] or yaml.safe_load((HERE / "methods.yaml").read_text())["methods"]:
        stem = f"format-{FORMAT_VERSION}/{method}"
        if not (HERE / f"{stem}.skops").exists():
            merged = TWO_CLASSES if method == "threshold" else []
            clfbench("fit", "methods.yaml", "--method", method, "--model", f"{stem}.skops", *merged)
            clfbench("predict", f"{stem}.skops", "rows.csv", "--scores", "--out", f"{stem}.csv")
