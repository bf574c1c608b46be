"""A value has one meaning in a training file and in a test file or new rows."""

import pytest
from data_files import load, refusal, rows_of, save
from running import write_config

SAME = [
    ("True False", "1 0"),
    ("True False", "1.0 0.0"),
    ("yes no", "TRUE false"),
    ("Y N", "1 0"),
    ("1 0", "True False"),
    ("45% 80%", "0.45 0.8"),
    ("45% 180%", "0.45 1.8"),
    ("45% 0%", "45% 0"),
    ("0.45 0.8", "45% 80%"),
]
AMBIGUOUS = [
    ("45% 80%", "45 80"),
    ("45% 80%", "45% 80"),
    ("45% 100%", "1 0"),
    ("0.45% 2%", "0.45 0.2"),
    ("45 80", "45% 80%"),
    ("yes no", "1 2"),
]


def table(cells):
    return "v,x,y\n" + "".join(f"{v},5,{y}\n" for v, y in zip(cells.split(), "ab", strict=True)) * 3


@pytest.fixture
def predict(cli):
    def predict(training, new):
        config = write_config(dataset=str(save(table(training))), classifier="naive_bayes")
        assert cli("fit", config, "--model", "m.skops").code == 0
        return cli("predict", "m.skops", save(table(new), "new.csv"))

    return predict


@pytest.mark.parametrize(("training", "new"), SAME)
def test_another_notation_is_the_same_value(training, new, predict):
    rows = rows_of(load(table(training), test_path=save(table(new), "test.csv")))
    assert rows[:6] == rows[6:]
    assert predict(training, new).out.split()[1:] == [*"ababab"]


@pytest.mark.parametrize(("training", "new"), AMBIGUOUS)
def test_a_doubtful_one_is_refused_by_column(training, new, predict):
    assert "column 'v'" in refusal(table(training), test_path=save(table(new), "test.csv"))
    done = predict(training, new)
    assert (done.code, done.out, "column 'v'" in done.err) == (2, "", True)


def test_so_is_a_training_file_that_leaves_the_sign_off_some_percentages():
    assert "80 could mean 80% or 8000%" in refusal(table("45% 80"))


def test_a_mark_for_missing_is_no_percentage():
    dataset = load(table("45% 80%"), test_path=save(table("45% -1"), "test.csv"), missing=["-1"])
    assert rows_of(dataset)[-1][0] is None
