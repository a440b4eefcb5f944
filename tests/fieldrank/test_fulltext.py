import csv
import gzip
import shutil
from collections import Counter

from fieldrank.etl.fulltext.reading import read_document
from fieldrank.graphdb import records
from tests.texts import ABSENT, MIDDLE, NEW, OLD, USES, dump, jats, query


def edges(workspace):
    return set(
        query(
            workspace, "MATCH (a)-[c:CITES]->(b) WHERE b.cited_only IS NULL RETURN a.year, b.year, c.evidence"
        )
    )


def snapshot(workspace):
    """All that a ranking reads."""
    return [
        query(workspace, "MATCH (p:Paper) RETURN p.key, p.title, p.reference_count ORDER BY p.key"),
        query(workspace, "MATCH (a:Author)-[:WROTE]->(p) RETURN a.key, p.key ORDER BY a.key"),
        query(
            workspace,
            "MATCH (a)-[c:CITES]->(b) RETURN a.key, b.key, c.evidence, c.citation_class, "
            "round(c.local_factor, 3), c.sentences, c.self_citation ORDER BY a.key, b.key",
        ),
    ]


def test_citations_gives_every_factor_without_a_database(new_workspace, cli_for, tmp_path):
    workspace = new_workspace()
    rows = cli_for(workspace).rows("citations", jats(tmp_path, NEW, [OLD, MIDDLE | {"author": "K Lind"}]))
    assert workspace.server.is_new
    assert [row["rank"] for row in rows] == [1, 2]
    assert 1 >= rows[0]["local_factor"] >= rows[1]["local_factor"] >= -1
    row = next(row for row in rows if row["cit_id"] == 2)
    expected = {"title": MIDDLE["title"], "cit_title": MIDDLE["title"], "year": 2015, "cit_year": 2015}
    expected |= {
        "mentions": 1,
        "n_cit": 1,
        "cit_author": ["K Lind"],
        "au_overlap": 1,
        "sentence": USES.format(2),
    }
    assert expected.items() <= row.items()
    [mention] = row["citations"]
    assert (mention["sent_id"], mention["sec_id"], mention["cit_text"]) == (1, 1, USES.format(2))
    assert mention["context_a"] in ("", USES.format(1))
    assert mention["context_b"] == ""
    assert mention["sen_label"] in (-1, 0, 1)


def test_a_correction_is_remembered_and_reaches_the_graph(cli, workspace, tmp_path):
    paper = NEW | {"title": "A paper whose classes are corrected in a file"}
    path = jats(tmp_path, paper, [OLD, MIDDLE])
    assert "model's reading" in cli("citations", path, "--correct", "1=negative").stdout
    last = cli.rows("citations", path, "--sentences")[-1]
    assert (last["cit_id"], last["class"], last["read_by"], last["cit_text"]) == (1, 0, "you", USES.format(1))
    assert last["local_factor"] < 0
    assert "no reference 3" in cli("citations", path, "--correct", "3=uses", fails=True).stderr
    cli("fulltext", "add", path)
    assert query(workspace, "MATCH ()-[c {corrected: true}]->(b) RETURN b.year, c.citation_class") == [
        (2004, 0)
    ]


def test_order_and_repetition_do_not_matter(cli, workspace, tmp_path):
    texts = [jats(tmp_path, NEW, [OLD | {"doi": ""}, MIDDLE, ABSENT]), jats(tmp_path, MIDDLE, [OLD, ABSENT])]
    steps = [
        ("load", dump(tmp_path, OLD, MIDDLE, NEW, references={2020: ["p2004"]})),
        ("fulltext", "add", *texts),
    ]
    results = []
    for order in (steps, steps[::-1]):
        workspace.graph.run("MATCH (n) DETACH DELETE n", {}, write=True)
        for step in order:
            cli(*step)
        results.append(snapshot(workspace))
    assert results[0] == results[1]
    assert [(key.partition(":")[2], count) for key, _, count in results[0][0][:3]] == [
        ("p2004", 0),
        ("p2015", 2),
        ("p2020", 3),
    ]
    assert query(workspace, "MATCH (p {cited_only: true}) RETURN p.title, COUNT { (p)<-[:CITES]-() }") == [
        (ABSENT["title"], 2)
    ]
    assert edges(workspace) == {(2020, 2004, "fulltext"), (2020, 2015, "fulltext"), (2015, 2004, "fulltext")}

    state = records.state(workspace.graph)
    copy = tmp_path / "copy.gz"
    copy.write_bytes(gzip.compress(texts[0].read_bytes()))
    cli("fulltext", "add", copy, texts[1])
    assert (records.state(workspace.graph), snapshot(workspace)) == (state, results[0])

    # The graph alone must be enough to take a text back.
    shutil.rmtree(workspace.corpus_folder)
    cli("fulltext", "remove", "p2020")
    assert edges(workspace) == {(2020, 2004, "metadata"), (2015, 2004, "fulltext")}
    assert query(workspace, "MATCH (p:Paper {id: 'p2020'}) RETURN p.reference_count") == [(1,)]
    assert query(workspace, "MATCH (a)-[c:CITES]->({cited_only: true}) RETURN a.year, c.evidence") == [
        (2015, "fulltext")
    ]
    cli("fulltext", "remove", "p2015")
    assert query(workspace, "MATCH (p:Paper|FieldrankAlias|FieldrankRecord) RETURN count(p)") == [(3,)]
    assert edges(workspace) == {(2020, 2004, "metadata")}


def test_doubts_and_bad_files_are_reported_and_the_rest_goes_on(cli, workspace, tmp_path):
    cli("load", dump(tmp_path, OLD, MIDDLE, NEW | {"doi": ""}))
    folder = tmp_path / "papers"
    folder.mkdir()
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    path = jats(folder, NEW | {"year": 2023}, [OLD, MIDDLE | {"year": 1999}])
    good, bad = cli.rows("fulltext", "add", folder)
    assert "broken.pdf: the PDF is damaged" in bad["problem"]
    assert (good["result"], good["linked"]) == ("own paper", 1)
    assert ["p2020" in good["doubts"][0], "p2015" in good["doubts"][1]] == [True, True]
    assert edges(workspace) == {(2023, 2004, "fulltext")}
    cli("fulltext", "add", path, "--as", "p2020")
    assert edges(workspace) == {(2020, 2004, "fulltext")}
    # The same paper, saved in another way, and with nothing to say which paper it is.
    path.write_text(path.read_text().replace("<year>2023</year>", "").replace("Lind", ""))
    assert cli.rows("fulltext", "add", path)[0]["paper"] == "p2020"
    assert query(workspace, "MATCH (p:Paper WHERE p.cited_only IS NULL) RETURN count(p)") == [(3,)]


def test_a_correction_outdates_scores_and_outlasts_other_copies_and_loads(cli, workspace, tmp_path):
    paper = MIDDLE | {"title": "A paper whose classes are corrected in the graph"}
    path = jats(tmp_path, paper, [OLD])
    cli("fulltext", "add", path, jats(tmp_path, OLD, [ABSENT]))
    cli("rank", "--method", "phocus")
    assert "has a class" in cli("fulltext", "correct", OLD["doi"], paper["title"], "uses", fails=True).stderr
    cli("fulltext", "correct", paper["title"], OLD["doi"], "negative")
    assert query(workspace, "MATCH (r:FieldrankRanking) RETURN DISTINCT r.outdated") == [(True,)]
    cli("fulltext", "add", path, jats(tmp_path, paper, [ABSENT, OLD]))
    cli("load", dump(tmp_path, OLD, paper))
    row = cli.rows("fulltext", "show", "p2015")[-1]
    assert (row["id"], row["class"], row["read_by"], row["sentence"]) == ("p2004", 0, "you", USES.format(2))
    assert row["local_factor"] < 0


def test_any_title_can_be_searched_for(cli, workspace, tmp_path):
    titles = ['AND "OR" NOT (x) \\ title:* ~', "苔藓的水分", "1984"]
    papers = [MIDDLE | {"title": title, "year": year} for year, title in enumerate(titles, 2001)]
    cli("load", dump(tmp_path, *papers))
    rows = cli.rows("fulltext", "add", *(jats(tmp_path, paper, [ABSENT]) for paper in papers))
    assert [row["paper"] for row in rows] == ["p2001", "p2002", "p2003"]


def test_a_folder_of_articles_is_a_whole_job(cli, workspace, shared_data, tmp_path):
    elife = shared_data / "fulltext/elife"
    with (elife / "edges.tsv").open() as file:
        edges = [tuple(map(str.lower, row)) for row in list(csv.reader(file, delimiter="\t"))[1:]]
    dois = {doi for edge in edges[:2] for doi in edge}
    for name in ("edges.tsv", "MANIFEST.tsv", *(f"elife{doi[-5:]}.xml.gz" for doi in dois)):
        shutil.copy(elife / name, tmp_path)
    (tmp_path / "failed download.pdf").write_text("<html>Please log in</html>")
    leader = cli.rows("run", tmp_path, "--method=citations")[0]
    among = "MATCH (a)-[:CITES]->(b WHERE b.cited_only IS NULL) RETURN a.doi, b.doi"
    assert set(query(workspace, among)) == {edge for edge in edges if dois.issuperset(edge)}
    lists = [{each.doi for each in read_document(file).references} - {None} for file in tmp_path.glob("*.gz")]
    assert leader["score"] == max(Counter(doi for listed in lists for doi in listed).values())
    cited = {doi for (doi,) in query(workspace, "MATCH (p:Paper {cited_only: true}) RETURN p.doi")}
    assert cited - {None} == set.union(*lists) - dois
