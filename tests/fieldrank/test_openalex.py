import gzip
import json
import logging
import threading
import traceback
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from etl import openalex_api
from etl.errors import InputError
from etl.staging import stage
from fieldrank.openalex import download
from fieldrank.workspace import Workspace

KEY = "key-of-the-test"


@pytest.fixture
def api(shared_data, tmp_path, monkeypatch):
    """A local server that gives the sample pages, after any `failures` as (status, headers, body)."""
    first, second = (
        json.loads((shared_data / f"formats/openalex-page-{year}.json").read_bytes()) for year in (2022, 2026)
    )
    second["meta"]["next_cursor"] = "end"
    pages = {"*": first, first["meta"]["next_cursor"]: second, "end": {"meta": {}, "results": []}}
    api = SimpleNamespace(requests=[], failures=[], waits=[], pages=pages)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            query = dict(parse_qsl(urlsplit(self.path).query))
            api.requests.append(query)
            if api.failures:
                status, headers, body = api.failures.pop(0)
            else:
                ids = query["filter"].removeprefix("openalex:").split("|")
                works = {"meta": {}, "results": [{"id": f"https://openalex.org/{each}"} for each in ids]}
                page = pages[query["cursor"]] if "cursor" in query else works
                status, headers, body = (
                    200,
                    {"Content-Encoding": "gzip"},
                    gzip.compress(json.dumps(page).encode()),
                )
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("OPENALEX_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("OPENALEX_API_KEY", KEY)
        monkeypatch.setenv("FIELDRANK_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(openalex_api, "time", SimpleNamespace(sleep=api.waits.append))
        api.download = lambda search="data reuse", limit=1000: download(Workspace(tmp_path), search, limit)
        yield api
        server.shutdown()


def test_follows_the_cursor_and_adds_the_works_cited_most(api, tmp_path):
    (report,) = stage([api.download("data, reuse")], tmp_path / "staged").files
    *searches, lookup = api.requests
    assert [request["cursor"] for request in searches] == list(api.pages)
    assert {(each["filter"], each["per_page"], each["api_key"]) for each in searches} == {
        ('title_and_abstract.search:"data reuse"', "100", KEY)
    }
    works = [work for page in api.pages.values() for work in page["results"]]
    references = [cited for work in works for cited in set(work["referenced_works"])]
    expected = {cited for cited in references if references.count(cited) > 1} - {work["id"] for work in works}
    fetched = lookup["filter"].removeprefix("openalex:").split("|")
    assert expected and {f"https://openalex.org/{each}" for each in fetched} == expected
    assert (report.source, report.is_partial, report.records) == ("openalex", True, 26 + len(expected))


def test_stops_at_the_limit(api):
    with gzip.open(api.download(limit=10)) as file:
        assert len(json.loads(file.readline())["results"]) == 10
    assert sum("cursor" in request for request in api.requests) == 1


def test_waits_longer_after_each_failure_and_as_long_as_asked(api):
    api.failures = [
        (500, {}, b""),
        (200, {"Content-Length": 99}, b"{"),
        (429, {"Retry-After": 30}, b""),
        (403, {}, b""),
    ]
    assert api.download().exists()
    assert api.waits == [1, 2, 30, 8]


@pytest.mark.parametrize(
    ("failures", "message"),
    [
        ([(400, {}, json.dumps({"message": f"Bad filter in ?api_key={KEY}"}).encode())], "400: Bad filter"),
        ([(401, {}, b"")], "OPENALEX_API_KEY"),
        ([(429, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 7200}, b"")], "wait of 120 minutes"),
        ([(503, {}, b"")] * 5, "answered 503"),
        ([(200, {}, b"<html>Sign in</html>")], "not a page of OpenAlex works"),
        ([(200, {}, b'{"meta": {}, "results": []}')], 'no work with "data reuse"'),
    ],
)
def test_a_failure_says_why_keeps_the_earlier_file_and_shows_no_key(failures, message, api, caplog):
    caplog.set_level(logging.DEBUG)
    earlier = api.download()
    content = earlier.read_bytes()
    api.failures = list(failures)
    with pytest.raises(InputError, match=message) as refusal:
        api.download()
    assert len(api.waits) == len(failures) - 1
    assert KEY not in caplog.text + "".join(traceback.format_exception(refusal.value))
    assert [path.read_bytes() for path in earlier.parent.iterdir()] == [content]
