"""The critical-difference diagram (Demšar, 2006)."""

from matplotlib.figure import Figure

from clfbench.analysis.ranks import Ranking
from clfbench.report.figures import COLOURS, styled
from clfbench.report.table import p_clause
from clfbench.user_text import printable

_BAR_STEP = 0.45  # in lines of text


def level_groups(ranking: Ranking) -> list[list[str]]:
    """The longest stretches of methods, in rank order, in which no two differ significantly."""
    order = sorted(ranking.mean_ranks, key=ranking.mean_ranks.__getitem__)
    groups: list[list[str]] = []
    for i, first in enumerate(order):
        group = [m for m in order[i:] if not {(first, m), (m, first)} & set(ranking.ahead)]
        if len(group) > 1 and not (groups and group[-1] == groups[-1][-1]):
            groups.append(group)
    return groups


@styled()
def rank_diagram(ranking: Ranking, metric: str) -> Figure:
    ranks = ranking.mean_ranks
    order, k = sorted(ranks, key=ranks.__getitem__), len(ranks)
    groups, half = level_groups(ranking), (k + 1) // 2
    top = _BAR_STEP * len(groups) + 0.9
    bottom = top + half
    figure = Figure(figsize=(max(3.6, 0.3 * k), 0.22 * (bottom + 3.4)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(1, k), ylim=(bottom + 0.6, -2.8))
    axes.set_axis_off()

    def line(x: list[float], y: list[float], width: float = 0.8, colour: str = "black") -> None:
        axes.plot(x, y, color=colour, linewidth=width, clip_on=False, solid_capstyle="round")

    line([1, k], [0, 0])
    for rank in range(1, k + 1):
        line([rank, rank], [0, -0.25])
        axes.text(rank, -0.4, str(rank), ha="center", va="bottom")
    margin = 0.04 * (k - 1)
    for i, method in enumerate(order):
        left = i < half
        depth, end = (top + i, 1 - margin) if left else (top + k - 1 - i, k + margin)
        line([ranks[method], ranks[method], end], [0, depth, depth], colour="#555555")
        label = f" {printable(method)} ({ranks[method]:.2f}) "
        axes.text(end, depth, label, ha="right" if left else "left", va="center")
    for i, group in enumerate(groups):
        ends = [ranks[group[0]] - margin / 3, ranks[group[-1]] + margin / 3]
        line(ends, [_BAR_STEP * (i + 1)] * 2, 3, COLOURS[0])
    if gap := ranking.critical_difference:
        line([1, min(k, 1 + gap)], [-1.6, -1.6], 1.5)
        past = ", wider than the axis" if 1 + gap > k else ""
        axes.text(1, -1.85, f"critical difference {gap:.2f}{past}", va="bottom")
    caption = (
        f"Mean rank in {metric} over {ranking.n_datasets} datasets; 1 is best. "
        f"{ranking.test}: {p_clause(ranking.p)}."
    )
    if groups:
        caption += "\nA bar joins methods that cannot be told apart."
    axes.text((1 + k) / 2, bottom, caption, ha="center", va="top", size=8, color="#444444")
    return figure
