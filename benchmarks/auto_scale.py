"""`auto` on a generated table of up to 500,000 rows: its scores, processor time and peak memory.

python benchmarks/auto_scale.py 125000

The peak is the whole process's.
"""

import resource
import sys

from measure import cpu_seconds
from sklearn.datasets import make_classification
from sklearn.metrics import accuracy_score, log_loss
from threadpoolctl import threadpool_limits

from clfbench import AutoClassifier

TEST_ROWS, MOST_ROWS = 50_000, 500_000

if __name__ == "__main__":
    X, y = make_classification(
        TEST_ROWS + MOST_ROWS, 20, n_informative=12, n_clusters_per_class=8, random_state=0
    )
    test, train = slice(TEST_ROWS), slice(TEST_ROWS, TEST_ROWS + int(sys.argv[1]))
    with threadpool_limits(1):
        AutoClassifier().fit(X[:40], y[:40])  # so that compiling is not timed
        seconds, model = cpu_seconds(AutoClassifier().fit, X[train], y[train])
        shares = model.predict_proba(X[test])
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024  # in KiB on Linux
    print(
        f"accuracy {accuracy_score(y[test], shares.argmax(axis=1)):.2%}, "
        f"log loss {log_loss(y[test], shares):.3f}, {seconds:.0f} s, {megabytes} MB"
    )
