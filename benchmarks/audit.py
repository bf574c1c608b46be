"""Measure the audit: what it finds in real tables, which planted faults it finds, and its time.

python benchmarks/audit.py [FOLDER...]

The tables are the UCI cards that are at hand, and each FOLDER's *.csv.gz. A file's label is its
column `label`, or else its last. A fault is found if a note of its kind names the planted columns.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from measure import cpu_seconds

from clfbench.config.source import Source, card_names
from clfbench.data.audit import audit
from clfbench.data.dataset import Dataset
from clfbench.data.load import read_dataset
from clfbench.errors import InputError

Random = np.random.Generator


def tables(folders: list[Path]) -> Iterator[Dataset]:
    sources = [Source(name=name) for name in card_names() if name != "names"]
    for path in (path for folder in folders for path in sorted(folder.glob("*.csv.gz"))):
        columns = pd.read_csv(path, nrows=0).columns
        label = "label" if "label" in columns else columns[-1]
        sources.append(Source(path=path, label=label, drop=[*columns.intersection(["is_test"])]))
    for source in sources:
        try:
            yield replace(read_dataset(source), is_test=None, unused={})
        except InputError as error:
            print(f"skipped {source.title}: {str(error)[:80]}", file=sys.stderr)


def changed(dataset: Dataset, rows=slice(None), **columns) -> Dataset:
    X = pd.DataFrame({**dataset.features.iloc[rows].reset_index(drop=True), **columns})
    return replace(dataset, features=X, feature_names=tuple(X), labels=dataset.labels[rows])


def a_rarer_class(dataset: Dataset) -> np.ndarray:
    return dataset.labels == np.argsort(-np.bincount(dataset.labels))[1]


def renamed_label(dataset: Dataset, random: Random) -> Dataset:
    """The label in other words, with one row in 200 drawn anew."""
    labels = dataset.labels
    noisy = np.where(random.random(len(labels)) < 0.005, random.permutation(labels), labels)
    return changed(dataset, planted=pd.Categorical([f"s{code}" for code in noisy]))


def binned_score(dataset: Dataset, random: Random) -> Dataset:
    """The number that the label was cut from."""
    return changed(dataset, planted=dataset.labels + random.random(len(dataset.labels)))


def flags(dataset: Dataset, random: Random) -> Dataset:
    """A flag for each class; or, of two classes, for each of three causes of the rarer."""
    causes = dataset.labels
    if len(dataset.classes) == 2:
        causes = np.where(a_rarer_class(dataset), random.integers(3, size=len(causes)), -1)
    names = {f"planted{at}": (causes == at) * 1.0 for at in range(causes.max() + 1)}
    return changed(dataset, **names)


def telling_value(dataset: Dataset, random: Random) -> Dataset:
    """A grade from 0 to 4, whose 4 goes with one class, but for 2% of that class."""
    rows = len(dataset.labels)
    is_four = a_rarer_class(dataset) & (random.random(rows) > 0.02)
    return changed(dataset, planted=np.where(is_four, 4.0, random.integers(4, size=rows)))


def copies(dataset: Dataset, random: Random) -> Dataset:
    """A fifth of the rows once more."""
    rows = random.permutation(len(dataset.labels))
    return changed(dataset, np.concatenate([rows, rows[: len(rows) // 5]]))


def subjects(dataset: Dataset, random: Random) -> Dataset:
    """A third of the rows, each measured three times with noise, under ids such as 400_1."""
    rows = np.repeat(random.permutation(len(dataset.labels))[: len(dataset.labels) // 3], 3)
    noisy = {}
    for name, column in dataset.features.iloc[rows].reset_index(drop=True).items():
        if column.dtype.kind == "f":
            noisy[name] = column + random.normal(0, 0.1 * column.std(), len(rows))
        else:
            other = column.iloc[random.permutation(len(rows))].array
            noisy[name] = column.where(random.random(len(rows)) > 0.1, other)
    ids = pd.Categorical([f"{row}_{at % 3}" for at, row in enumerate(rows)])
    return changed(dataset, rows, **noisy, planted=ids)


FAULTS = {
    renamed_label: "leak",
    binned_score: "leak",
    flags: "leak",
    telling_value: "leak",
    copies: "duplicates",
    subjects: "subjects",
}


def is_found(dataset: Dataset, kind: str) -> bool:
    return any(
        note.kind == kind and (kind == "duplicates" or "planted" in note.sentence)
        for note in audit(dataset, ())
        if note.weight != "detail"
    )


def large_table(rows: int = 100_000) -> Dataset:
    """Numbers, categories, a date and an id such as 400_1: 52 columns in all."""
    random = np.random.default_rng(0)
    columns = {f"x{at}": random.normal(size=rows).round(2) for at in range(30)}
    columns |= {f"c{at}": pd.Categorical(random.choice([*"abcdef"], rows)) for at in range(20)}
    columns["day"] = np.datetime64("2020-01-01", "s") + random.integers(10**8, size=rows)
    columns["visit"] = pd.Categorical([f"{at // 4}_{at % 4}" for at in range(rows)])
    labels = (columns["x0"] + random.normal(size=rows) > 0).astype(np.int64)
    small = read_dataset(Source(name="iris"))
    X = pd.DataFrame(columns)
    return replace(small, features=X, feature_names=tuple(X), labels=labels, classes=("a", "b"))


def main() -> None:
    tried, missed = dict.fromkeys(FAULTS, 0), {fault: [] for fault in FAULTS}
    print("Voided, or given a notice by the forest, as they are:")
    for seed, dataset in enumerate(tables([Path(each) for each in sys.argv[1:]])):
        notes = audit(dataset, ())
        voiding = [note for note in notes if note.voids]
        for note in notes:
            if note.voids or note.kind in ("order", "near_leak", "one_column"):
                print(f"  {dataset.name}, {note.kind}: {note.finding}", flush=True)
        for fault, kind in FAULTS.items():
            if fault is copies and any(note.kind == kind for note in voiding):
                continue  # it would be found with nothing planted
            tried[fault] += 1
            if not is_found(fault(dataset, np.random.default_rng(seed)), kind):
                missed[fault].append(dataset.name)
    print("\n| fault | found | missed in |\n| :-- | --: | :-- |")
    for fault, count in tried.items():
        names = ", ".join(missed[fault])
        print(f"| {fault.__name__} | {count - len(missed[fault])} of {count} | {names} |")
    total = sum(tried.values())
    print(f"| all | {1 - sum(map(len, missed.values())) / total:.1%} of {total} | |")
    seconds, _ = cpu_seconds(audit, large_table(), (), repeats=3)
    print(f"\n100,000 rows of 52 columns: {seconds:.2f} s of processor time")


if __name__ == "__main__":
    main()
