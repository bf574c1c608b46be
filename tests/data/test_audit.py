import numpy as np
import pandas as pd
import pytest
import yaml
from data_files import load, noted, refusal, save
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_digits

from clfbench.data.audit.column_kinds import kind_of

ROWS = 400
RANDOM = np.random.default_rng(0)
CODES = RANDOM.integers(3, size=ROWS)
IS_RARE = RANDOM.random(ROWS) < 0.15
HONEST = pd.DataFrame(
    {
        "height": RANDOM.normal(CODES, 0.7),
        "income": RANDOM.choice(90_000, ROWS, replace=False),
        "paid": RANDOM.choice(["yes", "no"], ROWS),
        "rare": (np.arange(ROWS) == 7).astype(int),
        "y": np.array(["a", "b", "c"])[CODES],
    }
)
CAUSE = np.where(IS_RARE, RANDOM.integers(3, size=ROWS), -1)
HOME, AWAY = RANDOM.integers(5, size=(2, ROWS))
SUBJECT = np.arange(ROWS) // 4
VISITS = pd.DataFrame(
    RANDOM.normal(size=(100, 4))[SUBJECT] + RANDOM.normal(0, 0.2, (ROWS, 4)), columns=[*"pqrs"]
).assign(y=RANDOM.choice(["ill", "well"], 100)[SUBJECT])


def audited(table=HONEST, **keys):
    return load(table.to_csv(index=False), label="y", **keys)


def told(dataset, weight="voids"):
    """The kind and sentence of each note of one weight."""
    return [(note.kind, note.sentence) for note in dataset.notes if note.weight == weight]


def test_an_ordinary_table_gets_no_note():
    assert audited().notes == ()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("n", RANDOM.permutation(ROWS), "like an id"),
        ("accession", 20_000 + (1 + np.arange(ROWS) % 7).cumsum(), "like an id"),
        ("CustomerID", HONEST["income"], "like an id"),
        ("code", [f"P{n}" for n in range(ROWS)], "like an id"),
        ("remark", [f"it came on day {n}" for n in range(ROWS)], "`text`"),
        ("patient_id", SUBJECT, "`group: patient_id`"),
        ("seen", [f"{1 + n % 28}/03/2024" for n in range(ROWS)], "`dates`"),
        ("seen", 20240101 + np.arange(ROWS) % 28, "`dates`"),
        ("city", RANDOM.choice(["Lyon", "LYON", "Oslo"], ROWS), "kept apart"),
    ],
)
def test_a_misleading_column_is_noted_and_kept_and_voids_nothing(name, values, words):
    dataset = audited(HONEST.assign(**{name: values}))
    assert (len(dataset.notes), told(dataset)) == (1, [])
    assert noted(dataset, words, f"'{name}'")
    assert name in dataset.feature_names


def test_a_measurement_by_which_the_file_is_sorted_is_no_id():
    assert audited(HONEST.sort_values("income")).notes == ()


def test_classes_that_the_config_keeps_apart_are_not_questioned():
    table = HONEST.assign(y=np.array(["Aa", "aa", "AA"])[CODES])
    assert not told(audited(table, merge_labels=False), "notice")
    table = HONEST.assign(y=np.array(["very low", "verylow", "high"])[CODES])
    assert [kind for kind, _ in told(audited(table), "notice")] == ["spelling"]


LEAKS = {
    "a score that the label was cut from": {"score": CODES + RANDOM.random(ROWS)},
    "the label in other words": {"ward": np.array(["x", "z", "w"])[CODES]},
    "a flag for each class": {f"is{at}": (at == CODES) * 1 for at in range(3)},
    "a flag for each cause": {"y": IS_RARE} | {f"why{at}": (at == CAUSE) * 1 for at in range(3)},
    "two scores": {"y": np.sign(HOME - AWAY), "home": HOME, "away": AWAY},
    "two flags that differ": {"y": (HOME + AWAY) % 2, "odd": HOME % 2, "even": 1 - AWAY % 2},
    "one value of a grade": {"grade": np.where((CODES == 1) ^ (np.arange(ROWS) < 3), 9, HOME)},
    "a rate of the label": {"rate": pd.Series(CODES == 1).groupby(SUBJECT).transform("mean")},
    "a gap": {"y": IS_RARE, "refund": np.where(IS_RARE, RANDOM.random(ROWS), np.nan)},
}


@pytest.mark.slow
@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_voids_until_its_columns_are_dropped_or_accepted(leak):
    table, names = HONEST.assign(**LEAKS[leak]), [name for name in LEAKS[leak] if name != "y"]
    [(kind, sentence)] = told(audited(table))
    named = sentence.partition("`drop: [")[2].partition("]")[0]
    assert (kind, sorted(named.split(", "))) == ("leak", sorted(names))
    assert not told(audited(table, drop=names))
    accepted = audited(table, accept=[name.upper() for name in names])
    assert not told(accepted) + told(accepted, "notice")
    assert noted(accepted, f"'{names[0]}'", "accepts")


@pytest.mark.slow
def test_a_copy_of_the_label_voids_although_a_forest_does_well_without_it():
    digits = load_digits(as_frame=True).frame.rename(columns={"target": "y"})
    copy = digits["y"].where(digits.index % 140 != 5, 0)
    [(kind, sentence)] = told(audited(digits.assign(copy=copy)))
    assert kind == "leak" and "'copy'" in sentence


def test_a_true_probability_is_no_rate_of_the_label():
    random = np.random.default_rng(1)
    risk = random.integers(5, size=ROWS) / 4
    assert not told(audited(HONEST.assign(risk=risk, y=random.random(ROWS) < risk)))


def test_a_leak_is_found_in_sparse_data():
    random = np.random.default_rng(1)
    lines = [f"{code} 1:{random.random()} 2:{code}\n" for code in CODES]
    assert noted(load("".join(lines)), "gives the label away on its own: '2'.")


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=8)
@given(st.integers(0, 10**6), st.floats(1, 4.2), st.floats(0.7, 0.96))
def test_a_strong_honest_feature_is_no_leak(seed, distance, reliability):
    random = np.random.default_rng(seed)
    y = random.integers(2, size=1000)
    test = np.where(random.random(1000) < reliability, y, 1 - y)
    table = pd.DataFrame({"marker": random.normal(distance * y), "test": test, "y": y})
    assert not told(audited(table))


def test_a_measurement_that_errs_only_at_its_high_end_is_no_leak():
    random = np.random.default_rng(1)
    is_lit = IS_RARE | (np.arange(ROWS) % 90 == 0)  # a lamp is left on in an empty room
    light = np.where(is_lit, random.uniform(400, 700, ROWS), random.uniform(0, 100, ROWS))
    assert not told(audited(HONEST.assign(light=light, y=IS_RARE)))


def test_classes_that_every_measurement_parts_are_no_leak():
    random = np.random.default_rng(1)
    table = pd.DataFrame(
        {name: random.normal(gap * IS_RARE) for name, gap in enumerate([12, 4, 4])}
    )
    assert not told(audited(table.rename(columns="m{}".format).assign(y=IS_RARE)))


def test_what_each_group_has_of_its_own_is_no_leak():
    random = np.random.default_rng(1)
    site = np.arange(ROWS) // 20
    table = HONEST.assign(site=site, altitude=random.permutation(20)[site] + 0.5, y=site % 2)
    assert told(audited(table.assign(site=0)))
    assert not told(audited(table, group="site"))


def test_copied_rows_void_until_they_are_accepted_or_in_one_group():
    table = pd.concat([HONEST, HONEST[:100]]).reset_index(names="origin")
    [(kind, sentence)] = told(audited(table.drop(columns="origin")))
    assert (kind, sentence[:17]) == ("duplicates", "40.0% of the rows")
    assert not told(audited(table.drop(columns="origin"), accept="duplicates"))
    assert not audited(table, group="origin").notes


def test_a_few_rows_that_are_copied_many_times_are_no_leak():
    table = pd.concat([HONEST[:40].drop(columns="income")] * 10)
    assert [kind for kind, _ in told(audited(table))] == ["duplicates"]
    leaking = table.assign(ward=table["y"].str.upper())
    assert [kind for kind, _ in told(audited(leaking))] == ["leak", "duplicates"]


def test_copies_are_seen_through_a_row_number_and_in_sparse_data():
    random = np.random.default_rng(1)
    table = pd.concat([HONEST, HONEST[:100]]).assign(id=range(ROWS + 100))
    assert [kind for kind, _ in told(audited(table))] == ["duplicates"]
    lines = [f"{code} 1:{random.random()} {2 + at % 5}:1\n" for at, code in enumerate(HOME % 2)]
    assert [kind for kind, _ in told(load("".join(lines + lines[:100])))] == ["duplicates"]


def test_with_a_test_file_only_copies_of_training_rows_count():
    train = pd.concat([HONEST[:200], HONEST[:200]])
    assert not told(audited(train, test_path=save(HONEST[200:].to_csv(index=False), "t.csv")))
    overlapping = audited(train, test_path=save(HONEST[150:].to_csv(index=False), "t.csv"))
    assert told(overlapping)[0][1].startswith("20.0% of the test rows")


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=10)
@given(st.integers(0, 10**6), st.integers(1, 7), st.integers(2, 6), st.floats(0.3, 3))
def test_rows_that_repeat_by_chance_void_nothing(seed, columns, levels, noise):
    random = np.random.default_rng(seed)
    trait = random.normal(size=(600, 1))
    answers = (trait + random.normal(0, noise, (600, columns))).round().clip(0, levels - 1)
    table = pd.DataFrame(answers).rename(columns="q{}".format)
    assert not told(audited(table.assign(y=random.normal(trait[:, 0]) > 0)))


@pytest.mark.slow
@pytest.mark.parametrize(
    "form", ["{s}_{v}", "A-{s}-{v}", "visit{v}.pig{s}", "img_{s}_{v}.png", "P{s}{letter}", "P{s}"]
)
@pytest.mark.parametrize("keys", [{}, {"drop": "tag_id"}])
def test_shared_subjects_void_and_the_line_that_is_given_settles_it(form, keys):
    tags = [form.format(s=s, v=at % 4, letter="abcd"[at % 4]) for at, s in enumerate(SUBJECT)]
    table = VISITS.assign(tag_id=tags)
    [(kind, sentence)] = told(audited(table, **keys))
    lines = [part for part in sentence.split("`") if part.startswith("group")]
    settled = audited(table, **keys, **yaml.safe_load("\n".join(lines)))
    assert (kind, told(settled), settled.groups.tolist()) == ("subjects", [], SUBJECT.tolist())


def test_subjects_are_found_under_any_name_and_in_the_id():
    random = np.random.default_rng(1)
    numbers = random.choice(9000, 100, replace=False)[SUBJECT]
    assert [kind for kind, _ in told(audited(VISITS.assign(cow=numbers)))] == ["subjects"]
    tags = VISITS.assign(tag=[f"{s}_{at}" for at, s in enumerate(SUBJECT)])
    assert told(audited(tags, id="tag"))
    assert told(audited(tags, group="tag"))  # each row would be a group of its own


def test_mail_addresses_are_ids_and_not_free_text():
    people = [f"{chr(97 + at // 26)}.{chr(97 + at % 26)}@example.org" for at in range(ROWS)]
    [(_, sentence)] = told(audited(HONEST.assign(contact=people)), "notice")
    assert "looks like an id" in sentence


def test_a_part_of_an_id_that_unrelated_rows_share_is_no_subject():
    tags = [f"{s}_{at % 4}" for at, s in enumerate(SUBJECT)]
    assert audited(HONEST.assign(tag=tags), drop="tag").notes == ()


def test_subjects_in_both_the_training_and_the_test_file_void():
    table = VISITS.assign(tag=[f"{s}_{at % 4}" for at, s in enumerate(SUBJECT)])
    for is_test, kinds in [(SUBJECT < 30, []), (np.arange(ROWS) % 4 == 0, ["subjects"])]:
        test = save(table[is_test].to_csv(index=False), "test.csv")
        assert [k for k, _ in told(audited(table[~is_test], test_path=test, drop="tag"))] == kinds


def test_an_accept_that_matches_nothing_does_not_pass_in_silence():
    [(kind, sentence)] = told(audited(accept="height"), "notice")
    assert (kind, "'height'" in sentence) == ("accept", True)
    assert "'duplicates'" in refusal(HONEST.to_csv(index=False), accept="duplicate")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=10)
@given(st.integers(0, 10**6), st.integers(4, 120), st.sampled_from(["group", "test_path", "id"]))
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.slow
def test_the_order_of_the_columns_changes_no_finding(seed, rows, key):
    random = np.random.default_rng(seed)
    subject = random.integers(random.integers(2, rows), size=rows)
    columns = {
        "pig_id": subject,
        "tag": [f"{each}_{at}" for at, each in enumerate(subject)],
        "day": np.datetime64("2024-01-01") + subject,
        "words": [f"seen on day {each}" for each in subject],
        "x": subject * 0.5,
        "one": 1,
    }
    table = pd.DataFrame(columns).mask(random.random((rows, 6)) < [0, 0, 0.3, 0.3, 0.3, 0.3])
    table = table.assign(y=np.where(np.arange(rows) < 2, np.arange(rows), subject % 2))
    found = []
    for each in (table, table[table.columns[::-1]]):
        value = {"group": "pig_id", "id": "tag"}.get(key) or save(each.to_csv(index=False), "t")
        dataset = audited(each, dates="day", text="words", header=True, **{key: value})
        found.append({kind for kind, _ in told(dataset)})
    assert found[0] == found[1]


@settings(max_examples=200)
@given(st.integers(0, 10**6), st.integers(20, 3000), st.integers(2, 10**7))
def test_whole_numbers_that_are_drawn_at_random_are_no_id(seed, rows, span):
    drawn = np.random.default_rng(seed).normal(0, span / 4, rows).round()
    assert kind_of("amount", pd.Series(drawn)) is None
