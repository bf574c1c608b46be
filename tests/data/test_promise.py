"""The audit's measurements: neighbours that a score leans on, and a column that carries it."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from data_files import load, save
from sklearn.tree import DecisionTreeClassifier

import clfbench
from clfbench.config.load import load_experiment

pytestmark = pytest.mark.slow

ROWS = 300
RANDOM = np.random.default_rng(0)
SUBJECT = np.arange(ROWS) // 5
MIXED = RANDOM.permutation(ROWS)
HONEST = pd.DataFrame(RANDOM.normal(size=(ROWS, 4)), columns=[*"pqrs"])
HONEST["y"] = 2 * HONEST["p"] + 2 * HONEST["q"] + RANDOM.logistic(size=ROWS) > 0
VISITS = pd.DataFrame(
    RANDOM.normal(size=(60, 4))[SUBJECT] + RANDOM.normal(0, 0.1, (ROWS, 4)), columns=[*"pqrs"]
).assign(y=RANDOM.random(60)[SUBJECT] < 0.5)
DAYS = pd.date_range("2024-01-01", periods=ROWS)
SEASONS = HONEST.assign(day=DAYS, y=RANDOM.random(ROWS) < np.arange(ROWS) // 25 % 2 * 0.9 + 0.05)
IS_WRONG = np.arange(ROWS) % 25 == 0
NEAR_LEAK = HONEST.drop(columns=["p", "q"]).assign(
    status=np.where(HONEST["y"] ^ IS_WRONG, "closed", "open")
)


def measured(table, **keys):
    notes = load(table.to_csv(index=False), label="y", **keys).notes
    kinds = ("order", "near_leak", "one_column", "accept")
    return [note for note in notes if note.kind in kinds and note.weight == "notice"]


@pytest.mark.parametrize(
    "table",
    [
        HONEST.sort_values("y"),
        HONEST.sort_values("p"),
        HONEST.sort_values(["y", "q"], ascending=False),
        HONEST.assign(p=HONEST["p"].round()).sort_values(["p", "q"]),
        HONEST.assign(p=np.where(HONEST["p"] > 0, "up", "down")).sort_values(["p", "y"]),
        HONEST.assign(day=DAYS, ticket_id=range(ROWS)),
        HONEST.assign(birth_date=DAYS[HONEST["p"].rank().astype(int) - 1]),
    ],
    ids=["class", "feature", "both", "two features", "category", "dates and ids", "birthdays"],
)
def test_independent_rows_get_no_notice_however_they_are_sorted(table):
    assert measured(table) == []


@pytest.mark.parametrize(
    ("table", "keys", "neighbours"),
    [
        (VISITS, {}, "in the file"),
        (VISITS.sort_values("y", kind="stable"), {}, "in the file"),
        (VISITS.iloc[MIXED], {}, "the same numbers"),
        (SEASONS.iloc[MIXED], {}, "in 'day'"),
        (SEASONS.iloc[MIXED], {"dates": "day"}, "in 'day'"),
        (SEASONS.assign(day=np.arange(ROWS) // 3), {}, "in 'day'"),
    ],
)
def test_neighbours_that_the_score_leans_on_are_named(table, keys, neighbours):
    [note] = [note for note in measured(table, **keys) if note.kind == "order"]
    assert neighbours in note.finding and note.withholds_promise


@pytest.mark.parametrize("lot", [np.arange(ROWS) // 25, [f"L{at // 25:02}" for at in range(ROWS)]])
def test_a_file_in_the_order_of_its_batches_gets_the_notice(lot):
    [note] = (n for n in measured(HONEST.assign(lot=lot, y=SEASONS["y"])) if n.kind == "order")
    assert "in the file" in note.finding and note.withholds_promise


def test_sites_are_found_in_a_shuffled_file_although_each_has_many_rows():
    random = np.random.default_rng(1)
    site = random.integers(16, size=1500)
    numbers = random.normal(0, 2, (16, 8))[site] + random.normal(size=(1500, 8))
    table = pd.DataFrame(numbers).add_prefix("x")
    [note] = measured(table.assign(y=random.random(1500) < np.where(site % 2, 0.85, 0.15)))
    assert "the same numbers" in note.finding


def test_each_of_many_classes_is_a_cluster_and_no_subject():
    random, y = np.random.default_rng(1), MIXED % 15
    numbers = random.normal(0, 1.5, (15, 8))[y] + random.normal(size=(ROWS, 8))
    assert not measured(pd.DataFrame(numbers).add_prefix("x").assign(y=y))


def test_the_neighbours_in_a_large_table_are_found_although_it_is_sampled():
    random, subject = np.random.default_rng(1), np.arange(30_000) // 5
    numbers = random.integers(20, size=(6000, 4))[subject]
    table = pd.DataFrame(numbers, columns=[*"pqrs"]).assign(t=random.random(30_000))
    [note] = measured(table.assign(y=random.random(6000)[subject] < 0.03))
    assert note.kind == "order"


def test_a_group_a_time_a_given_split_or_accept_settles_it():
    table = VISITS.assign(who=SUBJECT + 0.5, part=np.where(MIXED < 60, "test", "train"))
    assert measured(table, drop=["who", "part"])
    assert not measured(table, group="who", drop="part")
    assert not measured(table, time="who", drop="part")
    assert not measured(table, split_column="part", drop="who")
    assert not measured(VISITS.rename(columns={"p": "Order"}), accept="order")
    assert [note.kind for note in measured(HONEST, accept="order")] == ["accept"]


def test_a_rule_that_drifts_gets_no_promise_even_with_a_time():
    turn = np.linspace(0, 2.5, ROWS)
    y = np.cos(turn) * HONEST["p"] + np.sin(turn) * HONEST["q"] > 0
    table = HONEST.assign(day=DAYS, y=y).iloc[MIXED]
    [note] = measured(table, time="day")
    assert note.withholds_promise and "drifts" in note.finding
    assert not measured(table, time="day", accept="order")
    assert not measured(HONEST.assign(day=DAYS), time="day")


@pytest.mark.parametrize("keys", [{"time": "day"}, {"drop": "day"}, {}])
def test_a_signal_that_fades_gets_no_promise(keys):
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.normal(size=(1000, 3)), columns=[*"pqr"])
    merit = np.linspace(8, -1, 1000) * table["p"] + table["q"] + random.logistic(size=1000)
    days = {"day": pd.date_range("2020-01-01", periods=1000)} if keys else {}
    assert any(
        note.withholds_promise for note in measured(table.assign(**days, y=merit > 0), **keys)
    )


def test_a_reading_that_rises_under_a_steady_rule_keeps_its_promise():
    rising = HONEST["p"] + np.linspace(-0.5, 0.5, ROWS)
    assert not measured(HONEST.assign(day=DAYS, p=rising, y=rising + HONEST["q"] > 0), time="day")


@pytest.mark.parametrize(
    ("columns", "kind"),
    [
        ({}, "near_leak"),
        ({"status": np.where(HONEST["y"] ^ (np.arange(ROWS) % 8 == 0), "a", "b")}, "near_leak"),
        ({"status": np.where(HONEST["y"] ^ IS_WRONG, RANDOM.random(ROWS), 0)}, "near_leak"),
        ({"status": RANDOM.normal(3.0 * HONEST["y"])}, "one_column"),
    ],
)
def test_a_column_that_carries_a_high_score_is_named_until_it_is_accepted(columns, kind):
    [note] = measured(NEAR_LEAK.assign(**columns))
    assert (note.kind, note.columns) == (kind, ("status",))
    assert note.withholds_promise == (kind == "near_leak")
    assert not measured(NEAR_LEAK.assign(**columns), accept="status")


def test_an_outcome_that_is_recorded_twice_is_named_twice():
    [note] = measured(NEAR_LEAK.assign(reason=NEAR_LEAK["status"].map({"closed": "moved"})))
    assert sorted(note.columns) == ["reason", "status"]


def test_columns_that_tell_the_label_only_together_are_not_named():
    assert not measured(HONEST.assign(y=(HONEST["p"] > 0) ^ (HONEST["q"] > 0)))


def test_the_comparison_stands_but_no_score_is_promised_until_the_order_is_accepted(cli):
    save(VISITS.to_csv(index=False))
    found = []
    for accept in ("", "order"):
        config = f"dataset: {{path: table.csv, accept: [{accept}]}}\n"
        quick = ["--set", "classifier={name: knn, p: 2, n_neighbors: 1, weights: uniform}"]
        done = cli("run", save(config, "a.yaml"), *quick, "--jobs", 1, "--format", "json")
        tables = {table["name"]: table["rows"][0] for table in json.loads(done.out)["tables"]}
        found.append((done.code, tables["scores"]["mean"], tables["recommendation"]))
    (code, mean, doubted), (_, same_mean, accepted) = found
    assert (code, mean, doubted["recommended"]) == (0, same_mean, accepted["recommended"])
    assert doubted["expected"] is None and accepted["expected"] > 0.9


def test_python_the_report_and_fit_give_the_notice_too(cli):
    found = clfbench.evaluate({"tree": DecisionTreeClassifier()}, VISITS, "y")
    assert (found.recommendation.method, found.recommendation.expected) == ("tree", None)
    found.report("report.html")
    page = Path("report.html").read_text("utf-8")
    assert "accept: [order]" in page and "expect " not in page and "1,000 rows" not in page
    config = save(f"dataset: {save(VISITS.to_csv(index=False))}\nclassifier: lda\n", "a.yaml")
    assert "accept: [order]" in cli("fit", config, "--model", "a.skops").err


@pytest.mark.parametrize(("table", "time"), [(SEASONS, "day"), (HONEST.assign(day=DAYS), None)])
def test_init_writes_the_time_if_the_score_leans_on_a_date(cli, table, time):
    cli("init", save(table.iloc[MIXED].to_csv(index=False)), "--set", "label=y")
    [source] = load_experiment("table.yaml").datasets
    assert (source.time, source.dates) == (time, () if time else ("day",))
    assert ("# time: day" in Path("table.yaml").read_text("utf-8")) == (time is None)


def test_init_says_why_a_date_with_gaps_is_not_the_time(cli):
    table = SEASONS.assign(day=DAYS.where(np.arange(ROWS) != 7))
    done = cli("init", save(table.to_csv(index=False)), "--set", "label=y")
    assert "`time` is not written" in done.err
    assert load_experiment("table.yaml").datasets[0].time is None
