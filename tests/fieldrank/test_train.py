import json
from types import SimpleNamespace

import pytest

from etl.labels.records import LabelledCitation
from fieldrank.train import apart_from
from models.phocus.contribution import read_citations
from models.phocus.mentions import CitedWork, Mention

THINGS = ["Snow", "Rain", "Hail", "Fog", "Dew", "Ice", "Wind", "Frost", "Sleet", "Mist", "Dust", "Smoke"]


@pytest.fixture
def run(cli_for, tmp_path):
    return cli_for(SimpleNamespace(home=tmp_path / "home"))


def train(run, folder, header, rows):
    (folder / "labels.csv").write_text("\n".join([header, *rows]))
    result = run(
        "train", "--labels", folder / "labels.csv", "--output", folder / "models", "--format", "json"
    )
    return {row["model"]: row["value"] for row in json.loads(result.stdout)}


def test_own_classes_change_the_readings(run, tmp_path):
    rows = [
        f"{thing} {text} [1].,[1],{label},{thing}"
        for thing in THINGS
        for text, label in (("is common in winter", "extends"), ("was measured using a probe", "uses"))
    ]
    scores = train(run, tmp_path, "sentence,marker,class,citing", rows)
    assert scores["yours, held out"] > scores["shipped"]
    works = [CitedWork([Mention(["Thunder is common in winter [1]."], 0)])]
    assert [read_citations(works, folder)[0].citation_class for folder in (None, tmp_path / "models")] == [
        1,
        3,
    ]
    again = run("train", "--labels", tmp_path / "labels.csv", "--output", tmp_path / "models", fails=True)
    assert "--force" in again.stderr


def test_own_importances_change_the_order(run, tmp_path):
    """The shipped ranker prefers the work with two mentions, and these labels the work with one."""
    rows = [
        f"{thing} is common in {season} [1].,{thing},{cited},{importance}"
        for thing in THINGS
        for season, cited, importance in (
            ("winter", "once", 1),
            ("spring", "twice", 0),
            ("autumn", "twice", 0),
        )
    ]
    scores = train(run, tmp_path, "sentence,citing,cited,importance", rows)
    assert scores["yours, held out"] > scores["shipped"]


def test_one_label_is_enough(run, tmp_path):
    (tmp_path / "one.csv").write_text("sentence,sentiment\nIt works well [1].,1\n")
    run("train", "--labels", tmp_path / "one.csv", "--output", tmp_path / "models")
    assert (tmp_path / "models/heads.safetensors").exists()


def test_a_request_that_cannot_be_met_says_why(run, tmp_path):
    output = "--output", tmp_path / "models"
    assert "--labels FILE or --data" in run("train", *output, fails=True).stderr
    assert "lacks the labelled sets 3c" in run("train", "--data", tmp_path, *output, fails=True).stderr
    (tmp_path / "flat.csv").write_text("sentence,citing,importance\nA [1].,p,1\nB [2].,p,1\n")
    assert "no order to learn" in run("train", "--labels", tmp_path / "flat.csv", *output, fails=True).stderr


def test_tuning_leaves_out_the_tests_papers_and_sentences():
    test = LabelledCitation(["First words.", "Other words."], cited="X", cited_author="Lind", cited_year=1990)
    kept = [LabelledCitation(["Fresh."], cited="Y", cited_author="Lind", cited_year=1999)]
    dropped = [
        LabelledCitation(["(Other) words"]),
        LabelledCitation(["Fresh."], cited="X"),
        LabelledCitation(["Fresh."], cited_author="Lind", cited_year=1991),
        LabelledCitation(["Fresh."], cited_author="Lind"),
        LabelledCitation(["Fresh."], citing="ranked"),
    ]
    assert apart_from(kept + dropped, [test], {"ranked"}) == kept
