"""Write tables.md and a figure of accuracy against time beside the trials.csv that auto.py made.

python benchmarks/auto_summary.py results/published/auto/trials.csv

Not every method was run on every table, so each is set against `auto` on the tables that both have.
"""

import sys
from pathlib import Path

import pandas as pd
from auto_tables import HALF, ROWS, band
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator
from scipy import stats

BANDS = {
    "small": "Up to 2,000 rows",
    "middle": "2,001 to 2,999 rows",
    "large": "3,000 rows or more",
}
BOOSTERS = ["lightgbm", "catboost", "boosting"]
MARKERS = "*osD^vP<>Xph8dH"
FAMILIES = ["kernel", "boosting", "forest", "linear"]


def markdown(frame):
    lines = [frame.columns, ["---", *["--:"] * (frame.shape[1] - 1)], *frame.to_numpy()]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def mean_loss(scores):
    return "none" if scores.log_loss.isna().any() else f"{scores.log_loss.mean():.3f}"


def pairs(scores):
    """For each other method: its name, and auto's scores and its own on the tables of both."""
    ours = scores[scores.method == "auto"].set_index("table")
    for method, theirs in scores[scores.method != "auto"].groupby("method"):
        theirs = theirs.set_index("table")
        if len(both := ours.index.intersection(theirs.index)):
            yield method, ours.loc[both], theirs.loc[both]


def best_booster(scores):
    """On each table that all three ran on: the best accuracy and log loss, and their total time."""
    boosters = scores[scores.method.isin(BOOSTERS)].groupby("table")
    best = boosters.agg({"accuracy": "max", "log_loss": "min", "seconds": "sum"})
    return best[boosters.size() == len(BOOSTERS)].reset_index().assign(method="the best booster")


def against_auto(scores):
    rows = []
    for method, ours, theirs in pairs(pd.concat([scores, best_booster(scores)])):
        lead = (ours.accuracy - theirs.accuracy).round(6)
        rows.append(
            {
                "against": method,
                "tables": len(lead),
                "auto's lead, points": f"{lead.mean():+z.2f}",
                "its standard error": f"{stats.sem(lead):.2f}" if len(lead) > 1 else "",
                "won, tied, lost": f"{(lead > 0).sum()}, {(lead == 0).sum()}, {(lead < 0).sum()}",
                "worst": f"{lead.min():+.2f} ({lead.idxmin()})",
                "log loss: auto, its": f"{mean_loss(ours)}, {mean_loss(theirs)}",
                "auto's time ÷ its": f"{ours.seconds.sum() / theirs.seconds.sum():.2f}",
            }
        )
    return markdown(pd.DataFrame(rows)) if rows else "No other method was run here."


def mean_ranks(scores):
    accuracy = scores.pivot(index="table", columns="method", values="accuracy").dropna(axis=1)
    if accuracy.shape[1] < 2:
        return "No other method was run on all of these tables."
    ranks = accuracy.rank(axis=1, ascending=False).mean().sort_values()
    listed = ", ".join(f"{method} {rank:.2f}" for method, rank in ranks.items())
    return f"Mean ranks in accuracy, of the methods that were run on every table: {listed}."


def each_table(scores):
    wide = scores.pivot(index="table", columns="method", values="accuracy")
    wide = wide[["auto", *wide.columns.drop("auto")]].map("{:.2f}".format, na_action="ignore")
    weights = scores[scores.method == "auto"].set_index("table")[FAMILIES]
    wide["auto's weights"] = weights.apply(lambda w: " ".join(f"{x:.2f}" for x in w), axis=1)
    wide.insert(0, "rows", [f"{ROWS[name]:,}" for name in wide.index])
    in_order = [name for name in ROWS if name in wide.index]
    return markdown(wide.loc[in_order].fillna("").reset_index())


def draw(scores, path):
    figure = Figure(figsize=(10, 8), layout="constrained")
    names = ["auto", *sorted(set(scores.method) - {"auto"})]
    styles = {
        name: {"color": f"C{place % 10}", "fmt": MARKERS[place % len(MARKERS)]}
        for place, name in enumerate(names)
    }
    for axes, name in zip(figure.subplots(2), ("small", "large"), strict=True):
        axes.errorbar(1, 0, markersize=14, label="auto", zorder=3, **styles["auto"])
        for method, ours, theirs in pairs(scores[scores.band == name]):
            gap, time = theirs.accuracy - ours.accuracy, theirs.seconds.sum() / ours.seconds.sum()
            label, style = f"{method} ({len(gap)})", styles[method]
            axes.errorbar(time, gap.mean(), stats.sem(gap), capsize=3, label=label, **style)
        axes.axhline(0, color="0.8", zorder=0)
        axes.set(xscale="log", title=f"{BANDS[name]}, held back", xlabel="processor time ÷ auto's")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
        axes.set_ylabel("accuracy − auto's, points (± standard error)")
        axes.legend(title="method (tables)", fontsize=8, loc="upper left", bbox_to_anchor=(1, 1))
    figure.savefig(path, dpi=90)


if __name__ == "__main__":
    path = Path(sys.argv[1])
    scores = pd.read_csv(path).groupby(["table", "method"], as_index=False).mean()
    scores = scores.assign(
        accuracy=100 * scores.accuracy, band=scores.table.map(band), half=scores.table.map(HALF)
    )
    parts = [
        "# `auto` against other methods",
        "A table's cell is accuracy (%), and is empty where the method was not run.\n"
        "[trials.csv](trials.csv) also has each log loss and time.\n"
        f"The weights are those of {', '.join(FAMILIES)}.\n"
        f"The best booster is the best of {', '.join(BOOSTERS)} on each table's test rows,\n"
        "which flatters it. Its time is that of all three.\n"
        "[The manual](../../../docs/reference/auto.md#results) says how they were measured.",
    ]
    for half in ("held back", "choosing"):
        for name, title in BANDS.items():
            if len(own := scores[(scores.band == name) & (scores.half == half)]):
                parts += [f"## {title}, the {half} half", against_auto(own)]
                parts += [mean_ranks(own), each_table(own)]
    path.with_name("tables.md").write_text("\n\n".join(parts) + "\n")
    draw(scores[scores.half == "held back"], path.with_name("accuracy-time.png"))
