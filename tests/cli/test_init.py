from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from data_files import CLEAN, load, save
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clfbench.config.load import load_experiment
from clfbench.config.source import Source
from clfbench.data.load import load_dataset
from clfbench.data.readers.cell_text import fold
from clfbench.execution.plan import make_plan
from clfbench.starter.choices import Starter, starter_methods
from clfbench.starter.writing import starter_config

RANDOM = np.random.default_rng(0)
KINDS = np.array(["no", "yes"])[np.arange(40) % 2]
TABLE = pd.DataFrame(
    {
        "id": range(40),
        "Größe": RANDOM.normal(KINDS == "yes").round(2),
        "town": RANDOM.choice(["Lyon", "Oslo"], 40),
        "on": KINDS,
    }
)
FILES = {
    "dense": TABLE.to_csv(sep=";", decimal=",", index=False).encode("cp1252"),
    "sparse": "".join(f"{at % 2} {1 + at % 2}:1 3:{at}\n" for at in range(40)),
    "names": "".join(f"x{at}{'ao'[at % 2]},{'fm'[at % 2]}\n" for at in range(40)),
}


@pytest.mark.parametrize(
    ("kind", "methods"),
    [
        ("dense", ["logistic", "svm", "random_forest", "boosting", "auto"]),
        ("sparse", ["logistic", "svm", "random_forest"]),
        ("names", ["logistic", "svm", "random_forest", "boosting", "auto"]),
    ],
)
@pytest.mark.slow
def test_the_starter_runs_as_written(cli, kind, methods):
    assert cli("init", save(FILES[kind], "mine.txt")).code == 0
    quickly = "protocol={trials: 1, folds: null, budget: 1, search: random}"
    done = cli("run", "mine.yaml", "--set", quickly, "--jobs", "1")
    assert done.code == 0, done.err
    assert pd.read_csv("results/mine/trials.csv")["method"].unique().tolist() == methods


def test_the_reading_choices_are_written_in_and_the_id_is_dropped(cli):
    cli("init", save(FILES["dense"], "mine.csv"), "--out", "configs/first.yaml")
    [source] = load_experiment("configs/first.yaml").datasets
    assert source.model_dump(exclude_defaults=True) == {
        "path": Path("configs/../mine.csv"),
        "format": "delimited",
        "encoding": "cp1252",
        "separator": ";",
        "decimal": ",",
        "header": True,
        "label": "on",
        "positive": "yes",
        "drop": ("id",),
    }


def test_set_settles_a_doubt_and_is_written_in(cli):
    path = save("y,x,z\n" + "".join(f"{'ab'[n % 2]},{n % 3 or '-'},{n}.5\n" for n in range(9)))
    assert "--set KEY=VALUE" in cli("init", path).err
    assert cli("init", path, "--set", "label=y", "--set", "missing=-,n.d.").code == 0
    [source] = load_experiment("table.yaml").datasets
    assert (source.label, source.missing) == ("y", ("-", "n.d."))


def test_set_is_not_offered_where_no_key_would_help(cli):
    done = cli("init", save(""))
    assert "is empty" in done.err and "--set" not in done.err


def test_a_card_is_named_and_no_file_is_overwritten(cli):
    assert cli("init", "iris").code == 0
    assert load_experiment("iris.yaml").datasets == (Source(name="iris"),)
    save("mine", "iris.yaml")
    assert (cli("init", "iris").code, Path("iris.yaml").read_text()) == (2, "mine")


def test_a_title_is_skipped_again_by_the_config(cli):
    cli("init", save(f"Patients\n\n{CLEAN}"))
    [source] = load_experiment("table.yaml").datasets
    assert (source.header, load_dataset(source).checksum) == (3, load(CLEAN).checksum)


AWKWARD = st.sampled_from(["no", "null", "1e3", "0x1F", "a: b", "# c", "*d", "[e]", "~", "1_000"])
TEXTS = AWKWARD | st.text(st.characters(codec="utf-8", exclude_characters='\0"\r'), max_size=8)


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        TEXTS.filter(lambda text: fold(text) not in ("", "?")),
        min_size=3,
        max_size=3,
        unique_by=fold,
    )
)
def test_users_text_comes_back_from_the_config(texts):
    path = save('"the only feature","{}"\n1,"{}"\n2,"{}"\n'.format(*texts))
    source = Source(path=path, header=1, separator=",", encoding="utf-8", merge_labels=False)
    dataset = load_dataset(source)
    save(
        starter_config(Starter(source, dataset, ["logistic"], {}), Path("table.yaml")), "table.yaml"
    )
    [written] = load_experiment("table.yaml").datasets
    assert (written.label, written.positive) == (dataset.label, dataset.positive)


def visits(name, ids):
    return "".join(
        [f"row_id,{name},x,y\n"]
        + [f"{at},{each},{at % 7}.5,{'ab'[at % 2]}\n" for at, each in enumerate(ids)]
    )


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("subject_id", [at % 4200 for at in range(6000)]),
        ("subject_id", [min(at, 4200) for at in range(6000)]),
        ("subject_id", [f"s{at % 97}" for at in range(100)]),
        ("subject_id", [at // 5 for at in range(100)]),
        ("subject", [at % 4200 for at in range(6000)]),
        ("subject", [f"s{at % 70}" for at in range(100)]),
    ],
)
def test_repeated_ids_are_written_as_the_group(cli, name, ids):
    assert cli("init", save(visits(name, ids))).code == 0
    [source] = load_experiment("table.yaml").datasets
    assert (source.group, source.drop) == (name, ("row_id",))
    assert len(set(load_dataset(source).groups)) == len(set(ids))


def test_a_group_that_would_be_refused_is_not_written_and_a_note_says_why(cli):
    ids = [at // 5 for at in range(100)]
    both = cli("init", save(visits("subject_id", ids), "both.csv"), "--set", "test_path=both.csv")
    assert "is also in" in both.err
    assert load_dataset(load_experiment("both.yaml").datasets[0]).groups is None


def planned(cli, table, *settings):
    """What `run` would do with the starter, which is checked as `run` checks it."""
    table.to_csv("table.csv", index=False)
    done = cli("init", "table.csv", *(word for each in settings for word in ("--set", each)))
    assert done.code == 0, done.err
    return make_plan(load_experiment("table.yaml")), done.err


def test_a_large_table_gets_methods_that_scale():
    scaling = ["logistic", "random_forest", "boosting"]
    assert starter_methods(50_000, 20, 2, False) == [*scaling, "auto"]
    assert starter_methods(50_000, 20, 26, False) == scaling
    assert starter_methods(80, 20_000, 2, False) == ["logistic", "svm", "boosting"]


@pytest.mark.parametrize(
    ("names", "label"),
    [
        ({"town": "Class"}, "Class"),
        ({"town": "class", "on": "target"}, "target"),
        ({"Größe": "y"}, "on"),
    ],
)
def test_a_column_that_is_named_like_a_label_and_holds_classes_is_the_label(cli, names, label):
    plan, said = planned(cli, TABLE.rename(columns=names))
    assert plan.experiment.datasets[0].label == label
    assert ("for its name" in said) == (label == "Class")
    assert load(Path("table.csv")).label == names.get("on", "on")


def test_imbalanced_classes_move_the_decision_and_the_advice_is_not_repeated(cli):
    plan, said = planned(cli, TABLE.assign(on=np.where(np.arange(40) % 8, "no", "yes")))
    assert [each.name for each in plan.experiment.metrics[:2]] == ["roc_auc", "balanced_accuracy"]
    assert {method.threshold.kind for method in plan.experiment.methods} == {"balanced"}
    assert not any(
        method.classifier.params.get("class_weight") for method in plan.experiment.methods
    )
    assert "imbalanced" not in said + "".join(plan.run.datasets["table"].notes)


def test_the_note_on_imbalance_gives_the_advice_that_is_still_open():
    path = save(TABLE.assign(on=np.where(np.arange(40) % 8, "no", "yes")).to_csv(index=False))

    def advice(**keys):
        config = {"dataset": {"path": str(path)}, "classifier": "logistic", **keys}
        findings = make_plan(load_experiment(config)).run.datasets["table"].findings
        said = "".join(note.sentence for note in findings if note.kind == "imbalance")
        return [word for word in ("35 of 40", "balanced_accuracy", "threshold") if word in said]

    assert advice() == ["35 of 40", "balanced_accuracy", "threshold"]
    assert advice(metrics=["balanced_accuracy"]) == ["35 of 40", "threshold"]
    assert advice(threshold=0.2) == ["35 of 40", "balanced_accuracy"]
    assert advice(metrics=["roc_auc"]) == []


def test_dates_are_features_and_are_offered_as_the_time(cli):
    plan, _ = planned(cli, TABLE.assign(town=pd.date_range("2024-01-01", periods=40)))
    assert plan.experiment.datasets[0].dates == ("town",)
    written = Path("table.yaml").read_text("utf-8")
    assert "uncomment this and remove folds" in written
    save(written.replace("# time:", "time:").replace("folds: 5, ", ""), "table.yaml")
    assert make_plan(load_experiment("table.yaml")).datasets[0].times.tolist() == [*range(40)]


def test_dates_in_doubt_are_dropped_with_the_reason(cli):
    dates = [f"{1 + at % 7}/{1 + at % 5}/2024" for at in range(40)]
    plan, said = planned(cli, TABLE.assign(town=dates))
    assert "date_order" in said
    assert plan.datasets[0].feature_names == ("Größe",)


def test_free_text_is_told_from_ids(cli):
    words = np.array(["late", "parcel", "refund", "3", "broken", "thanks"])
    table = TABLE.assign(
        subject=[" ".join(RANDOM.choice(words, 5)) for _ in range(40)],
        name=[chr(0x4E00 + at) + "明" for at in range(40)],
        ticket=[f"T-{7919 * at:06x}" for at in range(40)],
    )
    plan, said = planned(cli, table, "label=on")
    [source] = plan.experiment.datasets
    assert (source.text, source.drop, "note" in said) == (
        ("subject", "name"),
        ("id", "ticket"),
        False,
    )


def test_a_part_of_an_id_is_written_as_the_group(cli):
    animal = np.arange(120) // 4
    measures = RANDOM.normal(size=(30, 3))[animal] + RANDOM.normal(0, 0.1, (120, 3))
    table = pd.DataFrame(measures, columns=[*"abc"]).assign(
        tag=[f"{400 + each}_{at % 4}" for at, each in enumerate(animal)], y=animal % 2
    )
    plan, said = planned(cli, table)
    assert (plan.datasets[0].groups.tolist(), "note" in said) == (animal.tolist(), False)


@pytest.mark.parametrize(("rows", "splits"), [(40, (3, 5)), (1200, (1, 5))])
def test_every_table_gets_folds_and_a_small_one_repeats_them(cli, rows, splits):
    table = pd.DataFrame({"x": RANDOM.normal(size=rows), "y": np.arange(rows) % 2})
    protocol = planned(cli, table)[0].experiment.protocol
    assert (protocol.trials, protocol.folds) == splits


@pytest.mark.parametrize(("classes", "first"), [(2, "roc_auc"), (3, "accuracy")])
def test_two_classes_are_ranked_by_the_auc(cli, classes, first):
    plan, _ = planned(cli, TABLE.assign(on=np.arange(40) % classes))
    assert plan.experiment.metrics[0].name == first


def test_the_trials_are_as_many_as_the_table_allows(cli):
    plan, _ = planned(cli, TABLE.assign(town=np.arange(40) // 10), "time=town")
    assert plan.experiment.protocol.trials == 3
    assert "`run` will refuse" in cli("init", save("x,y\n1,a\n2,b\n3,a\n", "few.csv")).err


def test_classes_and_quotes_are_written_in(cli):
    plan, _ = planned(cli, TABLE, "classes={yes: 'ill', no: 1}", "quotes=false")
    assert (plan.datasets[0].classes, plan.experiment.datasets[0].quotes) == (("1", "ill"), False)


def test_a_weight_and_costs_are_written(cli):
    TABLE.assign(amount=range(1, 41)).to_csv("t.csv", index=False)
    keys = ["label=on", "weight=amount", "costs={yes: {no: 2.5}}"]
    assert cli("init", "t.csv", *(word for key in keys for word in ("--set", key))).code == 0
    experiment = load_experiment("t.yaml")
    [source] = experiment.datasets
    assert (source.weight, source.costs) == ("amount", {"yes": {"no": 2.5}})
    assert {method.threshold.kind for method in experiment.methods} == {"cost"}


def test_a_column_that_is_stated_to_be_numbers_stays_a_feature(cli):
    plan, _ = planned(cli, TABLE, "label=on", "numeric=id")
    [source] = plan.experiment.datasets
    assert (source.numeric, source.drop) == (("id",), ())


@pytest.mark.parametrize(("width", "step"), [(3, "standardize"), (101, "normalize")])
def test_the_svm_of_a_narrow_table_is_standardized(cli, width, step):
    numbers = np.random.default_rng(0).normal(size=(40, width))
    pd.DataFrame(numbers).add_prefix("x").assign(y=[*"ab"] * 20).to_csv("t.csv", index=False)
    cli("init", "t.csv")
    svm = load_experiment("t.yaml").method_named("svm")
    assert [each.component.name for each in svm.preprocess] == [step]
