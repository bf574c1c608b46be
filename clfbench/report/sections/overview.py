"""The one picture of a comparison: the differences from the baseline, or a sweep's curves."""

from collections.abc import Iterator

from clfbench.report.document import Block
from clfbench.report.sections.contract import View, section


@section("Overview", "main", not_for=["brief", "verbose"])
def build(view: View) -> Iterator[Block]:
    from clfbench.report.figures.differences import differences_figure
    from clfbench.report.figures.sweep import sweep_figure

    draw = sweep_figure if view.comparison.lineup.points else differences_figure
    if figure := draw(view.comparison):
        yield figure
