"""The stored metrics that were not asked for, where the main table has no room for them."""

from collections.abc import Iterator
from dataclasses import replace

from clfbench.report.document import Block
from clfbench.report.sections.contract import View, section
from clfbench.report.sections.scores import caption, datasets_by_methods


@section("Other metrics", "detail")
def build(view: View) -> Iterator[Block]:
    for each in [] if view.comparison.lineup.only_dataset else view.other_metrics:
        table, shows = datasets_by_methods(each), f"the {each.metric}, which is not tested"
        yield replace(table, title=caption(each), shows=shows, records=())
