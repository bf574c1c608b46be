"""Finding columns that give the label away.

A few columns are a leak if a short rule on them is all but never wrong. Unless the rule is exact,
the other columns must also do far worse: a class that is simply easy is not given away. A column
that is wrong more often gets a notice if it still carries nearly all of a high score.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import combinations, takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import entr

from clfbench.data.audit.forest import FEWEST_ROWS, MOST_ROWS, Sample, columns_at
from clfbench.data.dataset import Dataset
from clfbench.data.quoting import listed, quoted, yaml_list
from clfbench.notes import NEAR_LEAK, Note, Weight

_CELLS_SAMPLED, _FEWEST_SAMPLED, _MOST_SAMPLED = 400_000, 2000, 20_000
_FEWEST_OF_A_VALUE = 5  # rows; rarer values count as one value
_MOST_VALUES = 50
_MOST_CLASSES = 10  # among more, one class hardly moves a score
_MOST_PAIRED = 20  # columns, of which every pair is tried
# A rule may err in this share of all rows, and in this share of those outside the largest class.
_WRONG_OF_ALL, _WRONG_OF_RARER = 0.015, 0.15
_EXACT = 0.005  # of the rows outside the largest class
# A rule must save this many errors, and this share of the rows outside the largest class.
_FEWEST_SAVED, _LEAST_SAVED = 6, 0.02
_PLAIN_LEAF = 15  # rows; a copy of the label flatters a plain model, even if the best needs none
# These are on the scale of `Score.skill`. With two classes, 0.6 is a balanced accuracy of 80%.
_HIGH = 0.6
_NEARLY_ALL, _FAR_LESS = 0.9, 2 / 3  # of the skill that all columns have
_NEARLY_A_CLASS = 0.8  # of its rows
_MOST_SUSPECTS = 3  # an outcome may be recorded several times, as its date and its reason
_LEAF = 5  # rows; on one column, trees with smaller leaves would only copy the nearest row


class _Rule(NamedTuple):
    columns: tuple[str, ...]
    errors: int
    is_exact: bool = False  # and a matter of values, not of measurements


def leaks(dataset: Dataset, skip: Collection[str]) -> Iterator[Note]:
    rows = _separate_rows(dataset)
    columns, labels = columns_at(dataset, rows, skip), dataset.labels[rows]
    if _rarer(labels) < FEWEST_ROWS:
        return
    values = {name: codes for name in columns if (codes := _common_values(columns[name])).any()}
    rules = (_by_values((name,), codes, labels) for name, codes in values.items())
    alone = [*filter(None, rules), *_by_order(columns, labels)]
    others = {name: values[name] for name in values if all(name not in r.columns for r in alone)}
    if names := _standing_out(alone, columns, labels, _PLAIN_LEAF):
        yield _leak("a column gives the label away on its own", names)
    elif names := tuple(name for name in values if _is_own_rate(dataset, name)):
        yield _leak("a column is a class's rate in a few rows, the row itself among them", names)
    of_classes = _of_one_class(others, labels)
    several = _by_several_columns(others, labels) if len(columns) > 2 else None
    together = _standing_out([several], columns, labels, _PLAIN_LEAF) if several else ()
    if together:
        # The last of a set of flags adds nothing to the rule, but must go too.
        marks = (rule.columns[0] for rules in of_classes.values() for rule in rules)
        flags = [name for name in marks if others[name].max() == 1]
        together = tuple(name for name in columns if name in (*together, *flags))
        yield _leak("these columns together spell out the label", together)
    weight: Weight = "voids" if len(dataset.classes) <= _MOST_CLASSES else "notice"
    for at, found in of_classes.items():
        found = [rule for rule in found if rule.columns[0] not in together]
        # Among several classes, one that many columns mark is just unlike the others.
        is_distinct = len(found) > 2 and len(dataset.classes) > 2
        if not is_distinct and (names := _standing_out(found, columns, labels == at)):
            fact = f"a column gives the class {quoted(dataset.classes[at])} away"
            yield _leak(fact, names, weight)


def _separate_rows(dataset: Dataset) -> np.ndarray:
    """Draw the rows to look at. A group that has one label counts as one row."""
    most = np.clip(_CELLS_SAMPLED // len(dataset.feature_names), _FEWEST_SAMPLED, _MOST_SAMPLED)
    rows = np.random.default_rng(0).permutation(len(dataset.labels))[:most]
    if dataset.groups is not None:
        groups = dataset.groups[rows]
        firsts = np.unique(groups, return_index=True)[1]
        if len(np.unique(_joined(groups, dataset.labels[rows]))) < 1.5 * len(firsts):
            return rows[np.sort(firsts)]
    return rows


def _leak(fact: str, names: tuple[str, ...], weight: Weight = "voids") -> Note:
    finding = f"{fact}: {listed(names, 5)}"
    return Note("leak", "", finding, weight, columns=names, remedy=_remedy(names))


def _remedy(names: tuple[str, ...]) -> str:
    return (
        f"If that would not be known for a new row, set `drop: {yaml_list(names[:50])}`. "
        "If it would, list the same under `accept`."
    )


def _common_values(column: pd.Series) -> np.ndarray:
    """Number a column's common values from 0. A gap is a value, and all rare values are one."""
    codes = pd.factorize(column, use_na_sentinel=False)[0]
    counts = np.bincount(codes)
    common = np.flatnonzero(counts >= _FEWEST_OF_A_VALUE)
    common = common[np.argsort(-counts[common], kind="stable")[:_MOST_VALUES]]
    numbers = np.full(len(counts), len(common))
    numbers[common] = np.arange(len(common))
    return numbers[codes]


def _crossed(codes: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Count the rows of each class, in one line for each code that some row has."""
    width = target.max() + 1
    counts = np.bincount(codes * width + target, minlength=(codes.max() + 1) * width)
    counts = counts.reshape(-1, width)
    return counts[counts.any(axis=1)]


def _rarer(target: np.ndarray) -> int:
    return int(len(target) - np.bincount(target).max())


def _allowed(rows: int, rarer: int) -> float:
    return min(_WRONG_OF_ALL * rows, _WRONG_OF_RARER * rarer)


def _by_values(names: tuple[str, ...], codes: np.ndarray, labels: np.ndarray) -> _Rule | None:
    """Answer each code with its commonest class. The only row of a code counts as an error."""
    counts, rarer = _crossed(codes, labels), _rarer(labels)
    errors = int(len(labels) - counts.max(axis=1).sum() + (counts.sum(axis=1) == 1).sum())
    is_close = errors <= _allowed(len(labels), rarer)
    return _Rule(names, errors, errors <= _EXACT * rarer) if is_close else None


def _by_order(columns: dict[str, pd.Series], labels: np.ndarray) -> Iterator[_Rule]:
    """Find the numbers and dates along which, once sorted, the label hardly ever changes."""
    classes, rarer = len(np.unique(labels)), _rarer(labels)
    for name, column in columns.items():
        if column.dtype.kind not in "fM":
            continue
        ends = np.flatnonzero(np.diff(labels[np.argsort(column.to_numpy(), kind="stable")]))
        errors = (len(ends) + 2 - classes) // 2  # a stray row makes two changes
        if errors > _allowed(len(labels), rarer) or len(ends) >= rarer / 2:
            continue
        # An honest measurement errs too, but only where classes meet, so one long run is clean.
        longest = np.diff([-1, *ends, len(labels) - 1]).max()
        if errors <= _EXACT * rarer / 2 or longest < 0.8 * (len(labels) - rarer):
            yield _Rule((name,), errors)


def _is_own_rate(dataset: Dataset, name: str) -> bool:
    """Say whether each value, from 0 to 1, is exactly a class's share of the rows that have it."""
    column = dataset.features[name] if isinstance(dataset.features, pd.DataFrame) else None
    if column is None or column.dtype.kind != "f" or (column.min(), column.max()) != (0, 1):
        return False
    codes, rates = pd.factorize(column.dropna().round(2))
    if len(rates) <= 2:  # a flag
        return False
    counts = _crossed(codes, dataset.labels[column.notna()])
    is_equal = abs(counts / counts.sum(axis=1, keepdims=True) - rates.to_numpy()[:, None]) < 0.01
    return bool(is_equal.all(axis=0).any())


def _of_one_class(values: dict[str, np.ndarray], labels: np.ndarray) -> dict[int, list[_Rule]]:
    """Find the columns with one value that is all but the same as a class, or as all others."""
    sizes, found = np.bincount(labels), defaultdict(list)
    rarer = np.minimum(sizes, len(labels) - sizes)
    allowed = np.where(rarer >= FEWEST_ROWS, [_allowed(len(labels), each) for each in rarer], -1)
    for name, codes in values.items():
        counts = _crossed(codes, labels)
        differing = counts.sum(axis=1, keepdims=True) + sizes - 2 * counts
        errors = np.minimum(differing, len(labels) - differing).min(axis=0)
        for at in np.flatnonzero(errors <= allowed):
            found[int(at)].append(_Rule((name,), errors[at]))
    return found


def _by_several_columns(values: dict[str, np.ndarray], labels: np.ndarray) -> _Rule | None:
    """Add the column with the best gain ratio, while the rule has few cases for its classes."""
    most_cases = 2 * labels.max() + 10
    candidates = [name for name, codes in values.items() if codes.max() < most_cases / 2]
    chosen, cases = tuple[str, ...](), np.zeros_like(labels)
    while candidates:
        before, ratios = _entropies(_crossed(cases, labels)), {}
        for name in candidates:
            counts = _crossed(_joined(cases, values[name]), labels)
            of_cases, of_label = _entropies(counts) - before
            if len(counts) <= most_cases and -of_label * len(labels) >= _FEWEST_OF_A_VALUE:
                ratios[name] = -of_label / of_cases
        if candidates := sorted(ratios, key=ratios.__getitem__, reverse=True)[: 2 * most_cases]:
            chosen += (candidates.pop(0),)
            cases = pd.factorize(_joined(cases, values[chosen[-1]]))[0]
            if rule := _by_values(chosen, cases, labels):
                return rule
    # Neither of a pair need say anything alone, as when the label is whether two scores differ.
    fewest = sorted(values, key=lambda name: values[name].max())[:_MOST_PAIRED]
    for one, other in combinations(fewest, 2):
        rule = _by_values((one, other), _joined(values[one], values[other]), labels)
        if rule and rule.is_exact:
            return rule
    return None


def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first * (second.max() + 1) + second


def _entropies(counts: np.ndarray) -> np.ndarray:
    """Return the entropy of the cases, and that of the label once the case is known."""
    shares = counts / counts.sum()
    of_cases = entr(shares.sum(axis=1)).sum()
    return np.array([of_cases, entr(shares).sum() - of_cases])


def _standing_out(
    rules: list[_Rule], columns: dict[str, pd.Series], target: np.ndarray, leaf: int = 1
) -> tuple[str, ...]:
    """Name the columns of the rules that are exact, or that the other columns cannot approach."""
    if not all(rule.is_exact for rule in rules):
        named = {name for rule in rules for name in rule.columns}
        others = {name: columns[name].iloc[:MOST_ROWS] for name in columns if name not in named}
        sample = Sample.of(others, target[:MOST_ROWS])
        votes = sample.score(sample.shuffled_folds, leaf=leaf).votes * np.bincount(sample.labels)
        without = np.mean(votes.argmax(axis=1) != sample.labels) * len(target)
        slack = max(_FEWEST_SAVED, _LEAST_SAVED * _rarer(target))
        rules = [rule for rule in rules if rule.is_exact or without >= 2 * rule.errors + slack]
    return tuple(dict.fromkeys(name for rule in rules for name in rule.columns))


def carrying_columns(sample: Sample, folds: np.ndarray) -> Iterator[Note]:
    """Score the forest's most important columns alone, and the other columns without them."""
    whole = sample.shuffled_score if folds is sample.shuffled_folds else sample.score(folds)
    if whole.skill < _HIGH / 2:
        return
    names = list(sample.columns)
    ranked = [names[at] for at in np.argsort(-whole.importances)[:_MOST_SUSPECTS]]
    records = [name for name in ranked if _is_a_record(sample.columns[name], sample.labels)]
    suspects = records if ranked[0] in records else ranked[:1]
    scores = ((name, sample.score(folds, [name], _LEAF)) for name in suspects)
    luck = 1 / np.sqrt(len(folds))  # about a standard error of the skill
    least = max(_HIGH + luck, _NEARLY_ALL * whole.skill)
    alone = dict(takewhile(lambda pair: pair[1].skill >= least, scores))
    others = [name for name in names if name not in alone]
    if not alone or not others:
        return
    best = max(alone, key=lambda name: alone[name].skill)
    without = sample.score(folds, others)
    if without.skill <= _FAR_LESS * alone[best].skill and alone[best].clearly_beats(without, 0):
        each, them = ("each of ", "them") if len(alone) > 1 else ("", "it")
        finding = (
            f"{each}{listed([*alone])} carries nearly all of the score: a quick forest has a "
            f"balanced accuracy of {alone[best]} with it alone, and {without} without {them}"
        )
        kind, named = NEAR_LEAK if best in records else "one_column", tuple(alone)
        yield Note(kind, "", finding, "notice", columns=named, remedy=_remedy(named))


def _is_a_record(column: pd.Series, labels: np.ndarray) -> bool:
    """Say whether it looks like a record of the outcome, and not like a measurement.

    It does if it holds categories, or if nearly all of a class has one value, as with a refund.
    """
    shares = column.groupby(labels).value_counts(normalize=True, dropna=False)
    return column.dtype == "category" or bool(shares.max() >= _NEARLY_A_CLASS)
