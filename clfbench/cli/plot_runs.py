"""The `clfbench plot` commands that draw stored runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clfbench.cli import console
from clfbench.cli.stored_runs import (
    DatasetOption,
    Folders,
    MethodOption,
    MetricOption,
    ScoresOption,
    chosen_comparisons,
)
from clfbench.errors import InputError
from clfbench.notes import Note

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from clfbench.analysis.comparison import Comparison
    from clfbench.report.document import Block

MOST_PANELS = 36

OutOption = Annotated[Path, typer.Option("--out", metavar="FILE", help="A .png, .svg or .pdf.")]


def ranks(
    folders: Folders = None,
    out: OutOption = Path("ranks.png"),
    metric: MetricOption = None,
    dataset: DatasetOption = None,
    method: MethodOption = None,
    scores: ScoresOption = None,
) -> None:
    """Draw the critical-difference diagram of stored runs.

    \b
    Example:
      clfbench plot ranks results/perceptron --out ranks.svg
    """
    from clfbench.report.figures.ranks import rank_diagram

    comparison = _one_comparison(folders, out, metric, dataset, method, scores)
    if not (comparison.ranking and comparison.across):
        raise InputError("ranks need two methods with scores on two datasets. Name a wider run.")
    _save_drawn([rank_diagram(comparison.ranking)], comparison, out)


def roc(
    folders: Folders = None,
    out: OutOption = Path("roc.png"),
    dataset: DatasetOption = None,
    method: MethodOption = None,
) -> None:
    """Draw the ROC curves of stored runs.

    \b
    Example:
      clfbench plot roc results/heart --out roc.pdf
    """
    _draw_stored("roc", folders, out, dataset, method)


def pr(
    folders: Folders = None,
    out: OutOption = Path("pr.png"),
    dataset: DatasetOption = None,
    method: MethodOption = None,
) -> None:
    """Draw the precision-recall curves of stored runs.

    \b
    Example:
      clfbench plot pr results/heart --method svm
    """
    _draw_stored("pr", folders, out, dataset, method)


def calibration(
    folders: Folders = None,
    out: OutOption = Path("calibration.png"),
    dataset: DatasetOption = None,
    method: MethodOption = None,
) -> None:
    """Draw how far the probabilities of stored runs can be trusted.

    \b
    Example:
      clfbench plot calibration results/heart
    """
    _draw_stored("calibration", folders, out, dataset, method)


def importance(
    folders: Folders = None,
    out: OutOption = Path("importance.png"),
    dataset: DatasetOption = None,
    method: MethodOption = None,
) -> None:
    """Draw the importance of each column, from runs with `importance: true`.

    \b
    Example:
      clfbench plot importance results/heart
    """
    _draw_stored("importance", folders, out, dataset, method)


def sweep(
    folders: Folders = None,
    out: OutOption = Path("sweep.png"),
    metric: MetricOption = None,
    dataset: DatasetOption = None,
    method: MethodOption = None,
) -> None:
    """Draw a stored sweep: curves for one key, and heat maps for more.

    \b
    Example:
      clfbench plot sweep results/curve --out curve.pdf
    """
    from clfbench.report.figures.sweep import sweep_figure

    comparison = _one_comparison(folders, out, metric, dataset, method)
    if not comparison.lineup.points:
        raise InputError("these runs hold no sweep. Name a sweep's folder.")
    _save_drawn([sweep_figure(comparison)], comparison, out)


def _draw_stored(
    kind: str,
    folders: list[Path] | None,
    out: Path,
    datasets: list[str] | None,
    methods: list[str] | None,
) -> None:
    from clfbench.report.figures.curves import CURVES

    comparison = _one_comparison(folders, out, None, datasets, methods)
    if len(comparison.rows) > MOST_PANELS:
        raise InputError(
            f"these runs have {len(comparison.rows)} rows, and a picture holds {MOST_PANELS}. "
            "Choose some with --dataset, or name one point of a sweep."
        )
    _save_drawn(CURVES[kind](comparison.lineup), comparison, out)


def _one_comparison(
    folders: list[Path] | None,
    out: Path,
    metrics: list[str] | None,
    datasets: list[str] | None,
    methods: list[str] | None,
    scores: Path | None = None,
) -> "Comparison":
    from clfbench.analysis.selection import Choices
    from clfbench.report.figures.style import image_format

    image_format(out)  # so that a wrong name is refused before any reading
    choices = Choices(metrics or (), datasets or (), methods or (), scores=scores)
    if len(found := chosen_comparisons(folders, choices)) > 1:
        names = "; ".join(f"{each.lineup.name}, {each.metric}" for each in found)
        raise InputError(
            f"these runs make {len(found)} tables ({names}). Name one's folders, and one metric."
        )
    return found[0]


def _save_drawn(blocks: "Sequence[Block]", comparison: "Comparison", out: Path) -> None:
    """Save the figure among the blocks, and print its caption and all that may void it."""
    from clfbench.report import document

    left_out = [str(block) for block in blocks if isinstance(block, Note)]
    if not (blocks and isinstance(figure := blocks[0], document.Figure)):
        raise InputError(". ".join(["there is nothing to draw", *left_out]) + ".")
    notes = [*comparison.lineup.notes, *(note for note in comparison.notes if note.voids)]
    for text in (*map(str, notes), *left_out, f"{figure.title}. {figure.caption}"):
        console.note(text)
    save(figure.drawing, out)


def save(figure: "Figure", path: Path) -> None:
    from clfbench.report.figures.style import save_figure

    save_figure(figure, path)
    console.say(f"wrote {path}")
