"""The recommended method's results as counts, for a reader who knows no metric."""

from collections.abc import Iterator

from clfbench.analysis.mistakes import confusion_matrix
from clfbench.report.document import Block, Paragraph
from clfbench.report.sections.contract import View, section


@section("In counts", "answer", not_for=["brief", "paper"])
def build(view: View) -> Iterator[Block]:
    if not (view.advice and view.advice.method):
        return
    results = view.fitted[view.advice.dataset][view.advice.method]
    if not results.predictions:
        return
    info, matrix = results.info, confusion_matrix(results)
    shares = 1000 * matrix / matrix.sum()
    opening = f"Of 1,000 rows like those tested, {view.advice.method}"
    if info.positive is None:
        right = round(shares.trace())
        yield Paragraph(f"{opening} gets {right:,} right and {1000 - right:,} wrong.")
        return
    at = info.classes.index(info.positive)
    flagged, found, actual = map(round, (shares[:, at].sum(), shares[at, at], shares[at].sum()))
    yield Paragraph(
        f"{opening} flags {flagged:,} as “{info.positive}”. It finds {found:,} of the {actual:,} "
        f"that really are, and raises {flagged - found:,} false alarms."
    )
