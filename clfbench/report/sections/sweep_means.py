"""A sweep's means over its datasets."""

from collections.abc import Iterator

from clfbench.analysis.sweep import means_by_point
from clfbench.config.point_names import short_keys, value_text
from clfbench.phrases import counted
from clfbench.report.document import Block, Table, cells
from clfbench.report.sections.contract import View, section
from clfbench.report.sections.score_records import with_point
from clfbench.report.wording import metric_text, score_text
from clfbench.store.sweep import values_of


@section("Means", "main")
def build(view: View) -> Iterator[Block]:
    lineup, metric = view.comparison.lineup, view.comparison.metric
    if len(lineup.points) < 2:
        return
    means = means_by_point(lineup, view.comparison.rows)
    names = list(short_keys(values_of(lineup.runs[0])).values())
    rows = [
        cells(
            *map(value_text, values_of(point).values()),
            *(score_text(found.get(method), metric) or "incomplete" for method in lineup.methods),
        )
        for point, found in means.items()
    ]
    yield Table(
        "sweep_means",
        f"{metric_text(metric)}, mean over {counted(len(lineup.points), 'dataset')}",
        [*names, *lineup.methods],
        rows,
        text_columns=range(len(names)),
        shows="the means over the datasets, which are not tested",
        label=f"{metric} means",
        records=[
            with_point({"method": method, "metric": metric.name, "mean": found.get(method)}, point)
            for point, found in means.items()
            for method in lineup.methods
        ],
    )
