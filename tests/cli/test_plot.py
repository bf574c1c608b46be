from pathlib import Path

import numpy as np
import pytest
from stored_runs import AWKWARD_NAMES, store_run

from clfbench.analysis.selection import comparisons_of
from clfbench.config.load import load_experiment
from clfbench.data.load import load_dataset
from clfbench.evaluation.inspection.pictures import decision_regions, training_histories
from clfbench.report.figures.curves import CURVES


def fitted(draw, config, *arguments):
    experiment = load_experiment(config)
    return draw(experiment, load_dataset(experiment.datasets[0]), experiment.methods, *arguments)


@pytest.mark.slow
def test_the_regions_are_those_of_the_known_line():
    plane = fitted(decision_regions, "toy", None)
    x, y = np.meshgrid(plane.xs, plane.ys)
    margin = -7 * x + 6 * y - 1
    clear = np.abs(margin) > 1e-9
    assert np.array_equal(plane.regions[0].predicted[clear], (margin > 0)[clear])


@pytest.mark.slow
def test_a_kernel_solves_xor_and_a_line_does_not():
    line, *kernels = fitted(decision_regions, "xor", None).regions
    assert line.accuracy < 0.8
    assert all(regions.accuracy > 0.95 for regions in kernels)


def test_on_noise_the_plain_form_swings_and_the_averaged_settles():
    loss = {history.method: history.loss for history in fitted(training_histories, "noisy")}
    assert loss["plain-30-epochs"][10:].std() > 10 * loss["averaged-30-epochs"][10:].std()


@pytest.mark.parametrize(
    ("arguments", "name", "start"),
    [
        (["boundary", "xor", "--set", "dataset=heart"], "boundary.png", b"\x89PNG"),
        (["boundary", "toy", "--features", "x2", "x1", "--out", "b.pdf"], "b.pdf", b"%PDF"),
        (["training", "xor", "--out", "new/t.svg"], "new/t.svg", b"<?xml"),
        (["ranks", "r"], "ranks.png", b"\x89PNG"),
    ],
)
def test_it_writes_the_picture(cli, arguments, name, start):
    names = [*AWKWARD_NAMES, r"$\nonsense$", "赵"]
    store_run("r", {d: {m: [0.1 * i] for i, m in enumerate(names)} for d in "abcdef"})
    done = cli("plot", *arguments)
    assert done.code == 0, done.err
    assert Path(name).read_bytes().startswith(start)


def test_a_method_that_fails_does_not_stop_the_others(cli):
    method = "{classifier: {name: sklearn.neighbors.KNeighborsClassifier, n_neighbors: 99}}"
    done = cli("plot", "boundary", "toy", "--set", f"methods.bad={method}")
    assert (done.code, "bad failed" in done.err) == (3, True)
    assert Path("boundary.png").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["boundary", "wine", "--features", "alcohl", "hue"], "Did you mean 'alcohol'"),
        (["boundary", "xor", "--method", "smv"], "Did you mean 'svm'"),
        (["boundary", "xor", "--dataset", "iris"], "no dataset 'iris'"),
        (["boundary", "xor", "--out", "xor.yaml"], ".png"),
        (["training", "wine"], "only perceptrons"),
        (["ranks", "r"], "two datasets"),
    ],
)
def test_bad_usage(cli, arguments, words):
    store_run("r", {"d": {"a": [0.5], "b": [0.6]}})
    done = cli("plot", *arguments)
    assert (done.code, words in done.err) == (2, True), done.err


def stored_with_scores(folder="r", datasets="d"):
    sure = [[0.9, 0.1], [0.4, 0.6], [0.3, 0.7], [0.2, 0.8]]
    methods = {name: [("aabb", "abbb", sure)] * 2 for name in AWKWARD_NAMES}
    predictions = dict.fromkeys(datasets, methods | {"labels only": [("aabb", "abbb")] * 2})
    scores = {d: {method: [0.75] * 2 for method in predictions[d]} for d in datasets}
    importance = {"importance": {"$x$": 0.2, "y": -0.01}}
    return store_run(folder, scores, predictions=predictions, details=importance)


@pytest.mark.parametrize("kind", ["roc", "pr", "calibration", "importance"])
def test_it_draws_stored_runs_and_names_what_it_leaves_out(cli, kind):
    stored_with_scores(datasets="de")
    done = cli("plot", kind, "r", "--out", "p.svg")
    assert done.code == 0, done.err
    assert ("not drawn for labels only" in done.err) == (kind != "importance")
    assert ("labels only" in Path("p.svg").read_text("utf-8")) == (kind == "importance")


def test_a_threshold_is_named_and_marked(cli):
    settings = [
        "dataset=heart",
        "methods={m: {classifier: lda, threshold: 0.25}}",
        "protocol.trials=2",
    ]
    cli("run", "wine", "--jobs", 1, "--out", "r", *(f"--set={each}" for each in settings))
    lineup = comparisons_of([Path("r")])[0].lineup
    figure = CURVES["calibration"](lineup)[0].drawing
    assert figure.legends[0].texts[0].get_text() == "m at 0.25"
    assert [0.25, 0.25] in [list(line.get_xdata()) for line in figure.axes[0].lines]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["roc", "bare"], "predictions.csv is not stored"),
        (["importance", "bare"], "`importance: true`"),
        (["pr", "r", "--method", "labels only"], "gives no scores"),
        (["pr", "r", "--method", "label only"], "Did you mean"),
        (["sweep", "r"], "hold no sweep"),
    ],
)
def test_nothing_to_draw_is_an_error(cli, arguments, words):
    stored_with_scores()
    store_run("bare", {"d": {"a": [0.5]}})
    done = cli("plot", *arguments)
    assert (done.code, words in done.err) == (2, True), done.err
    assert not list(Path().glob("*.png"))


def test_ranks_of_quoted_scores(cli):
    table = Path(__file__).parent / "scores" / "demsar-2006-table-6.csv"
    assert cli("plot", "ranks", "--scores", table, "--out", "r.svg").code == 0
    assert "C4.5" in Path("r.svg").read_text("utf-8")
