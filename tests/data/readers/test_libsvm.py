import pytest
from data_files import load, noted, refusal, rows_of, save
from scipy import sparse

TRAIN = "# a comment\n+1 1:0.5 3:-2\n-1 2:1e-3 # why\n\n-1\n"


def test_labels_keep_their_spelling_and_the_matrix_stays_sparse():
    dataset = load(TRAIN, "train")
    assert isinstance(dataset.features, sparse.csr_matrix)
    assert rows_of(dataset) == [[0.5, 0, -2, "+1"], [0, 0.001, 0, "-1"], [0, 0, 0, "-1"]]
    assert (dataset.classes, dataset.positive) == (("-1", "+1"), "+1")


@pytest.mark.parametrize("separator", ",|;")
@pytest.mark.parametrize("day", ["2024-01-{}", "{}.01.2024", "1/{}/24"])
def test_a_table_whose_rows_end_in_a_time_is_not_taken_for_pairs(separator, day):
    rows = [("x", "y", "when"), *((f"{n}", f"{n % 2}", f"{day.format(n)} 10:30") for n in (21, 22))]
    dataset = load("\n".join(map(separator.join, rows)), label="y", dates=["when"])
    assert dataset.features["when"].dt.minute.tolist() == [30, 30]


def test_rows_that_all_have_several_labels_are_refused_as_such():
    assert "has several labels" in refusal("1,2 1:1\n2,3 2:1\n")


def test_indices_may_start_at_zero():
    assert load("1 0:5 1:6\n2 1:7\n").feature_names == ("0", "1")


def test_a_test_file_is_lined_up_by_index_whatever_its_width():
    narrow = load(TRAIN, test_path=save("1 2:4\n", "test"))
    assert rows_of(narrow)[-1] == [0, 4, 0, "+1"]
    assert narrow.classes == ("-1", "+1")
    wide = load(TRAIN, drop="1", test_path=save("-1 3:4 9:1\n", "test"))
    assert rows_of(wide)[-1] == [0, 4, "-1"]
    assert noted(wide, "training file does not have")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("+1 1:tall", "line 6: '1:tall'"),
        ("+1 3:1 2:1", "line 6: '3:1 2:1'"),
        ("+1 1:1 2", "line 6: '1:1 2'"),
        ("+1 1:inf", "line 6: column '1' holds infinity"),
        ("1,2 1:1", "line 6: has several labels"),
        ("+1 2000000000:1", "past the limit"),
        ("+1 99999999999999999999:1", "line 6"),
    ],
)
def test_a_fault_names_its_line(line, words):
    assert words in refusal(f"{TRAIN}{line}\n+1 1:1\n-1 2:1\n")
