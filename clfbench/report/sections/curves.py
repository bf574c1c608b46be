"""Each dataset's pictures: its splits' scores, ROC and other curves, and importances."""

from collections.abc import Iterator
from dataclasses import replace

from clfbench.report.document import Block, Paragraph
from clfbench.report.sections.contract import View, section

_MOST_DATASETS = {"page": 4, "paper": 1}  # more pictures are slow to draw, and nobody reads them


@section("Curves", "detail", not_for=["verbose"])
def build(view: View) -> Iterator[Block]:
    from clfbench.report.figures.curves import CURVES
    from clfbench.report.figures.scores import splits_figure

    if len(view.fitted) > _MOST_DATASETS[view.audience]:
        if view.audience == "page":
            yield Paragraph("For a dataset's curves, make the report with --dataset NAME.")
        return
    for label, row in view.fitted.items():
        if view.audience == "page":
            yield from splits_figure(view.comparison, label)
        has_importances = any(d.importance for r in row.values() for d in r.details.values())
        for kind, draw in CURVES.items():
            if kind != "importance" or has_importances:
                yield from draw(replace(view.comparison.lineup, rows={label: row}))
