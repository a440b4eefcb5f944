import json

import pytest

from fieldrank import lookup
from fieldrank.errors import RequestError
from tests.zenodo_stand_in import zenodo


def write_dump(path, *papers):
    """Each paper is its id and its authors, as an id, a name and an affiliation."""
    records = [
        {
            "id": id,
            "title": f"Tides {id}",
            "year": 2000,
            "venue": {"raw": f"Tides {2000 + number}"},
            "authors": [{"id": key, "name": name, "org": org} for key, name, org in authors],
        }
        for number, (id, *authors) in enumerate(papers)
    ]
    path.write_text(json.dumps(records))
    return path


def papers_by_name(cli):
    return {row["name"]: row["papers"] for row in cli.rows("organizations", "--all")}


def test_what_was_merged_is_shown_and_corrections_outlast_loads(cli, workspace, tmp_path):
    first = write_dump(
        tmp_path / "first.json",
        ("p1", ("a1", "Ann Ash", "Harrowgate University"), ("b", "Bo Elm", "Oak Inc.")),
        ("p2", ("a1", "Ann Ash", "Dept. of Law, Harrowgate Univ.")),
        ("p3", ("a2", "Ann Ash", "Harrowgate University Hospital")),
        ("p5", ("b", "Bo Elm", "Oak Inc.")),
    )
    cli("load", first)
    assert papers_by_name(cli) == {
        "Harrowgate University": 2,
        "Oak Inc": 2,
        "Harrowgate University Hospital": 1,
    }
    shown = cli.rows("organizations", "show", "harrowgate university")
    assert [row["affiliation"] for row in shown] == [
        "Dept. of Law, Harrowgate Univ.",
        "Harrowgate University",
    ]
    assert cli.rows("organizations", "doubles", "venues") == []
    assert cli("organizations", "--format", "json", "doubles", "venues").stdout == "[]\n"

    for kind in ("authors", "organizations"):
        (tmp_path / "c.csv").write_text(cli("organizations", "doubles", kind, "--format", "csv").stdout)
        cli("organizations", "correct", tmp_path / "c.csv")
    assert [row["kind"] for row in cli.rows("organizations", "corrections")] == ["author", "organization"]

    cli("load", write_dump(tmp_path / "second.json", ("p4", ("c", "Cy Fir", "Harrowgate Univ. Hospital"))))
    assert papers_by_name(cli) == {"Harrowgate University": 4, "Oak Inc": 2}
    written = "MATCH (a:Author) RETURN a.name AS name, COUNT { (a)-[:WROTE]->() } AS papers ORDER BY name"
    assert [tuple(row.values()) for row in workspace.graph.run(written, {}, write=False)] == [
        ("Ann Ash", 3),
        ("Bo Elm", 2),
        ("Cy Fir", 1),
    ]

    (tmp_path / "none.csv").write_text("kind,action,name,to\n")
    assert cli.rows("organizations", "correct", tmp_path / "none.csv", "--replace") == []
    assert papers_by_name(cli)["Harrowgate University Hospital"] == 2


def test_rules_given_before_the_first_load_need_their_files_no_more(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("FIELDRANK_CACHE", str(tmp_path / "cache"))
    release = "id,name,aliases,types,country.country_code\n"
    release += "https://ror.org/0a,Ash Academy,Elm College,Healthcare,PE\n"
    (rules := tmp_path / "c.csv").write_text("action,name,to\nrename,Oak Inc,Oak\n")
    with zenodo(monkeypatch, release):
        cli("organizations", "ror")
    cli("organizations", "correct", rules)
    rules.unlink()
    cli("load", write_dump(tmp_path / "d.json", ("p", ("a", "Ann", "Elm College"), ("b", "Bo", "Oak Inc."))))
    assert [(row["id"], row["name"], row["country"], row["kind"]) for row in cli.rows("organizations")] == [
        ("oak", "Oak", None, "company"),
        ("ror:0a", "Ash Academy", "PE", "hospital"),
    ]
    assert cli.rows("organizations", "ror", "--forget") == [{"records": 0, "organizations": 2, "matched": 0}]
    assert "either" in cli("organizations", "ror", __file__, "--forget", fails=True).stderr


def test_an_exact_or_much_larger_match_settles_a_name(cli, workspace, tmp_path):
    many = [(f"p{number}", ("a", "Ann Birchall", "Ada Birchall University")) for number in range(10)]
    few = [
        ("q1", ("b", "Bo Birchall", "Ada Birchall Foundation")),
        ("q2", ("c", "Cy Fir", "Oak Tree Inc")),
        ("q3", ("d", "Di Fir", "Oak Tree College")),
    ]
    cli("load", write_dump(tmp_path / "d.json", *many, *few))
    graph = workspace.graph
    for text in ("Ada Birchall", "Univ. Ada Birchall"):
        assert lookup.find(graph, "organization", text).name == "Ada Birchall University"
    assert lookup.find(graph, "organization", "ada birchall foundation").size == 1
    assert lookup.find(graph, "author", "Birchall").name == "Ann Birchall"
    for kind, text in (("organization", "Oak"), ("author", "Fir")):
        with pytest.raises(RequestError, match="could be several"):
            lookup.find(graph, kind, text)
