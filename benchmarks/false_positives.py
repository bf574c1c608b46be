"""How often each test finds a difference between two methods that are equally good.

    python benchmarks/false_positives.py [DATASETS]

Each dataset is drawn afresh, with two blocks of features that have the same distribution. One
method sees the first block and the other the second, so by symmetry neither is better, and every
rejection is a false one.
"""

import sys
import warnings
from collections import Counter

import numpy as np
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from clfbench.analysis.significance import ALPHA, mcnemar, over_splits

ROWS, FEATURES, TEST_SIZE = 200, 5, 0.2
TRIALS = (5, 10, 30)


def nearest_mean(train, labels, test):
    means = [train[labels == label].mean(axis=0) for label in (0, 1)]
    return cdist(test, means).argmin(axis=1)


def nearest_neighbour(train, labels, test):
    return labels[cdist(test, train).argmin(axis=1)]


def svm(train, labels, test):
    return SVC().fit(train, labels).predict(test)


def rejection_rates(classify, datasets, trials=TRIALS, seed=0):
    """The share of datasets on which each (trials, test) rejects."""
    random = np.random.default_rng(seed)
    labels = np.arange(ROWS) % 2
    rejected = Counter()
    for _ in range(datasets):
        blocks = random.normal(size=(2, ROWS, FEATURES)) + 0.7 * labels[:, None]
        right = []
        for _ in range(max(trials)):
            by_class = random.permuted(np.arange(ROWS).reshape(-1, 2), axis=0).ravel()
            test, train = np.split(by_class, [round(TEST_SIZE * ROWS)])
            right.append(
                [classify(x[train], labels[train], x[test]) == labels[test] for x in blocks]
            )
        differences = np.array([a.mean() - b.mean() for a, b in right])
        rejected[1, "clfbench"] += mcnemar(*right[0]).p < ALPHA
        for n in trials:
            share = TEST_SIZE / (1 - TEST_SIZE)
            rejected[n, "clfbench"] += over_splits(differences[:n], share).p < ALPHA
            rejected[n, "uncorrected"] += stats.ttest_1samp(differences[:n], 0).pvalue < ALPHA
    return {key: count / datasets for key, count in rejected.items()}


def main():
    warnings.filterwarnings("ignore", "Precision loss")  # SciPy, on a constant difference
    datasets = int(sys.argv[1]) if sys.argv[1:] else 2000
    print("| classifier | trials | clfbench | uncorrected t-test |\n|---|--:|--:|--:|")
    for classify in (svm, nearest_mean, nearest_neighbour):
        rates = rejection_rates(classify, datasets)
        for n in (1, *TRIALS):
            plain = f"{rates[n, 'uncorrected']:.1%}" if n > 1 else ""
            name = classify.__name__.replace("_", " ")
            print(f"| {name} | {n} | {rates[n, 'clfbench']:.1%} | {plain} |")


if __name__ == "__main__":
    main()
