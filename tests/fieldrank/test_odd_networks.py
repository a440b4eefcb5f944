"""Tiny and odd networks get a sensible result from every command, or the reason why there is none."""

import csv
import re

import pytest

from fieldrank.ranking.methods import METHODS

ASH = [{"_id": "ash", "name": "Author Ash", "org": "Alpha University"}]
NETWORKS = {
    "one paper": {"a": {}},
    "no citations": {"a": {"authors": ASH}, "b": {"year": None, "title": None}},
    "one year, a cycle, no organizations": {
        "a": {"references": ["b", "c"]},
        "b": {"references": ["a", "c"]},
        "c": {"references": ["c"]},
    },
    "no years, all alike": {
        id: {"year": None, "title": "Same", "authors": ASH, "references": ["a"]} for id in "abcdefghijkl"
    },
}

# A mean of nothing, or a division by 0, warns before it prints as NaN.
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("papers", NETWORKS.values(), ids=NETWORKS)
def test_every_command_copes(cli, dump, papers, tmp_path):
    # The averaged embeddings take long on more than a few papers.
    methods = [
        name for name, each in METHODS.items() if len(papers) <= 3 or not (each.network and each.random)
    ]
    chosen = [f"--method={name}" for name in methods]
    cli("run", dump(papers), *chosen)
    for method in methods:
        scores = {row["id"]: row["score"] for row in cli.rows("top", "--all", "--by", method)}
        assert scores.keys() == papers.keys()
        parts = [row.get("contribution", 0) for row in cli.rows("explain", "a", "--by", method)]
        assert sum(parts) == pytest.approx(scores["a"], abs=1e-6), method

    affiliated = sum("authors" in paper for paper in papers.values())
    for kind, name in (("authors", "Ash"), ("organizations", "Alpha")):
        if affiliated:
            assert cli.rows("compare", kind, name)[0]["papers"] == affiliated
            assert cli.rows("explain", name)[0]["rank"] == 1
        else:
            assert f"No {kind[:-1]} has" in cli("compare", kind, name, fails=True).stderr

    citations = sum(cited != id for id, paper in papers.items() for cited in paper.get("references", []))
    counts = {"papers": len(papers), "citations": citations, "venues": 0}
    for kind, count in (counts | dict.fromkeys(["authors", "organizations"], min(affiliated, 1))).items():
        cli("export", tmp_path / f"{kind}.csv", "--kind", kind)
        assert len(rows_of(tmp_path / f"{kind}.csv")) == count
    for format in ("parquet", "graphml", "bibtex", "vosviewer"):
        assert f"from {len(papers)} papers" in cli("export", tmp_path / format, "--format", format).stderr

    for row in cli.rows("evaluate", "cascade", "--method", "influence", "--runs", 2, "--trials", 2):
        assert row["mean"] >= len(papers)
    (tmp_path / "known.csv").write_text("id\na\n")
    for row in cli.rows("evaluate", "truth", tmp_path / "known.csv", *chosen):
        assert 0 < row["average_precision"] <= 1
    assert re.search("no past to cut at|Choose another --cut", cli("evaluate", "backtest", fails=True).stderr)

    for options in [[], ["--organization", "Alpha"]][: 1 + bool(affiliated)]:
        cli("report", tmp_path / "report.html", *options)
        page = re.sub(
            '"data:[^"]*"|<script>.*</script>', "", (tmp_path / "report.html").read_text(), flags=re.S
        )
        assert "Audit of the data" in page
        assert not re.findall(r".{0,40}\b(?:nan|inf|None)\b", page)


def test_nothing_but_front_matter(cli, dump, tmp_path):
    cli("run", dump({"a": {"title": "Table of Contents", "authors": ASH}}), "--method", "citations")
    assert cli.rows("top") == []
    assert "Tables do not list this paper" in cli("explain", "a").stderr
    assert "no paper in the corpus to compare" in cli("compare", "organizations", "Alpha", fails=True).stderr
    assert "none can lead" in cli("evaluate", fails=True).stderr
    assert "from 0 papers" in cli("export", tmp_path / "papers.graphml").stderr
    cli("report", tmp_path / "report.html")
    assert "No paper here has a score" in (tmp_path / "report.html").read_text()
