import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from clfbench.learn.preprocessing.characters import Characters
from clfbench.learn.preprocessing.encoding import Encoder
from clfbench.learn.preprocessing.scaling import Normalize
from clfbench.learn.preprocessing.text import Words


def test_gaps_and_categories_come_from_the_training_rows():
    frame = pd.DataFrame(
        {
            "colour": pd.Categorical(["red", None, "blue", "red", "green"]),
            "n": [1, 9, 2, np.nan, 99],
        }
    )
    encoder = Encoder().fit(frame[:4])
    names = encoder.get_feature_names_out(frame.columns).tolist()
    assert names == ["n", "colour=blue", "colour=red", "colour=(missing)", "n=(missing)"]
    assert encoder.transform(frame).tolist() == [
        [1, 0, 1, 0, 0],
        [9, 0, 0, 1, 0],
        [2, 1, 0, 0, 0],
        [2, 0, 1, 0, 1],
        [99, 0, 0, 0, 0],
    ]


def test_a_gap_in_sparse_data_gets_the_median_with_the_zeros():
    X = sparse.csr_matrix([[np.nan, np.nan], [4, 0], [6, 0], [0, 3]])
    assert Encoder().fit_transform(X)[0].toarray().tolist() == [[4, 0, 1, 1]]


@pytest.mark.parametrize(
    ("n_rows", "n_gaps", "same", "marked"),
    [(400, 19, False, False), (400, 19, True, True), (900, 20, False, True), (40, 2, False, True)],
)
def test_gaps_are_marked_if_they_are_many_or_filling_would_hide_them(n_rows, n_gaps, same, marked):
    gaps = np.arange(n_rows) < n_gaps
    column = np.where(gaps, np.nan, 1 if same else np.arange(n_rows))
    encoded = Encoder().fit_transform(column[:, None])
    assert encoded[:, 1:].T.tolist() == ([gaps.tolist()] if marked else [])


def test_words_are_the_tf_idf_of_scikit_learn():
    texts = ["Free prize now", "prize  draw", "", "会议 改到明天", "明天 free", "one-off"]
    frame = pd.DataFrame({"t": pd.array([each or None for each in texts], "string")})
    theirs = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 4), min_df=2, sublinear_tf=True)
    ours = Words("t", dense=False)
    np.testing.assert_allclose(
        ours.fit_transform(frame[:5]).toarray(), theirs.fit_transform(texts[:5]).toarray(), 1e-5
    )
    np.testing.assert_allclose(
        ours.transform(frame).toarray(), theirs.transform(texts).toarray(), 1e-5
    )


@pytest.mark.slow
@settings(max_examples=15)
@given(st.lists(st.none() | st.text(max_size=5), min_size=1, max_size=9))
def test_any_texts_give_finite_features_that_each_row_would_get_alone(texts):
    frame = pd.DataFrame({"t": pd.array(texts, pd.StringDtype("python"))})
    encoder = Encoder()
    together = encoder.fit_transform(frame)
    assert np.isfinite(together).all()
    assert together.shape[1] == len(encoder.get_feature_names_out(["t"]))
    np.testing.assert_allclose(encoder.transform(frame[-1:]), together[-1:], atol=1e-6)


def test_a_date_gives_its_elapsed_time_weekday_month_and_hour():
    dates = ["2024-01-01 00:00", "2024-02-03 23:00", None]  # a Monday and a Saturday
    frame = pd.DataFrame({"d": pd.to_datetime(dates)})
    encoder = Encoder().fit(frame)
    table = pd.DataFrame(encoder.transform(frame), columns=encoder.get_feature_names_out(["d"]))
    assert table.round(3).to_dict("list") == {
        "d days": [0, 33.958, 16.979],
        "d weekday=Mon": [1, 0, 0],
        "d weekday=Sat": [0, 1, 0],
        "d month=1": [1, 0, 0],
        "d month=2": [0, 1, 0],
        "d hour=0": [1, 0.5, 0],
        "d hour=22": [0, 0.5, 0],
        "d days=(missing)": [0, 0, 1],
    }


def features_of(texts, **params):
    frame = pd.DataFrame({"t": texts})
    step = Characters(column="t", **params).fit(frame)
    names = np.array(step.get_feature_names_out())
    return [names[row.indices].tolist() for row in step.transform(frame)]


def test_a_given_name_leaves_out_the_surname():
    assert features_of(["赵建军", "李冰", "欧阳雪琪"], skip=1, last=2) == [
        ["t[0]=建", "t[1]=军"],
        ["t[0]= ", "t[1]=冰"],
        ["t[0]=雪", "t[1]=琪"],
    ]


def test_other_text_counts_from_the_start():
    assert features_of(["ab", None, "𠮷"]) == [["t[0]=a", "t[1]=b"], [], ["t[0]=𠮷"]]


def test_normalize_does_not_clip_and_zeroes_a_constant_column():
    scaler = Normalize().fit([[1, 5], [3, 5]])
    assert scaler.transform([[2, 5], [7, 8]]).tolist() == [[0.5, 0], [3, 0]]


def test_normalize_keeps_sparse_data_sparse():
    scaled = Normalize().fit_transform(sparse.csr_matrix([[-4.0, 0], [2, 5]]))
    assert scaled.toarray().tolist() == [[-1, 0], [0.5, 1]]
