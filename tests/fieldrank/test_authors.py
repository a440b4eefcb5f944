import csv
import io
from unicodedata import normalize


def paper(year, id, name="Ida Quillon", place="Aalto University", **more):
    own = {"name": name, "org": place} | ({"_id": id} if id else {})
    return {"year": year, "authors": [own, {"_id": "eli", "name": "Eli Marsh"}], **more}


def test_a_person_is_joined_across_loads_shown_and_parted_again(cli, workspace, dump, tmp_path):
    def read(query):
        return [list(row.values()) for row in workspace.graph.run(query, {}, write=False)]

    person = """
        MATCH (a:Author) WHERE a.name CONTAINS 'Quillon'
        RETURN a.id, a.first_year, a.last_year, a.organization, a.note ORDER BY a.id
    """
    alone = {"year": 2010, "authors": [{"_id": "z9", "name": "Ida Quillon"}]}
    cli("load", dump({"a": paper(2001, "x2"), "z": alone}))
    cli("query", "--write", "--cypher", "MATCH (a:Author {id: 'x2'}) SET a.note = 'ours'")
    later = {
        "b": paper(2005, "x1", references=["a"]),
        "c": paper(2008, None, "Quillon, I.", "Lund University"),
    }
    cli("load", dump(later))
    assert read(person) == [["x1", 2001, 2008, "lund-university", "ours"], ["z9", 2010, 2010, None, None]]

    [joined] = cli.rows("authors")
    assert (joined["name"], joined["papers"], joined["spellings"]) == (
        "Ida Quillon",
        3,
        ["Ida Quillon", "Quillon, I."],
    )
    assert joined["why"].startswith("co-authors, affiliation, self-citations")
    [doubt] = cli.rows("authors", "doubles")
    assert (doubt["name"], doubt["to"], doubt["this"]) == ("aminer:z9", "aminer:x1", "Ida Quillon")
    assert 0.2 < doubt["confidence"] <= 0.5

    parts = list(csv.DictReader(io.StringIO(cli("authors", "show", "x2", "--format=csv").stdout)))
    [leaving] = [row for row in parts if row["name"] == "aminer:x2"]
    with (path := tmp_path / "split.csv").open("w", newline="") as file:
        csv.writer(file).writerows([leaving, leaving.values()])
    assert "Ida Quillon" in cli("authors", "correct", path).stdout
    assert [row[0] for row in read(person)] == ["x1", "x2", "z9"]


def test_a_correction_finds_a_name_however_its_accents_are_encoded(cli, dump, tmp_path):
    names = {"NFC": "Zoë Quillon", "NFD": "René Tarn"}
    cli("load", dump({form: paper(2001, form, normalize(form, name)) for form, name in names.items()}))
    rows = f"rename,{normalize('NFD', names['NFC'])},First\nrename,{normalize('NFC', names['NFD'])},Second\n"
    (path := tmp_path / "names.csv").write_text(f"action,name,to\n{rows}", encoding="utf-8")
    cli("authors", "correct", path)
    found = cli.rows("query", "--cypher", "MATCH (a:Author) RETURN a.name AS name ORDER BY name")
    assert [row["name"] for row in found] == ["Eli Marsh", "First", "Second"]


def test_a_self_citation_is_one_by_the_same_person(cli, workspace, dump):
    def by(id, name, *cited):
        return {"authors": [{"_id": id, "name": name}], "references": cited}

    papers = {
        "a": by("1", "Lei Wang"),
        "b": by("2", "Lei Wang", "a"),
        "c": by("3", "Ida Quillon"),
        "d": by("4", "Ida Quillon", "c"),
    }
    cli("load", dump(papers))
    query = """
        MATCH (p)-[c:CITES]->(q)
        RETURN p.id AS id, c.self_citation AS own, EXISTS { (p)<-[:WROTE]-()-[:WROTE]->(q) } AS same
    """
    rows = workspace.graph.run(query, {}, write=False)
    assert {tuple(row.values()) for row in rows} == {("b", False, False), ("d", True, True)}


def test_a_deleted_author_stays_deleted_when_joined_to_another(cli, workspace, dump):
    cli("load", dump({"a": paper(2001, "x2")}))
    cli("query", "--write", "--cypher", "MATCH (a:Author {id: 'x2'}) DETACH DELETE a")
    cli("load", dump({"b": paper(2005, "x1", references=["a"])}))
    query = "MATCH (a:Author {name: 'Ida Quillon'})-[:WROTE]->(p) RETURN a.id AS author, p.id AS paper"
    assert workspace.graph.run(query, {}, write=False) == [{"author": "x1", "paper": "b"}]
