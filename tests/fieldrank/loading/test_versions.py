"""What a later record, notice or deletion does to what is loaded."""

import json

from fieldrank.demo.corpus import write_dump
from fieldrank.fulltexts.loading import load

CITATIONS = "MATCH (a)-[:CITES]->(b) RETURN a.title, b.title"
ANN = {"_id": "ann", "name": "Ann Ash", "org": "University of Lowtown", "orcid": "0000-0002-0000-0001"}


def test_what_a_record_leaves_out_erases_nothing(workspace, dump, paper, query):
    whole = paper("a", "b", "c", authors=[ANN], year=1999, abstract="Long", venue={"raw": "Tests"})
    load(workspace, [dump([whole, paper("b"), paper("c")])])
    told = load(workspace, [dump([{"_id": "a", "year": 2001, "authors": [{"name": "Ann Ash"}]}])]).notes[0]
    assert "Added nothing. Changed 1 paper, 1 author. Removed nothing." in told
    assert query(
        "MATCH (o)<-[:AFFILIATED_WITH]-(p)<-[:WROTE]-(a), (p)-[:PUBLISHED_IN]->(v) "
        "RETURN p.title, p.year, p.abstract, a.id, a.orcid, o.name, v.name, COUNT { (p)-[:CITES]->() }"
    ) == {("On a", 2001, "Long", "ann", ANN["orcid"], "University of Lowtown", "Tests", 2)}
    told = load(workspace, [dump([paper("a", "c", "d"), paper("d")])]).notes[0]
    assert "Added 1 paper, 1 citation. Changed nothing. Removed 1 citation." in told
    assert query(CITATIONS) == {("On a", "On c"), ("On a", "On d")}


def test_a_truncated_list_of_authors_does_not_replace_a_whole_one(workspace, dump, paper, query):
    crowd = [{"name": f"Author {number}x"} for number in range(130)]
    load(workspace, [dump([paper("a", authors=crowd), paper("a", authors=crowd[:100])])])
    assert query("MATCH ()-[w:WROTE]->() RETURN count(w)") == {(130,)}


def test_files_with_numberings_of_their_own_are_all_kept(workspace, tmp_path, query, empty):
    def text(name, *papers):
        lines = (
            f"#*{name} {id}\n#@Author {name}son\n#index{id}\n" + "".join(f"#%{each}\n" for each in cited)
            for id, *cited in papers
        )
        (path := tmp_path / name).write_text("\n".join(lines))
        return path

    files = [text("Elm", [1], [2, 1], [3, 1]), text("Oak", [1, 2, 3], [2], [4, 1]), text("Fir", [1], [2, 1])]
    expected = {
        ("Elm 2", "Elm 1"),
        ("Elm 3", "Elm 1"),
        ("Oak 1", "Oak 2"),
        ("Oak 4", "Oak 1"),
        ("Fir 2", "Fir 1"),
    }
    for loads in ([[file] for file in files], [files]):
        empty()
        notes = [note for paths in loads for note in load(workspace, paths).notes]
        assert any("id of another" in note for note in notes)
        assert "unchanged" in load(workspace, files[1:2]).notes[0]
        assert (query(CITATIONS), query("MATCH (p:Paper) RETURN count(p)")) == (expected, {(8,)})


def test_one_paper_with_anothers_id_keeps_its_citers_and_references(workspace, dump, paper, query):
    load(workspace, [dump([paper("a", authors=[ANN]), paper("b", "a"), paper("c")])])
    other = paper("a", "c", authors=[{"name": "Bo Birch"}]) | {"title": "Unrelated"}
    load(workspace, [dump([other, paper("d", "a", "b")])])
    assert query(CITATIONS) == {
        ("On b", "On a"),
        ("Unrelated", "On c"),
        ("On d", "Unrelated"),
        ("On d", "On b"),
    }


def test_only_generated_papers_make_way(workspace, dump, paper, query, tmp_path, cli):
    (folder := tmp_path / "mixed").mkdir()
    write_dump(folder / "generated.v13.json")
    cli("run", folder, "--keyword=caching", "--method=citations")
    dump([paper("a")], "mixed/real.jsonl")
    load(workspace, [folder])
    assert query("MATCH (n:Paper|Author|Field|FieldrankRanking) RETURN n.id") == {("a",)}
    cli("field", "create", "mine", "--keyword=on")
    load(workspace, [dump([paper("generated-0000", "a")])])
    load(workspace, [dump([paper("b", "a")])])
    assert query("MATCH (n:Paper|Field) RETURN coalesce(n.id, n.name)") == {
        ("a",),
        ("b",),
        ("generated-0000",),
        ("mine",),
    }
    assert "holds real papers" in cli("demo", fails=True).stderr


def test_the_latest_notice_stands_in_any_order(workspace, dump, paper, query, tmp_path, empty):
    rows = ["1,10.1000/a,Retraction", "2,10.1000/b,Retraction", "3,10.1000/a,Reinstatement"]
    files = [dump([paper(id, doi=f"10.1000/{id}") for id in "abc"])]
    for count in (2, 3):
        files.append(tmp_path / f"{count}.csv")
        files[-1].write_text("\n".join(["Record ID,OriginalPaperDOI,RetractionNature", *rows[:count]]))
    for order in (files, files[::-1]):
        empty()
        for file in order:
            load(workspace, [file])
        assert query("MATCH (p:Paper) WHERE p.retracted OR NOT p.listed RETURN p.id") == {("b",)}


def test_a_work_that_its_source_deleted_leaves_whenever_the_list_comes(workspace, tmp_path, query, empty):
    address = "https://openalex.org/W{}".format
    works, deleted = tmp_path / "works.jsonl", tmp_path / "deleted_ids.csv"
    lines = (
        {"id": address(n), "title": f"W{n}", "referenced_works": [address(1), address(2)]} for n in (1, 2, 3)
    )
    works.write_text("\n".join(map(json.dumps, lines)))
    deleted.write_text(f"work_id,deleted_date\n{address(2)},2026-01-01\n")
    for loads in ([[works], [deleted]], [[deleted], [works]], [[works, deleted]]):
        empty()
        for paths in loads:
            load(workspace, paths)
        assert query("MATCH (p:Paper) RETURN p.id, p.pending") == {
            (id, ("openalex:W2",)) for id in ("W1", "W3")
        }


def test_an_abstract_waits_for_its_paper(workspace, dump, query):
    load(
        workspace,
        [dump([{"corpusid": id, "abstract": f"About {id}", "openaccessinfo": {}} for id in (1, 2)])],
    )
    load(workspace, [dump([{"corpusid": 1, "title": "One", "year": 2000}])])
    assert query("MATCH (p:Paper) RETURN p.title, p.abstract") == {("One", "About 1")}
