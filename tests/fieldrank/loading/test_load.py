import csv
import shutil

import pytest

from fieldrank.errors import RequestError
from fieldrank.etl.errors import InputError
from fieldrank.etl.records import Author, Paper
from fieldrank.fulltexts.loading import load
from fieldrank.graphdb import records
from fieldrank.graphdb.load import bulk
from fieldrank.graphdb.store import Store
from fieldrank.loading.catching_up import drafting
from fieldrank.loading.changes import carry_out
from fieldrank.loading.opening import loaded
from fieldrank.loading.revising import revise
from fieldrank.models.phocus.bands import local_factor
from fieldrank.workspace import Workspace

CITATIONS = "MATCH (a)-[:CITES]->(b) RETURN a.id, b.id"


def reading(citation_class, **more):
    factor = 0.1 * citation_class + 0.3
    return {"citation_class": citation_class, "local_factor": factor, "sentences": ["As in [1]."]} | more


def resolve_everything_again(workspace):
    with drafting(workspace, "a test") as draft:
        draft.changed = None
        assert not any(tally.rows for tally in carry_out(draft).values())


def test_loading_again_changes_nothing(workspace, corpus, dump, snapshot):
    files = [dump(corpus.aminer), dump(corpus.mag)]
    load(workspace, files)
    before = snapshot(workspace), records.state(workspace.graph)
    for again in (files, [dump(corpus.mag[:9])]):
        assert "unchanged" in load(workspace, again).notes[0]
    assert (snapshot(workspace), records.state(workspace.graph)) == before
    resolve_everything_again(workspace)


def test_a_bad_file_among_good_ones_starts_no_server(tmp_path, dump, paper):
    bad = tmp_path / "notes.txt"
    bad.write_text("Buy milk.")
    with Workspace(tmp_path / "home") as workspace:
        with pytest.raises(InputError, match=r"notes\.txt is not a dump"):
            load(workspace, [dump([paper("a")]), bad])
        assert workspace.server.is_new
    assert not list(workspace.home.glob("load-scratch*"))


def test_a_full_disk_is_found_before_starting(tmp_path, dump, monkeypatch, paper):
    monkeypatch.setattr(
        shutil, "disk_usage", lambda _, real=shutil.disk_usage: real(tmp_path)._replace(free=9)
    )
    with Workspace(tmp_path / "home") as workspace, pytest.raises(RequestError, match="needs at least"):
        load(workspace, [dump([paper("a")])])


def test_spilled_tables_leave_the_disk_before_the_store_comes(new_workspace, dump, monkeypatch, paper):
    workspace, spilled = new_workspace(), []

    def note_spill():
        spilled.append(any(workspace.home.glob("load-scratch-tables/spill/*")))

    def write_and_spill(tables, *arguments, real=bulk.write_csv):
        tables.execute("SET memory_limit = '200MB'; CREATE TABLE ballast AS FROM range(40_000_000)")
        note_spill()
        return real(tables, *arguments)

    def import_csv(*arguments, real=Store.import_csv):
        note_spill()
        real(*arguments)

    monkeypatch.setattr(bulk, "write_csv", write_and_spill)
    monkeypatch.setattr(Store, "import_csv", import_csv)
    load(workspace, [dump([paper("a", "b"), paper("b")])])
    assert spilled == [True, False]
    resolve_everything_again(workspace)
    workspace.managed_server().stop()


def test_unusable_and_repeated_records_are_counted_and_named(cli, workspace, dump, query, paper):
    file = dump([paper("a", year=1990), *[{"title": "No id"}] * 11, paper("a", year=1991)])
    result = cli("load", file, "--format", "csv")
    assert result.stdout.splitlines()[1].endswith("AMiner V13,2,11")
    assert "line 2: it has no id" in result.stderr
    assert "updated: 1 (a)" in result.stderr
    assert "aminer lists no citations" in result.stderr
    with (workspace.home / "left-out.csv").open() as listed:
        assert len(list(csv.DictReader(listed))) == 12
    assert query("MATCH (p:Paper) RETURN p.year, p.reference_count") == {(1991, 0)}


def test_one_doi_in_two_sources_is_one_paper_until_it_is_ambiguous(workspace, dump, query, paper):
    load(workspace, [dump([paper(1, 2, 9, doi="10.1234/X", abstract="Only here"), paper(2), paper(3, 1)])])
    query("MATCH (p:Paper {id: '1'}) CREATE (p)-[:MINE]->(:Note)")
    load(workspace, [dump([paper("a", "b", doi="https://doi.org/10.1234/x"), paper("b")])])
    assert query(CITATIONS) == {("a", "b"), ("a", "2"), ("3", "a")}
    assert query(
        "MATCH (alias)-[:ALIAS_OF]->(p)-[:MINE]->() "
        "RETURN alias.key, p.key, p.abstract, p.pending, p.reference_count"
    ) == {("mag:1", "aminer:a", "Only here", ("mag:9",), 2)}

    load(workspace, [dump([paper("c", doi="10.1234/x")])])
    assert query(CITATIONS) == {("a", "b"), ("1", "2"), ("3", "1")}
    assert query("MATCH (p:Paper) WHERE p.abstract IS NOT NULL RETURN p.id") == {("1",)}
    assert not query("MATCH (n:FieldrankAlias|FieldrankRecord) RETURN n.key")


def test_evidence_outlasts_newer_records_and_merging(workspace, dump, query, paper):
    ann = [{"name": "Ann Berg"}]
    load(workspace, [dump([paper("a", "b", "c"), paper("b"), paper("c"), paper("d", authors=ann)])])
    text = Paper("fulltext", "t", "A text", doi="10.1234/t", authors=[Author("Berg, A.")])
    readings = {("aminer:a", "aminer:b"): reading(0, corrected=True), ("fulltext:t", "aminer:d"): reading(2)}
    revise(workspace, "a test", papers=[text], readings=readings | {("aminer:a", "mag:1"): reading(1)})
    evidence = (
        "MATCH (a)-[c:CITES]->(b) RETURN a.id, b.id, c.citation_class, c.sentences, c.listed, c.self_citation"
    )

    load(workspace, [dump([paper("a", "gone"), paper("c", doi="10.1234/t")])])
    assert query(evidence) == {
        ("a", "b", 0, ("As in [1].",), False, False),
        ("c", "d", 2, ("As in [1].",), False, True),
    }
    assert query("MATCH (p:Paper) WHERE p.reference_count = 1 RETURN p.id") == {("a",), ("c",)}

    load(workspace, [dump([paper("a", "b", "d")])])
    revise(workspace, "a test", readings=dict.fromkeys(readings))
    assert query(CITATIONS) == {("a", "b"), ("a", "d")}
    assert len(query("MATCH ()-[c:CITES]->() RETURN c.evidence, c.local_factor, size(keys(c))")) == 1

    revise(workspace, "a test", removed=["fulltext:t"])
    assert query("MATCH (n:Author|FieldrankAlias) RETURN n.key") == {("aminer:d#1",)}


def test_retractions_reach_later_papers_and_outlast_reloading(workspace, dump, query, tmp_path, paper):
    retractions = tmp_path / "retractions.csv"
    retractions.write_text(
        "Title,OriginalPaperDOI,RetractionNature\nA,10.1234/A,Retraction\nB,10.1234/b,Retraction\n"
    )
    load(workspace, [dump([paper("a", doi="10.1234/a"), paper("c", doi="10.1234/c")])])
    load(workspace, [retractions])
    assert query("MATCH (p:Paper {retracted: true}) RETURN p.id") == {("a",)}
    load(workspace, [dump([paper("a", doi="10.1234/a", year=2001), paper("b", doi="10.1234/b")])])
    assert query("MATCH (p:Paper {retracted: true}) RETURN p.id") == {("a",), ("b",)}
    assert "unchanged" in load(workspace, [retractions]).notes[0]


def test_a_merge_of_authors_can_be_undone(workspace, dump, query, snapshot, paper):
    ann, bo = (
        {"_id": "1", "name": "Ann Berg", "org": "University of Lowtown"},
        {"_id": "2", "name": "Bo Dahl"},
    )
    load(
        workspace,
        [dump([paper("a", "b", authors=[bo]), paper("b", authors=[ann]), paper("c", authors=[bo, ann])])],
    )
    before = snapshot(workspace)
    query(
        "CREATE (:FieldrankCorrection {kind: 'author', action: 'merge', name: '1', to: '2', "
        "paper: '', position: 0})"
    )
    loaded(workspace)
    assert query("MATCH (a:Author)-[:WROTE]->() RETURN a.name, count(*)") == {("Bo Dahl", 3)}
    assert query("MATCH ()-[c:CITES]->() RETURN c.self_citation") == {(True,)}
    query("MATCH (c:FieldrankCorrection) DELETE c")
    loaded(workspace)
    assert snapshot(workspace) == before


def test_citations_shipped_apart_wait_for_their_papers(workspace, dump, query):
    citations = [{"citingcorpusid": 1, "citedcorpusid": cited, "contexts": None} for cited in (1, 2, 2, 3)]
    load(workspace, [dump(citations)])
    for title in ("First", "Second"):
        load(workspace, [dump([{"corpusid": id, "title": title} for id in (1, 2)])])
        assert query(CITATIONS) == {("1", "2")}
        assert query("MATCH (p:Paper {id: '1'}) RETURN p.pending, p.reference_count") == {(("s2:3",), 2)}
    assert "unchanged" in load(workspace, [dump(citations)]).notes[0]


def test_only_agreeing_names_make_a_self_citation(workspace, dump, query, paper):
    names = {"a": "Ida Quillon", "b": "Una Quillon", "c": "I. Quillon", "d": "Ida Quillon"}
    load(workspace, [dump([paper(id, "a", authors=[{"name": name}]) for id, name in names.items()])])
    assert query("MATCH (p)-[:CITES {self_citation: true}]->() RETURN p.id") == {("c",), ("d",)}


def test_citing_sentences_are_read_once_both_papers_are_there(workspace, dump, query):
    sentence = "We use the solver of [3] in all our experiments."
    citations = dump([{"citingcorpusid": 1, "citedcorpusid": 2, "contexts": [sentence]}])
    load(workspace, [citations, dump([{"corpusid": 1, "title": "Citing"}])])
    load(workspace, [dump([{"corpusid": 2, "title": "Cited"}])])
    [(evidence, sentences, citation_class, score, factor)] = query(
        "MATCH ()-[c:CITES]->() RETURN c.evidence, c.sentences, c.citation_class, c.score, c.local_factor"
    )
    assert (evidence, sentences) == ("fulltext", (sentence,))
    assert factor == pytest.approx(local_factor(citation_class, score))
    assert "unchanged" in load(workspace, [citations]).notes[0]


def test_an_unfinished_load_can_be_accepted_as_it_is(cli, workspace, dump, query, paper):
    query("CREATE (:Fieldrank {format: 1, revision: 1, changing: 'fieldrank load lost.json'})")
    file = dump([paper("a")])
    assert "lost.json` is unfinished" in cli("load", file, fails=True).stderr
    cli("load", file, "--accept-unfinished")
    assert not records.state(workspace.graph).changing


def test_every_published_format_loads_together(workspace, shared_data):
    table = load(
        workspace, sorted(path for path in (shared_data / "formats").iterdir() if path.suffix != ".dtd")
    )
    assert all(row["records"] for row in table.rows)
    assert any("partial corpus" in note for note in table.notes)
    assert any(note.startswith("The source dblp lists no citations") for note in table.notes)
    resolve_everything_again(workspace)
