"""A fit of the adaptive kernel against GridSearchCV for the RBF SVM, over the suite uci-small.

python benchmarks/adaptive.py
"""

from measure import cpu_seconds, grid_search, our_fit, tasks_of
from threadpoolctl import threadpool_limits

if __name__ == "__main__":
    protocol = {"trials": 1, "max_rows": 900}
    tasks = tasks_of(
        dataset={"suite": "uci-small"}, classifier="adaptive_kernel", protocol=protocol
    )
    our_total = their_total = 0
    with threadpool_limits(1):
        our_fit(tasks[0])  # loads the compiled solver
        for task in tasks:
            ours, theirs = cpu_seconds(our_fit, task)[0], cpu_seconds(grid_search, task)[0]
            our_total, their_total = our_total + ours, their_total + theirs
            print(f"{task.dataset.name:24} {ours:6.2f} s {theirs:7.2f} s")
    print(f"{'total':24} {our_total:6.2f} s {their_total:7.2f} s: {our_total / their_total:.2f}")
