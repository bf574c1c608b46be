"""Writes the made-up data beside this file: python configs/data/generate.py"""

from pathlib import Path

import numpy as np


def write(name, points, is_second, classes):
    rows = [
        f"{x:.3f},{y:.3f},{classes[int(i)]}" for (x, y), i in zip(points, is_second, strict=True)
    ]
    Path(__file__).with_name(name).write_text("\n".join(["x,y,class", *rows, ""]))


random = np.random.default_rng(0)

# A cloud of points at each corner of the unit square.
corners = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (50, 1))
write("xor.csv", random.normal(corners, 0.13), corners.sum(axis=1) == 1, ["same", "different"])

# The line y = x parts the classes, but one label in ten is flipped.
points = random.uniform(-1, 1, (300, 2))
flipped = np.arange(300) % 10 == 0
write("noisy.csv", points, (points[:, 1] > points[:, 0]) ^ flipped, ["below", "above"])
