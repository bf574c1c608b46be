"""The one list of sections, and the document that they make."""

from collections.abc import Collection, Sequence
from importlib import import_module

from clfbench.analysis.comparison import Comparison
from clfbench.notes import Note
from clfbench.report.document import Document, Part, Section
from clfbench.report.sections.contract import Audience, SectionKind, View

# Modules of clfbench.report.sections. Among sections of one prominence, this is their order.
SECTIONS = [
    "cautions",
    "conclusion",
    "recommendation",
    "counts",
    "overview",
    "scores",
    "sweep_means",
    "training",
    "expectations",
    "segments",
    "differences",
    "ranks",
    "other_metrics",
    "gains",
    "curves",
    "classes",
    "mistakes",
    "weights",
    "tuning",
    "times",
    "notes",
    "setup",
    "configs",
]


def build_document(
    comparisons: Sequence[Comparison],
    audience: Audience,
    *,
    whole: bool = True,
    told: Collection[Note] = (),
) -> Document:
    """Make a part for each comparison. `View` explains `whole` and `told`."""
    kinds: list[SectionKind] = [
        import_module(f"clfbench.report.sections.{name}").build for name in SECTIONS
    ]
    parts = []
    for comparison in comparisons:
        lineup = comparison.lineup
        asked = [each.metric for each in comparisons if each.lineup.runs == lineup.runs]
        view = View(comparison, audience, asked, whole, told)
        sections = [
            Section(kind.title, kind.prominence(view), blocks)
            for kind in kinds
            if kind.applies(view) and (blocks := list(kind.blocks(view)))
        ]
        title = f"{lineup.name}: {comparison.metric}" if asked[1:] else lineup.name
        parts.append(Part(title, sections, lineup.name))
    return parts
