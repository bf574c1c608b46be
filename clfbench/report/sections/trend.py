"""What a sweep does to each method's score, for the conclusion."""

from collections.abc import Iterator

from clfbench.analysis.comparison import Comparison
from clfbench.analysis.contrast import Contrast
from clfbench.analysis.entry import Entry
from clfbench.config.point_names import point_label, short_keys, value_text
from clfbench.learn.parameters import is_number
from clfbench.phrases import counted, listing
from clfbench.report.wording import score_phrase
from clfbench.store.results import Results
from clfbench.store.sweep import values_of

_VERBS = {"better": "improves", "worse": "worsens", "equal": "stays level"}
_MOST_NAMED = 3  # more points than this are counted

Column = dict[Results, Entry]  # one method on one dataset, by point


def trend_sentences(comparison: Comparison) -> Iterator[str]:
    """Give the trend where one key runs through ordered numbers, or else the points that differ."""
    lineup = comparison.lineup
    columns = {
        method: [
            {
                p: comparison.rows[d][method]
                for p, d in by_point.items()
                if method in comparison.rows[d]
            }
            for by_point in lineup.points.values()
        ]
        for method in lineup.methods
    }
    tested = {m: own for m, own in columns.items() if any(map(_verdicts, own))}
    if not tested:
        return
    (key, name), *more = short_keys(values_of(lineup.runs[0])).items()
    values = [values_of(point)[key] for point in lineup.runs]
    if not more and all(map(is_number, values)) and sorted(values) in (values, values[::-1]):
        clauses = (f"{method} {_trend(own)}" for method, own in tested.items())
        ends = f"from {value_text(values[0])} to {value_text(values[-1])}"
        yield f"As {name} goes {ends}, {'; '.join(clauses)}."
    else:
        clauses = (f"{method} is {_at_points(own)}" for method, own in tested.items())
        yield f"Against its own score at the first point, {'; '.join(clauses)}."


def _verdicts(column: Column) -> dict[Results, str]:
    found = {point: entry.against_first_point for point, entry in column.items()}
    return {point: each.verdict for point, each in found.items() if isinstance(each, Contrast)}


def _trend(columns: list[Column]) -> str:
    """Say how the last point stands to the first, and where a point between goes another way."""
    ends = [_verdicts(column).get([*column][-1]) for column in columns if column]
    if len(columns) > 1:
        counts = {verb: ends.count(verdict) for verdict, verb in _VERBS.items()}
        parts = [f"{verb} on {count}" for verb, count in counts.items() if count]
        whole = counted(len(ends), "dataset")
        return f"{listing(parts)} of {whole}" if parts else "shows no clear trend on any dataset"
    first, *_, last = (score_phrase(e.score.mean, e.score.metric) for e in columns[0].values())
    trend = f"{_VERBS.get(ends[0] or '', 'shows no clear trend')} from {first} to {last}"
    between = [verdict for verdict in ("better", "worse") if verdict != ends[0]]
    turns = _at_points(columns, between, otherwise="")
    return f"{trend}, but is {turns}" if turns else trend


def _at_points(
    columns: list[Column],
    wanted: list[str] | None = None,
    otherwise: str = "not shown to differ at any point",
) -> str:
    found = [pair for column in columns for pair in _verdicts(column).items()]
    parts = []
    for verdict in wanted or _VERBS:
        labels = [point_label(values_of(point)) for point, each in found if each == verdict]
        if len(columns) == 1 and 0 < len(labels) <= _MOST_NAMED:
            parts.append(f"{verdict} at {listing(labels)}")
        elif labels:
            parts.append(f"{verdict} in {len(labels)} of {counted(len(found), 'case')}")
    return listing(parts) or otherwise
