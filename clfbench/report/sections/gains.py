"""Where a method wins: its gain against the size and the shape of the datasets."""

from collections.abc import Iterator

from clfbench.report.document import Block
from clfbench.report.sections.contract import View, section

_FEWEST_DATASETS = 6


@section("Where each method wins", "detail", not_for=["verbose"])
def build(view: View) -> Iterator[Block]:
    from clfbench.report.figures.differences import gains_figure

    comparison = view.comparison
    most = max((len(found.differences) for found in comparison.across.values()), default=0)
    if most >= _FEWEST_DATASETS and comparison.lineup.runs:
        yield gains_figure(comparison)
