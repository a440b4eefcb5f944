import gzip
import threading
import uuid

import pytest

from fieldrank.etl.errors import InputError
from fieldrank.etl.openalex.api import Api
from fieldrank.etl.openalex.pages import Pages
from fieldrank.etl.services import http, open_texts
from fieldrank.etl.services.kept import Kept
from fieldrank.etl.services.open_texts import OpenTexts, Place, PubMedCentral
from fieldrank.etl.services.semantic_scholar import MOST_CITATIONS, Citers, SemanticScholar
from fieldrank.etl.works.work import Work
from tests.openalex_stand_in import OpenAlex
from tests.texts import ABSENT, MIDDLE, NEW, OLD, USES, dump, jats, query, work

S2_KEY, OPENALEX_KEY = "key-for-semantic-scholar", "key-for-openalex"
LATE = work("Counting the water bears of a thawing fen", 2022, "Ola Berg", "10.1234/late")
PAPER = Work("Any title", 2000, "10.1/a", [])


@pytest.fixture
def services(openalex, monkeypatch):
    """Waits move a clock, which the client and the stand-ins share, and take no time."""
    now = [0.0]
    openalex.clock = openalex.s2.clock = lambda: now[0]
    monkeypatch.setattr(http, "monotonic", openalex.clock)
    monkeypatch.setattr(http, "sleep", lambda seconds: now.append(now.pop() + seconds))
    monkeypatch.setenv("S2_API_KEY", S2_KEY)
    monkeypatch.setenv("OPENALEX_API_KEY", OPENALEX_KEY)
    openalex.url = f"http://127.0.0.1:{openalex.server_port}"
    # Answers are kept under their service's address, and an earlier test may have had this port.
    for name in ("s2", "pmc"):
        monkeypatch.setenv(f"{name.upper()}_URL", f"{openalex.url}/{name}-{uuid.uuid4()}")
    yield openalex
    assert not openalex.s2.hurried


@pytest.fixture
def citers_of(services):
    with SemanticScholar(f"{services.url}/s2", S2_KEY) as service, Kept() as kept:
        yield lambda paper: [each for page in Citers(service, kept).of(paper, may_ask=True) for each in page]


def row(paper, *sentences, **ids):
    citing = {"title": paper["title"], "year": paper["year"], "authors": [{"name": paper["author"]}]}
    return {"contexts": list(sentences), "citingPaper": citing | {"externalIds": {"DOI": paper["doi"]} | ids}}


def test_a_long_list_is_read_to_the_services_limit_and_in_pages_that_it_takes(services, citers_of):
    services.s2.citations["DOI:10.1/a"] = [row(NEW, f"Sentence {number}.") for number in range(10_500)]
    assert [each.sentences for each in citers_of(PAPER)] == [
        [f"Sentence {n}."] for n in range(MOST_CITATIONS)
    ]
    assert len(citers_of(PAPER)) == MOST_CITATIONS
    assert len(services.s2.requests) == 10

    services.s2.most_bytes = 30_000
    services.s2.citations["DOI:10.1/b#?"] = [row(NEW, "A sentence.")] * 250
    assert len(citers_of(Work("", None, "10.1/b#?", []))) == 250


def test_empty_and_null_answers_are_no_faults(services, citers_of):
    nothing = dict.fromkeys(("paperId", "title", "year", "authors", "externalIds"))
    rows = [
        None,
        {"citingPaper": None},
        {"contexts": None, "citingPaper": nothing},
        row(NEW, None, " ", "A\nb"),
    ]
    services.s2.citations = {"DOI:10.1/a": None, "PMID:1": [], "ARXIV:2": rows}
    assert citers_of(PAPER) == citers_of(Work("", None, "10.1/unknown", [])) == []
    found = citers_of(Work("", None, "10.1/a", [], ids=["pmid:1", "arxiv:2"]))
    assert [each.sentences for each in found] == [[], ["A b"]]
    services.s2.citations["PMID:3"] = [{"citingPaper": {"authors": 7}}]
    with pytest.raises(InputError, match="not what Semantic Scholar sends"):
        citers_of(Work("", None, None, [], ids=["pmid:3"]))


def test_a_paper_without_an_id_is_found_only_under_its_own_title(services, citers_of):
    services.s2.citations = {"abc": [row(NEW, "A sentence.")]}
    for title in (MIDDLE["title"], ABSENT["title"]):
        services.s2.titles[title] = row(MIDDLE)["citingPaper"] | {"paperId": "abc"}
    for paper, count in ((MIDDLE, 1), (ABSENT, 0)):
        assert (
            len(citers_of(Work(paper["title"], paper["year"], None, [paper["author"]], "aminer:1"))) == count
        )


def test_a_key_does_not_follow_a_redirection_to_another_server(services, citers_of):
    with OpenAlex() as other:
        threading.Thread(target=other.serve_forever, args=[0.01]).start()
        services.s2.faults[1] = 302, {"Location": f"http://127.0.0.1:{other.server_port}/s2/x"}, b""
        try:
            citers_of(PAPER)
        finally:
            other.shutdown()
    assert [S2_KEY in server.s2.requests[0]["headers"] for server in (services, other)] == [True, False]


def test_a_download_is_limited_by_its_unpacked_size(services, monkeypatch):
    monkeypatch.setattr(open_texts, "MOST_TEXT_BYTES", 1000)
    services.texts = {"W1": bytes(1000), "W2": bytes(1001)}
    with Api(services.url, OPENALEX_KEY) as api, PubMedCentral(f"{services.url}/pmc") as pmc, Kept() as kept:
        texts = OpenTexts(pmc, Pages(api, kept))
        assert [len(texts.text(Place("openalex", id))) for id in ("W1", "W2", "W3")] == [1000, 0, 0]


def test_fetching_resumes_from_the_leader_down_and_adds_only_evidence(services, cli, workspace, tmp_path):
    references = {2015: ["p2004"], 2020: ["p2004", "p2015"], 2022: ["p2004"], 2018: ["p2004", "p2015"]}
    middle, absent = MIDDLE | {"doi": "10.1234/middle"}, ABSENT | {"doi": "10.1234/absent"}
    cli("load", dump(tmp_path, OLD, middle, NEW, LATE, absent, references=references))
    network = (
        "MATCH (a)-[:CITES]->(b) RETURN a.key, b.key, a.reference_count, a.pending ORDER BY a.key, b.key"
    )
    read = "MATCH (a)-[c:CITES {evidence: 'fulltext'}]->(b) RETURN a.year, b.year, c.sentences[0]"
    before = query(workspace, network)
    stranger = work("A paper that the corpus lacks altogether", 2021, "Al Nowak")
    services.s2.citations = {
        "DOI:10.1234/old": [row(MIDDLE, "As in [7]."), row(stranger, "No."), row(LATE, PubMedCentral="55")],
        "DOI:10.1234/middle": [row(NEW, "As in [8]."), row(LATE, "The corpus lists no such citation.")],
    }
    text = jats(tmp_path, LATE, [NEW, OLD, stranger]).read_bytes()
    services.pmc.articles = {"PMC55.1": b"<article/>", "PMC55.2": text, "PMC555.3": b""}
    services.add("W5", doi="https://doi.org/10.1234/absent", has_content={"grobid_xml": True})
    services.texts["W5"] = gzip.compress(jats(tmp_path, absent, [OLD]).read_bytes())

    services.spent["key"] = 9_950
    services.s2.faults[2] = 429, {"Retry-After": 7200}, b""
    said = cli("fulltext", "fetch", "-n", "2").stderr
    assert set(query(workspace, read)) == {(2015, 2004, "As in [7]."), (2022, 2004, USES.format(2))}
    for part in ("33.3% of the 6 citations", "120 minutes", "The next full text takes 100", "goes on"):
        assert part in " ".join(said.split())

    services.spent["key"] = 0
    rows = cli.rows("fulltext", "fetch", "-n", "1")
    assert [(each["papers_asked"], each["found"]) for each in rows] == [(1, 1), (1, 1)]
    assert {(2020, 2015, "As in [8]."), (2018, 2004, USES.format(1))} < set(query(workspace, read))
    assert rows[0]["share_with_evidence"] == pytest.approx(4 / 6)
    assert query(workspace, network) == before

    cli("fulltext", "fetch")
    assert len({each["path"] for each in services.requests}) == len(services.requests)
    assert [each["name"][12:] for each in services.s2.requests] == ["old", "middle", "middle"]
    assert {each["key"] for each in services.requests} == {OPENALEX_KEY}
    assert not any(OPENALEX_KEY in each["headers"] for each in services.s2.requests)
    assert not any("key-for" in each["headers"] for each in services.pmc.requests)


def test_a_refused_key_fails_the_command_without_showing_it(services, cli, tmp_path):
    cli("load", dump(tmp_path, OLD, NEW, references={2020: ["p2004"]}))
    services.s2.faults[1] = 403, {}, f'{{"message": "{S2_KEY} is unknown"}}'.encode()
    said = " ".join(cli("fulltext", "fetch", fails=True).stderr.split())
    assert "403: (the key) is unknown" in said
    assert "0.0% of the 1 citations" in said
