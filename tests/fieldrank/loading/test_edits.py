"""What a user writes to the graph is noticed, kept, and never lost to a load."""

import shutil
import threading

import pytest

from fieldrank.fulltexts.loading import load
from fieldrank.graphdb import rankings, records
from fieldrank.graphdb.locks import BusyError
from fieldrank.loading.opening import loaded

CITATIONS = "MATCH (a)-[:CITES]->(b) RETURN a.id, b.id"
ANN = {"_id": "ann", "name": "Ann Ash", "org": "University of Lowtown"}
BO = {"_id": "bo", "name": "Bo Birch", "org": "Hightown University"}


@pytest.fixture
def base(workspace, dump, paper):
    more = {"year": 2000, "venue": {"raw": "Journal of Tests"}}
    papers = [paper("a", authors=[ANN], **more), paper("b", "a", authors=[BO], **more)]
    file = dump([*papers, paper("c", "a", "b", authors=[BO, ANN], **more), paper("d", "a", "b", **more)])
    load(workspace, [file])
    return file


def outdated(workspace):
    return {each.property for each in rankings.stored(loaded(workspace)) if each.outdated}


def test_deleted_citations_outdate_the_scores_and_change_the_next(workspace, base, cli, query):
    cli("rank", "--method=citations")
    query("MATCH (:Paper {id: 'a'})<-[c:CITES]-() DELETE c")
    assert cli.rows("top")[0]["outdated"]
    cli("rank", "--method=citations")
    assert [(row["id"], row["score"]) for row in cli.rows("top", "-n2")] == [("b", 2), ("a", 0)]


def test_only_what_a_method_rests_on_outdates_it(workspace, base, cli, query):
    cli("rank", "--method=citations", "--method=momentum")
    cli("run", base, "--years=2000", "--field=all", "--method=citations")
    token = records.state(workspace.graph).token
    query("MATCH (p:Paper {id: 'a'}) SET p.note = 'mine' CREATE (:Note)-[:ABOUT]->(p)")
    assert (outdated(workspace), records.state(workspace.graph).token) == (set(), token)
    query("MATCH (a:Author {id: 'ann'}), (o:Organization) SET a.name = 'Annie', o.name = toUpper(o.name)")
    assert outdated(workspace) == set()
    query("MATCH (:Paper {id: 'd'})-[m:IN_FIELD]->() DELETE m")
    assert outdated(workspace) == {"all__citations"}
    query("MATCH (p:Paper {id: 'a'}) SET p.title = 'Another'")
    assert outdated(workspace) == {"all__citations", "momentum"}
    query("MATCH (p:Paper {id: 'a'}) SET p.retracted = true")
    assert outdated(workspace) == {"all__citations", "momentum", "citations"}
    assert "a" not in [row["id"] for row in cli.rows("top")]


def test_fieldranks_own_writes_are_not_taken_for_a_users(workspace, base, cli, tmp_path):
    (corrections := tmp_path / "c.csv").write_text("action,name,to\nrename,Hightown University,High\n")
    for command in (
        ["run", base, "--keyword=on", "--method=influence", "--method=pagerank"],
        ["explain", "Ann Ash", "--field=on"],
        ["evaluate", "network"],
        ["field", "drop", "on"],
        ["organizations", "correct", corrections],
    ):
        cli(*command)
        assert not records.was_written_from_outside(workspace.graph, records.state(workspace.graph)), command


def test_a_write_during_a_commands_own_is_noticed(workspace, base, query):
    with records.own_writes(workspace.graph):
        query("MATCH (:Paper {id: 'b'})-[c:CITES]->() DELETE c")
    assert records.was_written_from_outside(workspace.graph, records.state(workspace.graph))


@pytest.mark.parametrize(
    ("deletion", "loses_files"),
    [
        ("(n:Paper {id: 'b'}) DETACH DELETE n", False),
        ("(n:Paper {id: 'b'}) DETACH DELETE n", True),
        ("(:Paper {id: 'c'})-[n:CITES]->() DELETE n", True),
        ("(n:Author {id: 'bo'}) DETACH DELETE n", True),
        ("(n:Organization|Venue) DETACH DELETE n", False),
    ],
)
def test_a_deletion_outlasts_other_loads_until_its_file_comes_again(
    workspace, base, dump, paper, query, snapshot, empty, deletion, loses_files
):
    other = dump([paper("e", "d")])
    load(workspace, [other])
    whole = snapshot(workspace)
    query(f"MATCH {deletion}")
    # A paper's organizations go with its authors.
    links = f"""
        MATCH (a)-[r{":!AFFILIATED_WITH" * ("Author" in deletion)}]->(b)
        WHERE a.id <> 'f' RETURN a.id, type(r), b.id
    """
    left = query(links)
    if loses_files:
        shutil.rmtree(workspace.corpus_folder)
    load(workspace, [dump([paper("f", "d")])])
    assert query(links) == left
    query("MATCH (p:Paper {id: 'f'}) DETACH DELETE p")
    assert "unchanged" not in load(workspace, [base]).notes[0]
    assert snapshot(workspace) == whole


def test_what_the_user_makes_by_hand_is_ranked(workspace, base, cli, query, dump, paper):
    query("""
        MATCH (a:Paper {id: 'a'}), (d:Paper {id: 'd'}), (c:Paper {id: 'c'})
        CREATE (:Author {name: 'Cy Cedar'})-[:WROTE]->(mine:Paper
            {title: 'Mine', year: '2001'})-[:CITES]->(d),
               (a)-[:CITES]->(d), (a)-[:CITES]->(d), (d)-[:CITES]->(d), (c)-[:CITES]->(mine),
                   (:Note)-[:CITES]->(d),
               (mine)-[:AFFILIATED_WITH]->(:Organization {name: 'My Own'}), (:Organization {id: 'alone'})
    """)
    load(workspace, [dump([paper("e", "b")])])
    cli("rank", *(f"--method={name}" for name in ("citations", "phocus", "pagerank", "kshell", "influence")))
    scores = {row["title"]: row["score"] for row in cli.rows("top", "--by=citations")}
    assert scores == {"On a": 3, "On b": 3, "On d": 2, "Mine": 1, "On c": 0, "On e": 0}
    assert {row["name"]: row["score"] for row in cli.rows("top", "authors", "--by=citations")}[
        "Cy Cedar"
    ] == 1
    assert len(cli.rows("explain", "d", "--by=citations")) == 5 + 2
    assert query("MATCH (o:Organization {id: 'alone'}) RETURN count(o)") == {(1,)}


def test_additions_stay_and_follow_every_join(workspace, dump, paper, query, cli, tmp_path):
    twin = {"doi": "10.1234/x", "venue": {"raw": "TST"}}
    load(workspace, [dump([paper(1, 2, authors=[ANN, BO], **twin), paper(2, authors=[BO]), paper(3, 1)])])
    query(
        """
            MATCH (n:Paper|Author|Organization|Venue) SET n.mine = n.id,
                n:Seen CREATE (:Note {on: n.id})-[:ABOUT]->(n)
        """
    )
    query("MATCH ()-[r:CITES|WROTE|AFFILIATED_WITH|PUBLISHED_IN]->() SET r.mine = true")
    query("MATCH (a:Paper {id: '2'}), (b:Paper {id: '1'}) CREATE (a)-[:CITES {mine: true}]->(b)")
    query("MATCH (o:Organization {name: 'University of Lowtown'}) SET o.name = 'Low'")
    marked = "MATCH ()-[r {mine: true}]->() RETURN type(r), count(*)"
    before = query(marked)
    authors = [ANN | {"orgid": "o1"}, BO]
    load(workspace, [dump([paper("a", authors=authors, **twin)])])
    (file := tmp_path / "c.csv").write_text("kind,action,name,to\nvenue,merge,TST,Journal of Tests\n")
    cli("organizations", "correct", file)
    assert query(marked) == before
    assert query("MATCH (note:Note)-->(n:Seen) WHERE note.on <> n.id AND n.mine = note.on RETURN n.id") == {
        ("a",),
        ("aminer:o1",),
        ("journal-of-tests",),
    }
    assert query("MATCH (note:Note) WHERE NOT (note)--() RETURN note.on") == set()
    assert query("MATCH (o:Organization {id: 'aminer:o1'}) RETURN o.name") == {("Low",)}
    assert "aminer:o1" in cli("organizations", "show", "lowtown-university").stdout
    file.write_text("action,name,to\nrename,aminer:o1,Lowtown\n")
    cli("organizations", "correct", file)
    assert query("MATCH (o:Organization {id: 'aminer:o1'}) RETURN o.name") == {("Lowtown",)}


def test_a_second_thread_does_not_pass_the_writers_lock(workspace):
    outcomes = []

    def write():
        try:
            with workspace.writing(wait=False):
                outcomes.append("passed")
        except BusyError:
            outcomes.append("refused")

    with workspace.writing(), workspace.writing():
        (thread := threading.Thread(target=write)).start()
        thread.join()
    write()
    assert outcomes == ["refused", "passed"]
