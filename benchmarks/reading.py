"""Time load_dataset beside pandas.read_csv on clean files of 100 MB.

    python benchmarks/reading.py [MEGABYTES]

load_dataset also finds the encoding and layout, counts each row's cells, types the columns, looks
for ids and leaks, and takes the table's checksum.
"""

import csv
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from clfbench.config.source import Source
from clfbench.data.load import load_dataset

ROWS = 20_000
REPEATS = 5


def tables():
    random = np.random.default_rng(0)
    label = random.choice(["yes", "no"], ROWS)
    decimals = pd.DataFrame(random.normal(size=(ROWS, 30)).round(6)).add_prefix("x")
    counts = pd.DataFrame(random.integers(0, 256, (ROWS, 200))).add_prefix("pixel")
    words = pd.DataFrame(random.choice(["north", "south", "east", "far west"], (ROWS, 5)))
    mixed = decimals.iloc[:, :10].mask(random.random((ROWS, 10)) < 0.02).join(words.add_prefix("t"))
    yield "30 decimals", decimals.assign(label=label), csv.QUOTE_MINIMAL
    yield "200 integers", counts.assign(label=label), csv.QUOTE_MINIMAL
    yield "10 decimals with gaps, 5 texts", mixed.assign(label=label), csv.QUOTE_MINIMAL
    yield "the same, texts in quotes", mixed.assign(label=label), csv.QUOTE_NONNUMERIC


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def read_in_one_thread(path):
    """pandas 3.1 reads a path in parallel, but not an open file."""
    with path.open("rb") as file:
        return pd.read_csv(file)


def main(megabytes=100):
    print(f"{'columns':32}{'MB':>5}{'pandas':>9}{'clfbench':>10}{'ratio':>7}  to one thread")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, table, quoting in tables():
            header, body = table.to_csv(index=False, quoting=quoting).split("\n", 1)
            path.write_text(f"{header}\n{body * max(1, round(megabytes * 1e6 / len(body)))}")
            calls = pd.read_csv, read_in_one_thread, lambda file: load_dataset(Source(path=file))
            times = [[seconds(partial(call, path)) for call in calls] for _ in range(REPEATS)]
            peer, serial, ours = np.min(times, axis=0)
            size = path.stat().st_size / 1e6
            ratios = f"{ours / peer:7.2f}{ours / serial:15.2f}"
            print(f"{name:32}{size:5.0f}{peer:8.2f}s{ours:9.2f}s{ratios}", flush=True)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
