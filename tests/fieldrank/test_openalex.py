import gzip
import json
import logging
import random
import re
import time
import traceback

import pyarrow.parquet as pq
import pytest

from fieldrank import Fieldrank
from fieldrank.errors import RequestError
from fieldrank.etl.errors import InputError
from fieldrank.etl.openalex import ids, pages, selections
from fieldrank.etl.services import http
from fieldrank.etl.staging import stage
from fieldrank.loading.downloading import RECENT_SECONDS
from fieldrank.loading.fetching import Fetch, downloads
from fieldrank.wording import for_command_line
from fieldrank.workspace import Workspace
from tests.openalex_stand_in import ISSN, ORCID, ROR

KEY = "key-of-the-test"
SPENT = (429, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 7200}, b"")


@pytest.fixture
def api(openalex, tmp_path, monkeypatch):
    """Waits after a failure are noted in `waits`, and not made."""
    monkeypatch.setenv("FIELDRANK_CACHE", str(tmp_path / "cache"))
    openalex.waits = []
    monkeypatch.setattr(
        http,
        "sleep",
        lambda seconds: (openalex.waits.append if seconds >= 1 else time.sleep)(seconds),
    )

    def fetch(search="data reuse", limit=1000, key=KEY, **others):
        monkeypatch.setenv("OPENALEX_API_KEY", key)
        [path] = downloads(Workspace(tmp_path), Fetch(search, limit, **others))
        return path

    openalex.download = fetch
    return openalex


def works_in(path):
    with gzip.open(path) as file:
        return [work for line in file for work in json.loads(line)["results"]]


def ids_in(path):
    return [work["id"].rpartition("/")[2] for work in works_in(path)]


def field_of(size):
    return [f"W{number}" for number in range(1, size + 1)] + ["W900001"]


def broken_off(works, **meta):
    return lambda page: {
        "meta": page["meta"] | {"next_cursor": None} | meta,
        "results": page["results"][:works],
    }


def places(api):
    return [
        "cited" if "filter" in request else request.get("page") or request["cursor"]
        for request in api.requests
    ]


@pytest.mark.parametrize(("key", "pages"), [(KEY, ["*", "100", "200"]), ("", ["1", "2", "3"])])
def test_fetches_every_page_and_the_works_cited_most(key, pages, api, tmp_path):
    api.total = 250
    path = api.download(" data  reuse", key=key)
    assert ids_in(path) == field_of(250)
    assert places(api) == [*pages, "cited"]
    assert {each["search.title_and_abstract"] for each in api.requests[:3]} == {'"data reuse"'}
    assert {each["key"] for each in api.requests} == {key}
    (report,) = stage([path], tmp_path / "staged").files
    assert (report.source, report.is_partial, report.records) == ("openalex", True, 251)


def test_stops_at_the_limit_and_a_higher_one_pays_only_for_more_pages(api):
    api.total = 450
    assert ids_in(api.download(limit=110)) == field_of(110)
    assert ids_in(api.download(limit=300)) == field_of(300)
    assert places(api) == ["*", "100", "cited", "200"]


@pytest.mark.parametrize("key", [KEY, ""])
@pytest.mark.parametrize(
    "faults",
    [
        {1: broken_off(0)},
        {2: broken_off(37)},
        {2: broken_off(0, count=0)},
        {5: broken_off(49)},
        {6: broken_off(0)},
    ],
)
def test_a_short_page_is_asked_for_again(faults, key, api):
    api.total, api.faults = 450, faults
    assert ids_in(api.download(key=key)) == field_of(450)
    assert api.waits == [1]


def test_a_full_page_that_lacks_its_cursor_is_asked_for_again(api):
    api.total, api.faults = 150, {1: broken_off(100)}
    assert ids_in(api.download()) == field_of(150)


@pytest.mark.parametrize("key", [KEY, ""])
def test_a_page_that_stays_short_gives_no_file(key, api, tmp_path):
    api.total, api.faults = 450, dict.fromkeys(range(2, 7), broken_off(37))
    with pytest.raises(InputError, match="promised 450 works and broke off after 137"):
        api.download(key=key)
    assert not list(tmp_path.rglob("*.jsonl.gz*"))
    assert ids_in(api.download(key=key)) == field_of(450)


def test_works_that_move_between_pages_are_missed_aloud(api, caplog):
    def repeating(number):
        return lambda page: page | {"results": api.matches(0, number) + page["results"][number:]}

    api.total, api.faults = 200, {2: repeating(30), 4: repeating(1)}
    with pytest.raises(InputError, match="170 of the 200 works"):
        api.download()
    assert ids_in(api.download()) == [id for id in field_of(200) if id != "W101"]
    assert "1 of 200 works are missing" in caplog.text


@pytest.mark.parametrize(
    ("first_key", "second_key", "rest"),
    [(KEY, KEY, ["300", "400"]), ("", "", ["4", "5"]), ("", KEY, ["4", "5"])],
)
def test_a_download_goes_on_where_it_failed(first_key, second_key, rest, api):
    api.total, api.faults = 450, {4: SPENT}
    with pytest.raises(InputError, match=r"wait of 120 minutes.* are kept"):
        api.download(key=first_key)
    assert ids_in(api.download(key=second_key)) == field_of(450)
    assert places(api)[4:] == [*rest, "cited"]


def test_a_recent_download_is_used_again_and_an_old_one_is_not(api, monkeypatch):
    path = api.download()
    api.total = 40
    assert ids_in(api.download("data   reuse", key="")) == field_of(30)
    assert len(api.requests) == 2
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + RECENT_SECONDS + 1)
    api.faults = {3: SPENT}
    with pytest.raises(InputError):
        api.download()
    assert ids_in(path) == field_of(30)
    assert ids_in(api.download()) == field_of(40)


def test_the_cost_is_said_before_it_is_spent(api, caplog):
    caplog.set_level(logging.INFO)
    said = {}
    api.total = 450
    api.faults = {at: lambda page, at=at: said.setdefault(at, caplog.text) and page for at in (1, 2)}
    api.download(limit=5000)
    assert "at most 513 credits" in said[1]
    assert "up to 52 credits" in said[2]
    assert api.spent["key"] == 51


def test_a_search_beyond_the_allowance_is_refused_with_a_limit_that_fits(api):
    api.total, api.spent["keyless"] = 20_000, 880
    with for_command_line(), pytest.raises(InputError, match="110 are left today") as refusal:
        api.download(limit=5000, key="")
    assert api.spent["keyless"] == 890
    limit = int(re.search(r"--openalex-limit (\d+)", str(refusal.value))[1])
    assert ids_in(api.download(limit=limit, key="")) == field_of(1000)
    assert api.spent["keyless"] == 981


@pytest.mark.parametrize(("limit", "message"), [(10_000, "990 are left"), (10_001, "10,000 without a key")])
def test_no_search_without_a_key_spends_the_whole_day(limit, message, api):
    api.total = 20_000
    with pytest.raises(InputError, match=f"{message}.*OPENALEX_API_KEY.*openalex_limit=8300"):
        api.download(limit=limit, key="")
    assert api.spent["keyless"] == 10


def test_long_lists_of_authors_are_fetched_whole_unless_the_work_is_gone(api, tmp_path):
    api.authors = {f"W{number}": 150 for number in range(1, 14)}
    api.deleted.add("W2")
    path = api.download(key="")
    assert [len(work["authorships"]) for work in works_in(path)[:14]] == [150, 100, *[150] * 11, 1]
    (note,) = stage([path], tmp_path / "staged").notes
    assert "truncated list of authors" in note and "1 (W2)" in note


def test_waits_longer_after_each_failure_and_as_long_as_asked(api):
    api.faults = {
        1: (500, {}, b""),
        2: (200, {"Content-Length": 99}, b"{"),
        3: (429, {"Retry-After": 300}, b""),
        4: (408, {}, b""),
    }
    assert ids_in(api.download()) == field_of(30)
    assert api.waits == [1, 2, 300, 8]


@pytest.mark.parametrize(
    ("failures", "message"),
    [
        ([(400, {}, json.dumps({"message": f"Bad filter for {KEY}"}).encode())], "400: Bad filter"),
        ([(403, {}, b'{"message": "The key is not activated"}')], "403: The key is not activated"),
        ([(401, {}, b"")], "OPENALEX_API_KEY"),
        ([(404, {}, b"")], "answered 404"),
        ([(503, {}, json.dumps({"message": f"No server for {KEY}"}).encode())] * 5, "answered 503"),
        ([(200, {}, b"<html>Sign in</html>")], "not what OpenAlex sends"),
        ([(200, {}, b'{"meta": {"count": 0}, "results": []}')], 'no work with "data reuse"'),
    ],
)
def test_a_failure_says_why_and_shows_no_key(failures, message, api, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    api.faults = dict(enumerate(failures, 1))
    with pytest.raises(InputError, match=message) as refusal:
        api.download()
    assert len(api.waits) == len(failures) - 1
    assert ids_in(api.download()) == field_of(30)
    kept = [gzip.decompress(file.read_bytes()).decode() for file in tmp_path.rglob("*.gz")]
    kept += [file.read_text("latin-1") for file in tmp_path.rglob("*.sqlite")]
    assert KEY not in "".join([caplog.text, *traceback.format_exception(refusal.value), *kept])


def test_a_key_that_no_header_can_hold_is_refused_unseen(api):
    with pytest.raises(InputError, match="OPENALEX_API_KEY holds") as refusal:
        api.download(key=f"{KEY}\nmore")
    assert KEY not in str(refusal.value)


def test_run_ranks_a_search_and_says_that_the_corpus_is_partial(api, cli):
    result = cli("run", "--openalex", "data reuse", "--method", "citations")
    assert "The corpus is partial" in result.stderr
    assert cli.rows("top")[0]["score"] == 30


@pytest.mark.parametrize(
    ("read", "id", "pasted"),
    [
        (ids.ror, ROR, ["https://ror.org/042NB2S44/", "ror:042nb2s44", " ror.org/042nb2s44?x=1"]),
        (ids.ror, "03r0ha626", ["ROR 03r0ha626"]),
        (ids.orcid, ORCID, ["https://orcid.org/0000-0002-1825-0097", "0000000218250097"]),
        (ids.orcid, "0000-0002-1694-233X", ["ORCID iD: 0000 0002 1694 233x"]),
        (ids.issn, ISSN, ["10772626", "eISSN: 1077–2626", "https://portal.issn.org/resource/ISSN/1077-2626"]),
        (ids.issn, "2050-084X", ["ISSN-L 2050-084x"]),
    ],
)
def test_an_id_is_taken_as_pasted_and_refused_with_any_one_digit_wrong(read, id, pasted):
    assert set(map(read, [id, *pasted])) == {id}
    for place in [place for place, character in enumerate(id) if character != "-"]:
        for digit in set("0123456789") - {id[place]}:
            with pytest.raises(InputError, match=r"is mistyped|is not a"):
                read(id[:place] + digit + id[place + 1 :])


@pytest.mark.parametrize(
    "wrong",
    [{"ror": ["MIT"]}, {"orcid": [ISSN]}, {"issn": [f"{ISSN},type:book"]}, {"dois": "10.1000/a\nsoon"}],
)
def test_a_malformed_id_is_refused_before_any_request(wrong, api, tmp_path):
    (listed := tmp_path / "dois.txt").write_text(wrong.get("dois", "10.1000/a"))
    with pytest.raises(InputError, match="is not"):
        api.download(**wrong | {"dois": listed})
    with pytest.raises(InputError, match="4,094 bytes"):
        api.download("word " * 900)
    assert not api.requests


@pytest.mark.parametrize(
    "text",
    [
        "# Mine\r\nhttps://doi.org/10.1000/A,b\r\n\r\ndoi: 10.1000/c\r\n10.1000/C",
        'Title,DOI\nOne,"10.1000/a,b"\nTwo,\nThree,10.1000/c\n',
    ],
)
def test_dois_come_one_a_line_or_in_a_column(text, tmp_path):
    (path := tmp_path / "list").write_text(text, "utf-8-sig")
    assert ids.dois(path) == ["10.1000/a,b", "10.1000/c"]


@pytest.mark.parametrize("asked", [{"ror": [ROR, f"ror.org/{ROR}"]}, {"issn": [ISSN]}])
def test_an_institution_or_a_journal_comes_whole_over_two_days(asked, api, caplog, tmp_path):
    caplog.set_level(logging.INFO)
    api.total, api.spent["keyless"] = 450, 997
    api.add("W777")
    with pytest.raises(InputError, match=r"0 are left today.*Nothing was loaded"):
        api.download(None, key="", **asked)
    assert "450 of them. Fetching them costs up to 5 credits" in caplog.text
    assert not list(tmp_path.rglob("*.jsonl.gz*"))
    api.spent["keyless"] = 0
    assert ids_in(api.download(None, key="", **asked)) == field_of(450)[:-1]
    assert api.spent["keyless"] == 2


def test_a_list_beyond_the_numbered_pages_needs_a_key(api, monkeypatch):
    monkeypatch.setattr(pages, "NUMBERED_WORKS", 200)
    api.total = 250
    with pytest.raises(InputError, match=r"250 such works.*OPENALEX_API_KEY"):
        api.download(None, key="", issn=[ISSN])
    assert len(ids_in(api.download(None, issn=[ISSN]))) == 250
    assert [each.get("cursor") for each in api.requests] == [None, "*", "100", "200"]


def test_a_person_is_found_by_profile_and_by_deposit_within_the_years(api):
    for id, year in (("W71", 2015), ("W72", 1999)):
        api.add(id, authorships=[{"raw_orcid": f"https://orcid.org/{ORCID}"}], publication_year=year)
    assert ids_in(api.download(None, orcid=[ORCID])) == ["W1", "W71", "W72"]
    assert ids_in(api.download(None, orcid=[ORCID], years=(2000, 9999))) == ["W1", "W71"]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"ror": ["03r0ha626"]}, "no institution"),
        ({"issn": ["2050-084X"]}, "no work of the journal 2050-084X"),
    ],
)
def test_an_id_that_openalex_lacks_is_named(asked, message, api):
    with pytest.raises(InputError, match=message):
        api.download(None, **asked)


def test_dois_of_any_shape_are_fetched_and_the_unknown_are_named_each_time(api, tmp_path, caplog):
    rng = random.Random(0)
    dois = [f"10.1000/{number}" for number in range(150)] + ["10.1000/a,b", "10.1000/c|d#e?"]
    dois += [f"10.1002/(sici){''.join(rng.choices('<>;:é&a', k=50))}{number}" for number in range(60)]
    for number, doi in enumerate(dois):
        api.add(f"W5{number:03}", doi=f"https://doi.org/{doi}")
    (listed := tmp_path / "dois.txt").write_text("\n".join([*dois, "10.1000/none", "10.1000/no,ne"]))
    for _ in range(2):
        caplog.clear()
        assert sorted(ids_in(api.download(None, dois=listed))) == sorted(api.added)
        assert "lacks 2 of the DOIs: 10.1000/no,ne, 10.1000/none" in caplog.text
    assert api.spent["key"] < 8


def test_citers_come_once_each_and_the_pages_before_them_are_not_paid_again(api, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    monkeypatch.setattr(selections, "_SURE_CITERS", 200)
    rng = random.Random(1)
    api.total = 120
    for number in range(300):
        api.add(f"W7{number:03}", {f"W{rng.randrange(1, 200)}" for _ in range(2)})
    own = ids_in(api.download(None, issn=[ISSN]))
    cite = {f"https://openalex.org/{id}" for id in own}.intersection
    citers = [id for id, each in api.added.items() if cite(each["referenced_works"])]
    assert sorted(ids_in(api.download(None, issn=[ISSN], with_citers=True))) == sorted(own + citers)
    assert [each["filter"].startswith("cites:") for each in api.requests] == [False] * 2 + [True] * 5
    assert "the citing works costs up to 5 credits" in caplog.text


def test_a_work_gives_its_place_and_its_other_ids(api, tmp_path):
    api.total = 0
    api.add(
        "W5",
        primary_location={"source": {"issn": [ISSN]}},
        biblio={"volume": "6", "first_page": "243", "last_page": "250"},
        ids={"mag": 5, "pmid": "https://pubmed.ncbi.nlm.nih.gov/77"},
        locations=[
            {"landing_page_url": f"http://arxiv.org/{each}/hep-th/9711200v3"} for each in ("abs", "pdf")
        ],
    )
    [paper] = pq.read_table(stage([api.download(None, issn=[ISSN])], tmp_path / "staged").papers).to_pylist()
    assert (paper["volume"], paper["pages"], paper["cited_only"]) == ("6", "243-250", False)
    assert paper["ids"] == ["pmid:77", "mag:5", "arxiv:hep-th/9711200"]


def test_load_fetches_beside_a_file_from_the_shell_and_from_python(api, cli, workspace, dump):
    file = dump({"a": {}})
    assert [row["records"] for row in cli.rows("load", file, "--orcid", ORCID)] == [1, 1]
    assert "only limits" in cli("load", file, "--years", "2000:", fails=True).stderr
    assert "--dois" in cli("load", file, "--with-citers", fails=True).stderr
    with Fieldrank(workspace.home) as corpus:
        assert list(corpus.load(ror=ROR, issn=[ISSN])["records"]) == [30, 30]
        assert corpus.stats()["papers"].item() == 31
        with pytest.raises(RequestError, match="`ror`"):
            corpus.load()
