"""What the pictures of several methods share: each method's look, and the legend."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from clfbench.analysis.runs.lineup import Lineup
from clfbench.report.figures.style import DASHES, MARKERS, palette, panels
from clfbench.user_text import printable

_WIDTH, _HEIGHT, _LEGEND_LINE = 3.7, 2.9, 0.18  # inches

Style = dict[str, Any]
GUIDE: Style = {"color": "#999999", "linewidth": 0.7, "zorder": 0}


def bars(axes: Axes, xs: np.ndarray, ys: np.ndarray, style: Style) -> None:
    """Draw a stroke for each row of `xs` and `ys`, all in one line with gaps."""
    gaps = np.full(len(xs), np.nan)
    axes.plot(np.c_[xs, gaps].ravel(), np.c_[ys, gaps].ravel(), c=style["color"], linewidth=0.8)


def method_styles(lineup: Lineup) -> dict[str, Style]:
    """Give each method a look, which is the same in every picture."""
    colours = palette(len(lineup.methods))
    return {
        method: {
            "color": tuple(colours[i]),
            "linestyle": DASHES[i % len(DASHES)],
            "marker": MARKERS[i % len(MARKERS)],
        }
        for i, method in enumerate(lineup.methods)
    }


def _legend_columns(figure_width: float, labels: Sequence[str]) -> int:
    widest = 0.5 + 0.068 * max(len(shortened(label, 44)) for label in labels)
    return max(1, min(len(labels), int(figure_width / widest)))


def panels_with_legend(count: int, labels: Sequence[str]) -> tuple[Figure, list[Axes]]:
    """Make panels with room below them for a legend of these labels."""
    figure, every = panels(count, _WIDTH, _HEIGHT)
    lines = -(-len(labels) // _legend_columns(figure.get_figwidth(), labels))
    figure.set_figheight(figure.get_figheight() + _LEGEND_LINE * lines)
    return figure, every


def add_legend(figure: Figure, styles: Mapping[str, Style]) -> None:
    figure.legend(
        [Line2D([], [], **style, markersize=4, linewidth=1.2) for style in styles.values()],
        [shortened(label, 44) for label in styles],
        loc="outside lower center",
        ncols=_legend_columns(figure.get_figwidth(), list(styles)),
        columnspacing=1,
        handletextpad=0.5,
    )


def shortened(name: str, width: int) -> str:
    """Cut in the middle, as long names mostly differ at their ends."""
    text, half = printable(name), width // 2
    return text if len(text) <= width else f"{text[: half - 1]}…{text[-half:]}"
