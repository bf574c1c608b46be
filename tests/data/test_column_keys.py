"""The keys that give a column a role: text, dates, order, id, segments and group_pattern."""

import numpy as np
import pandas as pd
import pytest
from data_files import load, refusal, save
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from clfbench.config.source import Source

TICKETS = """ticket,subject,opened,region,age,priority
7_1,No sound,31/03/2024 14:30,north,31,high
7_2,,01/04/2024 09:00,south,45,low
8_1,007,,north,,medium
9_1,Lost key,02/04/2024 23:15,,52,low
"""


def test_text_and_dates_have_types_of_their_own():
    dataset = load(TICKETS, text="subject", dates="opened", drop="ticket")
    X = dataset.features
    assert (X["subject"].dtype, X["region"].dtype) == (pd.StringDtype(), "category")
    assert X["subject"].tolist() == ["No sound", pd.NA, "007", "Lost key"]
    assert X["opened"].tolist()[1:3] == [pd.Timestamp("2024-04-01 09:00"), pd.NaT]
    assert dataset.date_orders == {"opened": "day first"}


def test_a_test_files_dates_are_read_in_the_training_files_order():
    test = save("ticket,subject,opened,region,age,priority\n1_1,Hi,05/06/2024,north,3,low\n", "t")
    X = load(TICKETS, text="subject", dates="opened", drop="ticket", test_path=test).features
    assert X.iloc[-1][["subject", "opened"]].tolist() == ["Hi", pd.Timestamp("2024-06-05")]
    assert X["subject"].dtype == pd.StringDtype()


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(
    st.lists(st.dates(pd.Timestamp("1970").date(), pd.Timestamp("2060").date()), max_size=4),
    st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]),
)
def test_dates_come_back_however_they_are_written(dates, form):
    dates = [pd.Timestamp(date) for date in ("2024-03-31", "1999-12-25", *dates)]
    rows = "".join(f"{date.strftime(form)},{'ab'[at % 2]}\n" for at, date in enumerate(dates))
    assert load(f"day,y\n{rows}", dates="day").features["day"].tolist() == dates


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (("01/02/2024", "03/04/2024"), "could be 1 February"),
        (("45123", "45124"), "is no full date"),
    ],
)
def test_dates_in_doubt_are_refused(cells, words):
    assert words in refusal("day,y\n{},a\n{},b\n".format(*cells), dates="day")


def test_the_time_is_a_feature_only_if_it_is_also_under_dates():
    content = "day,x,y\n2024-01-02,1,a\n2024-01-01,2,b\n"
    assert load(content, time="day").feature_names == ("x",)
    both = load(content, time="day", dates="day")
    assert (both.feature_names, both.times.tolist()) == (("day", "x"), [1, 0])


def test_the_checksum_follows_text_dates_and_ids():
    keys = {"text": "subject", "dates": "opened", "id": "ticket"}
    changes = [("", ""), ("No sound", "No light"), ("14:30", "14:31"), ("9_1", "9_2")]
    assert len({load(TICKETS.replace(*each), **keys).checksum for each in changes}) == 4


def test_order_sorts_the_classes_and_keeps_each_rows_class():
    dataset = load(TICKETS, order=["low", "Medium", "high"])
    assert (dataset.classes, dataset.ordered) == (("low", "medium", "high"), True)
    assert dataset.labels.tolist() == [2, 0, 1, 0]
    assert not load(TICKETS).ordered
    numbers = load("x,y\n1,10\n2,9\n3,-1\n")
    assert (numbers.classes, numbers.ordered) == (("-1", "9", "10"), True)


def test_an_id_is_text_and_no_feature():
    dataset = load("n,x,y\n007,1,a\n7,2,\n07,3,b\n", id="n")
    assert (dataset.ids.tolist(), dataset.feature_names) == (["007", "07"], ("x",))


def test_a_part_of_an_id_can_be_the_group():
    dataset = load(TICKETS, id="ticket", group="ticket", group_pattern="(.+)_")
    assert dataset.groups.tolist() == [0, 0, 1, 2]


def test_segments_are_texts_and_stay_features_unless_dropped():
    dataset = load(TICKETS, segments=["region", "age"], drop="age")
    assert dataset.segments.to_dict("list") == {
        "region": ["north", "south", "north", "(empty)"],
        "age": ["31", "45", "(empty)", "52"],
    }
    assert ("region" in dataset.feature_names, "age" in dataset.feature_names) == (True, False)


def test_many_numbers_are_cut_into_quarters_and_many_words_are_refused():
    table = pd.DataFrame({"age": np.arange(80.0), "town": [f"t{n}" for n in range(80)]})
    content = table.assign(y=["a", "b"] * 40).to_csv(index=False)
    counts = load(content, segments="age").segments["age"].value_counts(sort=False).to_dict()
    assert counts == {"0 to 19": 20, "20 to 39": 20, "40 to 59": 20, "60 to 79": 20}
    assert "80 different values" in refusal(content, segments="town")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"order": ["low", "high"]}, "leaves out 'medium'"),
        ({"order": ["low", "low", "medium", "high"]}, "'low' more than once"),
        ({"order": ["low", "mid", "high"]}, "'mid', which is no class"),
        ({"text": "subject", "drop": "subject"}, "under `drop`, and is also under `text`"),
        ({"text": "opened", "dates": "opened"}, "under `text`, and is also under `dates`"),
        ({"segments": "priority"}, "is the label"),
        ({"text": "subjects"}, "which is no column"),
        ({"dates": "subject"}, "line 2: column 'subject'"),
    ],
)
def test_a_key_that_cannot_hold_is_refused(keys, words):
    assert words in refusal(TICKETS, **keys)


def test_an_id_must_be_in_every_row_and_in_no_two():
    assert "line 3: the id, column 'subject', is missing" in refusal(TICKETS, id="subject")
    twice = refusal(TICKETS.replace("8_1", "7_1"), id="ticket")
    assert "line 4: the id '7_1'" in twice
    assert "also at table.csv, line 2" in twice


def test_a_pattern_must_find_a_group_in_every_row():
    assert "no group in '7_2'" in refusal(TICKETS, group="ticket", group_pattern="(.)_1")
    for keys in ({"group_pattern": "(.)"}, {"group": "a", "group_pattern": "a_"}):
        with pytest.raises(ValidationError, match="needs"):
            Source(path="a.csv", **keys)


def test_a_row_with_no_group_does_not_join_the_group_that_has_its_id():
    dataset = load("n,g,x,y\n1,2,1,a\n2,,2,b\n3,5,3,a\n4,5,4,b\n", id="n", group="g")
    assert dataset.groups.tolist() == [0, 1, 2, 2]
