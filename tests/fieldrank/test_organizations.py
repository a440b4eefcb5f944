import json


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
        ("p3", ("", "A. Ash", "Harrowgate University Hospital"), ("b", "Bo Elm", "Oak Inc.")),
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

    for kind in ("organizations", "authors"):
        (tmp_path / "c.csv").write_text(cli("organizations", "doubles", kind, "--format", "csv").stdout)
        cli("organizations", "correct", tmp_path / "c.csv")
    assert [row["kind"] for row in cli.rows("organizations", "corrections")] == ["organization", "author"]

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
    (ror := tmp_path / "ror.csv").write_text("id,name,aliases\nhttps://ror.org/0a,Ash Academy,Elm College\n")
    (rules := tmp_path / "c.csv").write_text("action,name,to\nrename,Oak Inc,Oak\n")
    cli("organizations", "ror", ror)
    cli("organizations", "correct", rules)
    ror.unlink()
    rules.unlink()
    cli("load", write_dump(tmp_path / "d.json", ("p", ("a", "Ann", "Elm College"), ("b", "Bo", "Oak Inc."))))
    assert [(row["id"], row["name"]) for row in cli.rows("organizations")] == [
        ("oak", "Oak"),
        ("ror:0a", "Ash Academy"),
    ]
    assert cli.rows("organizations", "ror", "--forget") == [{"records": 0, "organizations": 2, "matched": 0}]
    assert "either" in cli("organizations", "ror", fails=True).stderr
