"""Each file is read back by a parser that did not write it."""

import csv
import re
import zipfile

import duckdb
import igraph
import networkx
import pandas as pd
import pyarrow as pa
import pybtex.database
import pytest
from python_calamine import CalamineWorkbook

from fieldrank.errors import RequestError
from fieldrank.exports import workbook

TITLE = '=1+1 </data> "50%" & {a_b `é` \\end'
PAPERS = {
    "a": {
        "title": TITLE,
        "authors": [{"_id": "x", "name": "Research and Development"}],
        "doi": "10.1000/a_{b",
    },
    "b": {
        "references": ["a"],
        "authors": [{"_id": "y", "name": "Author Ëx"}],
        "venue": {"raw": "Conference"},
    },
    "c": {"references": ["a", "b"], "authors": [{"_id": "y", "name": "Author Ëx"}]},
}


def test_every_format_reads_back(cli, dump, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("load", dump(PAPERS))
    # A load takes markup out of titles.
    cli(
        "query",
        "--write",
        "--cypher",
        "MATCH (p:Paper {id: 'a'}) SET p.title = $title",
        f"--param=title={TITLE}",
    )
    cli("rank", "--method", "citations", "--method", "phocus")
    for name in ("p.csv", "p.parquet", "p.graphml", "p.bib", "p.xlsx"):
        cli("export", name, "--by", "citations")
    assert "refuse" not in cli("export", "v", "--format", "vosviewer").stderr
    assert "it needs three items" in cli("export", "few", "--format", "vosviewer", "-n", "2").stderr
    cli("export", "authors.csv", "--kind", "authors", "--by", "citations")
    cli("export", "citations.parquet", "--kind", "citations", "-n", "2")

    assert pd.read_csv("p.csv")[["id", "title", "citations"]].to_numpy().tolist()[0] == ["a", f"'{TITLE}", 2]
    assert pd.read_csv("authors.csv")[["id", "citations"]].to_numpy().tolist() == [["x", 2], ["y", 1]]
    assert duckdb.sql("SELECT title, authors FROM 'p.parquet'").fetchall()[0] == (
        TITLE,
        ["Research and Development"],
    )
    assert duckdb.sql("SELECT citing, cited FROM 'citations.parquet'").fetchall() == [("b", "a")]

    sheets = pd.read_excel("p.xlsx", sheet_name=None, engine="calamine")
    assert list(sheets) == ["Papers", "Authors", "Organizations", "Venues", "Notes"]
    assert sheets["Papers"][["id", "title", "citations"]].to_numpy().tolist()[0] == ["a", TITLE, 2]
    assert sheets["Authors"][["id", "citations"]].to_numpy().tolist() == [["x", 2], ["y", 1]]
    assert "It uses the 3 citations" in sheets["Notes"].to_csv()

    graph = networkx.read_graphml("p.graphml")
    ids = dict(graph.nodes(data="paper_id"))
    assert {(ids[citing], ids[cited]) for citing, cited in graph.edges} == {
        ("b", "a"),
        ("c", "a"),
        ("c", "b"),
    }
    assert igraph.Graph.Read_GraphML("p.graphml").vs["label"][0] == TITLE

    entries = pybtex.database.parse_file("p.bib").entries
    assert list(entries) == ["development2000", "ex2000", "ex2000-2"]
    first = entries["development2000"]
    assert first.fields["title"] == r'{=1+1 </data> "50\%" \& \textbraceleft{}a\_b `é` \textbackslash{}end}'
    assert len(first.persons["author"]) == 1
    assert entries["ex2000"].type == "inproceedings"

    with (tmp_path / "v-map.txt").open(newline="") as file:
        items = list(csv.DictReader(file, delimiter="\t"))
    assert [float(item["weight<citations>"]) for item in items] == [2, 1, 0]
    assert len({item["label"] for item in items}) == 3
    assert "</data>" not in items[0]["description"]
    assert pd.read_csv("v-network.txt", sep="\t", header=None).to_numpy().tolist() == [
        [1, 2, 1],
        [1, 3, 1],
        [2, 3, 1],
    ]


def test_a_map_without_a_link_is_said_to_be_refused(cli, dump, tmp_path):
    cli("run", dump({"a": {}, "b": {}, "c": {}}), "--method", "citations")
    assert "it needs a link" in cli("export", tmp_path / "v", "--format", "vosviewer").stderr


def test_a_workbook_keeps_text_as_text_within_excels_limits(tmp_path):
    texts = ["=1+1", "{=A1}", "007", "https://example.org", "<r><t>a</t> & b</r>", "_x0041_", "𝒜" * 20_000]
    workbook.write_workbook({"papers": pa.table({"title": texts})}, [], tmp_path / "a.xlsx")
    _, *cells, long = CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0).to_python()
    assert [cell.rstrip() for [cell] in cells] == texts[:-1]
    assert long == ["𝒜" * 16_383 + "…"]
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        sheet = archive.read("xl/worksheets/sheet1.xml")
    assert not re.search(rb"<f[ >]", sheet)
    assert b"hyperlink" not in sheet
    workbook.check_size("papers", 1_048_575)
    with pytest.raises(RequestError, match="1,048,576 papers"):
        workbook.check_size("papers", 1_048_576)


def test_a_field_is_exported_in_the_order_of_top(demo_cli, demo_field, tmp_path):
    demo_cli("export", tmp_path / "p.parquet", "--field", demo_field)
    top, exported = (
        demo_cli.rows("top", "--all", "--field", demo_field),
        pd.read_parquet(tmp_path / "p.parquet"),
    )
    assert list(exported["id"]) == [row["id"] for row in top]
    assert list(exported["influence"]) == pytest.approx([row["score"] for row in top])


@pytest.mark.parametrize("command", ["export", "report"])
def test_another_file_is_not_overwritten(demo_cli, tmp_path, command):
    (tmp_path / "mine.csv").write_text("mine")
    assert "--force" in demo_cli(command, tmp_path / "mine.csv", fails=True).stderr
    assert (tmp_path / "mine.csv").read_text() == "mine"
