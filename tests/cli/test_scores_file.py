import json
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats
from stored_runs import store_run

# Table 6 of Demšar, JMLR 7 (2006): the AUC of four variants of C4.5.
DEMSAR = Path(__file__).parent / "scores" / "demsar-2006-table-6.csv"
OURS = [0.70, 0.72, 0.71]


@pytest.fixture
def compare(cli):
    def call(text, *options):
        Path("q.csv").write_text(text, encoding="utf-8")
        return cli("compare", "--scores", "q.csv", *options, "--format", "json")

    return call


def table_of(done):
    assert done.code == 0, done.err
    return json.loads(done.out)["tables"][0]


def means(done):
    return {(row["dataset"], row["method"]): row["mean"] for row in table_of(done)["rows"]}


def test_demsars_table(compare):
    table, frame = table_of(compare(DEMSAR.read_text())), pd.read_csv(DEMSAR, index_col=0)
    assert table["ranking"]["p"] == pytest.approx(stats.friedmanchisquare(*frame.T.values).pvalue)
    assert table["ranking"]["critical_difference"] == pytest.approx(1.25, abs=0.005)
    assert table["against_baseline"]["C4.5+m"]["by_mean"] == {"wins": 10, "ties": 2, "losses": 2}
    assert table["against_baseline"]["C4.5+m"]["wilcoxon_p"] < 0.05
    assert table["against_baseline"]["C4.5+m+cf"]["wilcoxon_p_holm"] < 0.05
    assert "C4.5+m+cf" in table["conclusion"].partition(" beat")[0]
    # The paper ranks two scores on voting apart that it prints alike.
    untied = table_of(compare(DEMSAR.read_text().replace("0.975,0.975", "0.9751,0.975")))
    ranks = list(untied["ranking"]["mean_ranks"].values())
    assert ranks == pytest.approx([3.143, 2.000, 2.893, 1.964], abs=0.0005)


@pytest.mark.parametrize(
    "text",
    [
        "dataset,a,b\nx,0.9,0.85\ny,0.7,0.755\n",
        ",a,b\nx,90,85\ny,70,75.5\nAverage,80,80.25\n",
        "data;a;b\nx;90,0 ± 1,5;85\ny;70*;75,5 (1)\n",
        "name,a,b\nx,90%,0.85\ny,70 ± 2%,75.5%\n",
        "Table 3\n\ndataset,a,b\nx,90,85\ny,70,75.5\n",
        "classifier,x,y\na,90,70\nb,85,75.5\n",
        "classifier_name,dataset_name,accuracy\na,x,.9\nb,x,.85\na,y,.7\nb,y,.755\n",
        "set\tlearner\tresult\nx\ta\t90\nx\tb\t85\ny\ta\t70\ny\tb\t75.5\n",
        "dataset,method,metric,mean,sd\nx,a,f1,.9,0\nx,b,f1,.85,0\ny,a,f1,.7,0\ny,b,f1,.755,0\n"
        "x,a,mcc,.1,0\n",
    ],
)
def test_every_way_to_write_one_table(compare, text):
    expected = {("x", "a"): 0.9, ("x", "b"): 0.85, ("y", "a"): 0.7, ("y", "b"): 0.755}
    assert means(compare(text)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "first"), [([], "b"), (["--metric", "error"], "a"), (["--metric", "log_loss"], "a")]
)
def test_the_metric_gives_the_direction_and_plain_numbers_stay(compare, options, first):
    table = table_of(compare("dataset,a,b\nx,0.5,3.2\ny,150,250\n", *options))
    assert table["ranking"]["mean_ranks"][first] == 1
    assert [row["mean"] for row in table["rows"]] == [0.5, 3.2, 150, 250]


def test_beside_runs_they_are_marked_ranked_and_never_paired(compare):
    store_run("r", {name: {"ours": OURS} for name in ("breast-cancer", "iris", "wine", "heart")})
    text = "dataset,ours\nBreast Cancer,99\nIRIS,98\nwine,–\nzoo,90\n"
    table = table_of(compare(text, "r"))
    theirs = [row for row in table["rows"] if row["quoted"]]
    assert [(row["method"], row["mean"]) for row in theirs] == [
        ("ours (quoted)", mean) for mean in (0.99, 0.98, None, None)
    ]
    assert not any(row["p"] or row["verdict"] or row["decision"] for row in theirs)
    assert table["ranking"]["mean_ranks"] == {"ours": 2, "ours (quoted)": 1}
    notes = " ".join(table["notes"])
    assert (
        "no dataset of that name: zoo" in notes and "heart: ours (quoted) has no accuracy" in notes
    )
    against_them = table_of(compare(text, "r", "--baseline", "ours (quoted)"))
    assert not any(row["p"] for row in against_them["rows"])


def test_the_users_own_metric_is_never_read_as_percent(compare):
    cost = {"metrics": [{"name": "nowhere.cost", "lower_is_better": True}]}
    store_run("r", {"d": {"ours": [30, 31]}}, metric="cost", config=cost)
    assert means(compare("dataset,theirs\nd,25\n", "r"))["d", "theirs (quoted)"] == 25


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("dataset,a,b\nx,90,85\ny,0.7,75\n", [], "line 3, column 'a': 0.7 stands among"),
        ("dataset,a,b\nx,90,85\ny,70,oops\n", [], "line 3, column 'b': 'oops' is no score"),
        ("dataset,a,b\nx,90,85\nX,70,75\n", [], "already has a score"),
        ("dataset,a,b\nx,90,85\n,70,75\n", [], "Give every row its name"),
        ("x,0.9,0.8\ny,0.7,0.6\n", [], "Give a header"),
        ("dataset,a,b\nx,,\n", [], "holds no score"),
        ("dataset,method,p,q\nx,a,1,2\n", [], "which column"),
        ("dataset,a\nx,90\n", ["--dataset", "z"], "has no 'z'"),
        ("dataset,a\nx,90\n", ["--metric", "acuracy"], "Did you mean 'accuracy'"),
        ("dataset,a\nx,90\n", ["--metric", "all"], "one metric"),
        ("dataset,a\nx,90\n", ["r"], "no dataset of q.csv (x)"),
        ("dataset,a\nd,190\n", ["r"], "accuracy cannot be 190"),
        ("dataset,method,error\nd,a,10\n", ["r"], "holds error"),
        ("dataset,a\nd,90\n", ["r", "--against", "r"], "leave out --scores"),
        ("dataset,a\n" + "".join(f"d{i},90\n" for i in range(501)), [], "limits"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_refused(compare, text, options, words):
    store_run("r", {"d": {"ours": OURS}})
    done = compare(text, *options)
    assert (done.code, done.out) == (2, "")
    assert words in done.err
