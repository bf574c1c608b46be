"""Distances within and between classes, as histograms."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clfbench.evaluation.inspection.separation import Separation
from clfbench.report.figures.style import COLOURS, DASHES, panels, styled
from clfbench.user_text import printable

_TITLES = {
    "sqeuclidean": "without L1",
    "reweighted_l1": "with L1",
    "paper": "weighting and L1",
    "learned": "learned",
}


@styled()
def separation_figure(datasets: Mapping[str, Mapping[str, Separation]]) -> Figure:
    """Draw a row of panels for each dataset, and a column for each distance."""
    titles = {d: title for d, title in _TITLES.items() if all(d in s for s in datasets.values())}
    shown = [
        (name, title, found[d]) for name, found in datasets.items() for d, title in titles.items()
    ]
    across = len(titles)
    figure, every = panels(len(shown), 2.3, 1.25 if len(datasets) > 1 else 1.9, across)
    for i, (axes, (dataset, title, separation)) in enumerate(zip(every, shown, strict=True)):
        _histograms(axes, separation)
        axes.set_title(f"{title}: overlap {separation.overlap:.2f}")
        if i % across == 0:
            axes.set_ylabel(printable(dataset))
        if i >= len(shown) - across:
            axes.set_xlabel("distance")
    figure.legend(*every[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


def _histograms(axes: Axes, separation: Separation) -> None:
    # The longest 0.5% would squeeze all the rest into a corner.
    edges = np.linspace(0, np.quantile(separation.pairs, 0.995) or 1, 41)
    kinds = {"within classes": separation.within, "between classes": separation.between}
    for (label, values), colour, dashes in zip(kinds.items(), COLOURS, DASHES, strict=False):
        shares = np.histogram(values, edges)[0] / len(values)
        axes.stairs(shares, edges, fill=True, color=colour, alpha=0.25)
        axes.stairs(shares, edges, color=colour, linestyle=dashes, label=f"share of pairs {label}")
    axes.set_xlim(0, edges[-1])
    axes.tick_params(labelsize=7)
