import pytest

from fieldrank import Fieldrank
from fieldrank.etl.openalex import lookups
from fieldrank.etl.openalex.api import Api
from fieldrank.etl.openalex.pages import Pages, id_of
from fieldrank.etl.services.kept import Kept


@pytest.fixture
def library(openalex, tmp_path, monkeypatch):
    """OpenAlex with only the works that a test adds."""
    monkeypatch.setenv("FIELDRANK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("OPENALEX_API_KEY", "key-of-the-test")
    openalex.total = 0
    return openalex


def found(library, clues):
    with Api(f"http://127.0.0.1:{library.server_port}", "key") as api, Kept() as kept:
        pages = Pages(api, kept)
        answers = {
            clue: list(map(id_of, works))
            for group in lookups.requests(pages, clues)
            for answer in lookups.answers(pages, group)
            for clue, works in answer.items()
        }
    return [answers[clue] for clue in clues]


def tallies(rows):
    return [(row["found"], row["not_found"], row["left"]) for row in rows]


def test_each_kind_of_id_finds_its_own_work(library):
    library.add("W1", doi="https://doi.org/10.48550/arxiv.1501.00001")
    library.add("W2", doi="https://doi.org/10.1000/a,b")
    for number in (3, 4):
        library.add(f"W{number}", ids={"pmid": f"https://pubmed.ncbi.nlm.nih.gov/{number}", "mag": number})
    ids = ["pmid:4", "pmid:3", "pmid:5", "mag:3", "arxiv:1501.00001", "doi:10.1000/a,b", "doi:10.1000/w4"]
    clues = [clue for id in [*ids, "wos:1", "pmid:1|2", "doi:None"] for clue in lookups.by_ids([id])]
    assert found(library, clues) == [["W4"], ["W3"], [], ["W3"], ["W1"], ["W2"], ["W4"]]
    assert library.spent["key"] == 3


def test_a_place_gives_the_work_by_its_first_author_and_a_common_title_hides_no_other(library):
    for id, name in (("W1", "Ann Other"), ("W2", "Jan van der Berg")):
        library.add(id, biblio={"volume": "42", "first_page": "7"}, authorships=[{"raw_author_name": name}])
    for number in range(110):
        library.add(f"W8{number:03}", title=f"Magnetic recording in the medium {number}", cited_by_count=9)
    library.add("W3", title="Patterned media: a review?", publication_year=2014)
    clues = lookups.by_description(None, 2015, "42", "7-9", "VANDERBERG J, 2015, J MAGN, V42, P7")
    for title in ("Magnetic recording", 'Patterned "media", a review'):
        clues += lookups.by_description(title, 2015, None, None, None)
    assert found(library, clues)[::2] == [["W2"], ["W3"]]


def test_the_most_cited_work_of_an_export_is_described_first_and_stays_cited_only(
    library, cli, workspace, tmp_path
):
    classic, other = "Richter HJ, 2006, IEEE T MAGN, V42, P2255", "White RL, 1997, IEEE T MAGN, V33, P990"
    lists = [f"{other}\n   {classic}", classic, "Lost X, 1950, NOWHERE, V1, P1, DOI 10.1000/lacked"]
    records = [
        f"PT J\nAU Doe, J\nTI Record {number}\nPY 2010\nCR {cited}\nUT WOS:{number:015}\nER\n"
        for number, cited in enumerate(lists)
    ]
    (export := tmp_path / "savedrecs.txt").write_text(
        "\n".join(["FN Web of Science\nVR 1.0", *records, "EF"])
    )
    for id, name, year, volume, page in (
        ("W1", "Hans J. Richter", 2006, "42", "2255"),
        ("W2", "R. L. White", 1997, "33", "990"),
    ):
        byline, place = [{"raw_author_name": name}], {"volume": volume, "first_page": page}
        library.add(id, ["W2"], publication_year=year, biblio=place, authorships=byline, cited_by_count=year)
    cli("load", export)
    assert tallies(cli.rows("enrich", "-n", 2))[2] == (1, 0, 2)
    query = """
        MATCH (author)-[:WROTE]->(p {cited_only: true})
        RETURN [p.title, author.name, p.source_citations, COUNT { (p)<-[:CITES]-() }, p.reference_count]
            AS row
    """
    assert workspace.graph.run(query, {}, write=False) == [
        {"row": ["Work W1", "Hans J. Richter", 2006, 2, 0]}
    ]
    assert tallies(cli.rows("enrich"))[2] == (1, 1, 0)
    assert len(library.requests) == 4


def test_papers_get_references_that_link_and_nothing_is_asked_for_twice(library, cli, workspace, dump):
    library.add("W1", ["W3", "W4", "W5"], title="Paper a")
    library.add("W2", ["W3", "W4", "W6"], title="Paper b")
    library.add("W3", ["W4"], title="Paper c")
    library.add("W4", ["W3"], title="A classic", cited_by_count=900)
    library.add("W5")
    papers = {id: {"doi": f"10.1000/w{number}", "year": 2015} for number, id in enumerate("abc", 1)}
    papers["c"]["references"] = ["d"]
    cli("load", dump(papers | {"d": {"doi": "10.1000/lacked"}}))

    library.spent["key"] = 9999
    stopped = cli("enrich")
    assert "0 are left today" in stopped.stderr
    assert "4 works are left" in stopped.stderr
    library.spent["key"] = 0
    assert tallies(cli.rows("enrich")) == [(0, 1, 0), (1, 0, 0), (0, 0, 0), (1, 0, 0)]

    def rows(query):
        return {tuple(row.values()) for row in workspace.graph.run(query, {}, write=False)}

    cited = rows("MATCH (a)-[:CITES]->(b) RETURN a.id, b.id")
    assert cited == {("a", "c"), ("b", "c"), ("a", "W4"), ("b", "W4"), ("c", "d")}
    assert rows("MATCH (p {cited_only: true}) RETURN p.title, p.source_citations") == {("A classic", 900)}
    asked = len(library.requests)
    with Fieldrank(workspace.home) as corpus:
        assert list(corpus.enrich()["found"]) == [0, 0, 0, 0]
    assert len(library.requests) == asked
