import csv
import gzip
import json
from types import SimpleNamespace

import pytest

from fieldrank.admin.train import apart_from
from fieldrank.etl.labels.records import LabelledCitation
from fieldrank.models.phocus import fine_tuning
from fieldrank.models.phocus.contribution import read_citations
from fieldrank.models.phocus.mentions import CitedWork, Mention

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


def write_sample(sets, folder):
    """A few rows of each public set, in its own layout."""
    lines = {
        "umich/corpus.tsv.gz": slice(0, 2000, 18),
        "finecite/train.jsonl.gz": slice(0, None, 80),
        "finecite/test.jsonl.gz": slice(2),
        "athar/sentiment.tsv.gz": slice(8),
        "scicite/train.jsonl.gz": slice(8),
    }
    tables = {"acl-arc/train.tsv.gz": 200, "acl-arc/soft-labels.tsv.gz": 200}
    tables |= {"3c/train_influence.csv.gz": 40, "3c/train_purpose.csv.gz": 1}
    for name in [*lines, *tables]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name in lines:
            with gzip.open(sets / name) as whole, gzip.open(folder / name, "wb") as part:
                part.writelines(whole.readlines()[lines[name]])
            continue
        dialect = {"delimiter": "\t" if ".tsv" in name else ","}
        with (
            gzip.open(sets / name, "rt", newline="") as whole,
            gzip.open(folder / name, "wt", newline="") as part,
        ):
            header, *rows = csv.reader(whole, **dialect)
            kept = [row for place, row in enumerate(rows) if place // 3 % tables[name] == 0]
            csv.writer(part, **dialect).writerows([header, *kept])


def test_a_sample_of_the_public_sets_makes_models_and_scores(run, shared_data, tmp_path, monkeypatch):
    monkeypatch.setattr(fine_tuning, "EPOCHS", 1)
    monkeypatch.setattr(fine_tuning, "LAYERS", 1)
    monkeypatch.setattr(fine_tuning, "_ROWS_WITH_STANCE", 2)
    write_sample(shared_data / "citations", tmp_path / "data/citations")
    result = run("train", "--data", tmp_path / "data", "--output", tmp_path / "models", "--format", "json")
    rows = json.loads(result.stdout)
    for step in ("context", "span", "four classes", "polarity", "order", "class of a work"):
        models = {row["model"].partition(":")[0] for row in rows if row["step"] == step}
        assert {"Fieldrank", "floor"} <= models
    assert all(0 <= row["value"] <= 1 for row in rows)
    works = [CitedWork([Mention(["We use the solver of [1]."], 0)])]
    assert read_citations(works, tmp_path / "models") != read_citations(works)


def test_a_request_that_cannot_be_met_says_why(run, tmp_path):
    output = "--output", tmp_path / "models"
    assert "--labels FILE or --data" in run("train", *output, fails=True).stderr
    assert "lacks the labelled sets 3c" in run("train", "--data", tmp_path, *output, fails=True).stderr
    (tmp_path / "flat.csv").write_text("sentence,citing,importance\nA [1].,p,1\nB [2].,p,1\n")
    assert "no order to learn" in run("train", "--labels", tmp_path / "flat.csv", *output, fails=True).stderr


def test_tuning_leaves_out_the_tests_papers_and_sentences():
    test = LabelledCitation(["First words.", "Other words."], cited="X", cited_author="Lind", cited_year=1990)
    kept = [
        LabelledCitation(["Fresh."], cited="Y", cited_author="Lind", cited_year=1999),
        LabelledCitation(["New."]),
    ]
    dropped = [
        LabelledCitation(["(Other) words"]),
        LabelledCitation(["Fresh."], cited="X"),
        LabelledCitation(["Fresh."], cited_author="Lind", cited_year=1991),
        LabelledCitation(["Fresh."], cited_author="Lind"),
    ]
    assert apart_from(kept + dropped, [test, LabelledCitation(["No cited paper."])]) == kept
