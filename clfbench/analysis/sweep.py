"""The pairs of a sweep: each method against itself at the first point."""

import json
from statistics import fmean

from clfbench.analysis.across import Rows
from clfbench.analysis.contrast import Contrast, judge
from clfbench.analysis.pairs import OnOneDataset, Untested
from clfbench.analysis.runs.lineup import Lineup
from clfbench.analysis.runs.method_results import MethodResults
from clfbench.analysis.runs.metric import StoredMetric
from clfbench.config.verdict import TestName
from clfbench.store.results import Results


def judge_points(
    lineup: Lineup, metric: StoredMetric, margin: float | None, test: TestName
) -> dict[tuple[str, str], Contrast | Untested]:
    """Judge by row and method. A method is not tested at points that leave it as it was."""
    found: dict[tuple[str, str], Contrast | Untested] = {}
    for by_point in lineup.points.values():
        for method in lineup.methods:
            column = [
                (d, lineup.rows[d][method]) for d in by_point.values() if method in lineup.rows[d]
            ]
            pairs = {
                (label, method): OnOneDataset(metric, results, column[0][1], test)
                for label, results in column
                if _settings(results) != _settings(column[0][1])
            }
            found |= judge(pairs, margin)
    return found


def _settings(results: MethodResults) -> str:
    return json.dumps([results.settings, results.protocol, results.info.checksum])


def means_by_point(lineup: Lineup, rows: Rows) -> dict[Results, dict[str, float]]:
    """Average over the datasets at each point, for the methods that have all their scores there."""
    means = {}
    for point in lineup.runs:
        found = [rows.get(by_point.get(point, ""), {}) for by_point in lineup.points.values()]
        means[point] = {
            method: fmean(row[method].score.mean or 0.0 for row in found)
            for method in lineup.methods
            if all(method in row and row[method].comparable for row in found)
        }
    return means
