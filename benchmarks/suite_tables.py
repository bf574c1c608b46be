"""Write the UCI suite's tables and critical-difference diagram from its stored runs.

python benchmarks/suite_tables.py [FOLDER]
"""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from measure import CLFBENCH

from clfbench import load_results
from clfbench.config.suites import suites

PUBLISHED = Path(__file__).parents[1] / "results" / "published" / "uci-small"
SMALL = sorted(suites()["uci-small"])
GROUPS = {
    "All of uci-small": SMALL,
    "Development": SMALL[::2],
    "Held back": SMALL[1::2],
    "Unseen": ["crx", "pendigits", "letter-recognition", "adult", "mushroom"],
}


def clfbench(*arguments: object, datasets: Sequence[str]) -> str:
    only = [f"--dataset={name}" for name in datasets]
    command = [*CLFBENCH, *map(str, arguments), *only]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def overlap_table(folder: Path) -> str:
    details = [d for d in load_results(folder / "kernels").details if d.distance_overlap]
    trials = pd.DataFrame([d.distance_overlap for d in details], [d.dataset for d in details])
    means = trials.groupby(level=0).mean()
    lines = [
        "| datasets | plain | paper | learned | learned is below paper |",
        "| :-- | --: | --: | --: | --: |",
    ]
    for title, names in GROUPS.items():
        group = means.loc[names]
        cells = " | ".join(f"{group[kind].mean():.3f}" for kind in ("plain", "paper", "learned"))
        lower = (group["learned"] < group["paper"]).sum()
        lines.append(f"| {title} | {cells} | {lower} of {len(names)} |")
    return "\n".join(lines) + "\n"


def main(folder: Path) -> None:
    compare = ["compare", folder, "--baseline=adaptive", "--format=markdown"]
    sections = {title: clfbench(*compare, datasets=names) for title, names in GROUPS.items()}
    sections["Overlap of distances on test rows"] = overlap_table(folder)
    text = "\n".join(f"## {title}\n\n{body}" for title, body in sections.items())
    (folder / "tables.md").write_text(text, encoding="utf-8")
    clfbench("plot", "ranks", folder, "--out", folder / "ranks.png", datasets=SMALL)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else PUBLISHED)
