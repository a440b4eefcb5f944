"""A local OpenAlex with invented works, which keeps the limits that the real one documents."""

import gzip
import json
import re
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.sentences_stand_in import PubMedCentral, SemanticScholar

FOUNDERS = ("W900001", "W900002")
"""Every match cites both. The second is deleted."""
ROR, ORCID, ISSN = "042nb2s44", "0000-0002-1825-0097", "1077-2626"
"""The institution and the journal of every match, and the first author of W1."""


def work(id, authors=1, references=(), **values):
    return {
        "id": f"https://openalex.org/{id}",
        "doi": f"https://doi.org/10.1000/{id.lower()}",
        "title": f"Work {id}",
        "publication_year": 1990 if id in FOUNDERS else 2015,
        "authorships": [{"raw_author_name": f"Ann {id}x{number}"} for number in range(authors)],
        "referenced_works": [f"https://openalex.org/{each}" for each in references],
    } | values


def _last_part(address):
    return address and address.rpartition("/")[2]


def _of_authors(read):
    return lambda work: [_last_part(read(each)) for each in work["authorships"]]


FILTERS = {
    "openalex": lambda work: [_last_part(work["id"])],
    "doi": lambda work: [(work["doi"] or "").removeprefix("https://doi.org/")],
    "cites": lambda work: map(_last_part, work["referenced_works"]),
    "publication_year": lambda work: [work["publication_year"]],
    "ids.pmid": lambda work: [_last_part(work.get("ids", {}).get("pmid"))],
    "ids.mag": lambda work: [work.get("ids", {}).get("mag")],
    "biblio.volume": lambda work: [work.get("biblio", {}).get("volume")],
    "biblio.first_page": lambda work: [work.get("biblio", {}).get("first_page")],
    "authorships.author.orcid": _of_authors(lambda each: each.get("author", {}).get("orcid")),
    "authorships.raw_orcid": _of_authors(lambda each: each.get("raw_orcid")),
    "authorships.institutions.lineage": lambda work: [
        _last_part(id)
        for each in work["authorships"]
        for institution in each.get("institutions", ())
        for id in institution["lineage"]
    ],
    "primary_location.source.issn": lambda work: (
        work.get("primary_location", {}).get("source", {}).get("issn", ())
    ),
}


class RefusedError(Exception):
    """Holds a status and a message."""


class OpenAlex(HTTPServer):
    """Any search matches the works W1 to W`total`. `add` makes other works, for filters to find.

    `faults` holds, by a request's number from 1, an answer as (status, headers, body) or a function that
    changes the page. `texts` holds the full texts by id. The other services answer under /s2 and /pmc.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.total, self.authors, self.deleted = 30, {}, {FOUNDERS[1]}
        self.requests, self.faults = [], {}
        self.spent = {"keyless": 0, "key": 0}
        self.times, self.added, self.texts = [], {}, {}
        self.clock, self.s2, self.pmc = time.monotonic, SemanticScholar(), PubMedCentral()

    def add(self, id, references=(), **values):
        self.added[id] = work(id, references=references, **values)

    def matches(self, start, end):
        return [self._match(f"W{number + 1}") for number in range(start, min(end, self.total))]

    def _match(self, id):
        match = work(id, self.authors.get(id, 1), FOUNDERS, primary_location={"source": {"issn": [ISSN]}})
        unit = {"lineage": ["https://openalex.org/I2", "https://openalex.org/I1"]}
        person = {"orcid": f"https://orcid.org/{ORCID}"} if id == "W1" else {}
        match["authorships"][0] |= {"institutions": [unit], "author": person}
        return match

    def works(self):
        everything = [*self.matches(0, self.total), *map(work, FOUNDERS), *self.added.values()]
        citers = Counter(id for each in everything for id in each["referenced_works"])
        return [
            {"cited_by_count": citers[each["id"]]} | each
            for each in everything
            if _last_part(each["id"]) not in self.deleted
        ]

    def answer(self, address, key):
        path, query = unquote(urlsplit(address).path), dict(parse_qsl(urlsplit(address).query))
        self.requests.append(query | {"path": path, "key": key})
        self.times.append(self.clock())
        fault = self.faults.get(len(self.requests))
        if isinstance(fault, tuple):
            return fault
        if sum(self.times[-1] - each < 1 for each in self.times) > (30 if key else 10):
            return 400, {}, b'{"message": "Too many requests a second"}'
        payer, allowance = ("key", 10_000) if key else ("keyless", 1_000)
        cost = 0 if path != "/works" else 10 if any(name.startswith("search") for name in query) else 1
        if is_text := path.endswith(".grobid-xml"):
            cost = 100
        if self.spent[payer] + cost > allowance:
            return 429, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 7200}, b""
        self.spent[payer] += cost
        if is_text:
            text = self.texts.get(_last_part(path).removesuffix(".grobid-xml"))
            return (
                401 if not key else 200 if text else 404,
                {"Content-Encoding": "gzip"},
                gzip.compress(text or b""),
            )
        try:
            if len(address) > 4094:
                raise RefusedError(414, "The address is too long")
            status, content = 200, self.page(query, key) if path == "/works" else self.entity(path, query)
        except RefusedError as error:
            status, content = error.args[0], {"message": error.args[1]}
        headers = {"X-RateLimit-Remaining": allowance - self.spent[payer], "Content-Encoding": "gzip"}
        return status, headers, gzip.compress(json.dumps(fault(content) if fault else content).encode())

    def entity(self, path, query):
        if path == f"/institutions/ror:{ROR}":
            return {"id": "https://openalex.org/I1", "display_name": "Omega Institute"}
        asked = path.removeprefix("/works/")
        name, value = asked.split(":", 1) if asked.startswith("doi:") else ("openalex", asked)
        for each in self.works():
            if value in FILTERS[name](each):
                return _selected(each, query)
        raise RefusedError(404, "Not found")

    def page(self, query, key):
        size, cursor = int(query.get("per_page", 25)), query.get("cursor")
        start = int(cursor.replace("*", "0")) if cursor else (int(query.get("page", 1)) - 1) * size
        if size > 100 or (not cursor and start + size > 10_000):
            raise RefusedError(400, "Beyond the numbered pages")
        if cursor and start and not key:
            raise RefusedError(401, "Cursors need a key")
        if "search.title_and_abstract" in query:
            total, found = self.total, self.matches(start, start + size)
        else:
            listed = self.listed(query)
            total, found = len(listed), listed[start : start + size]
        following = str(start + size) if cursor and found else None
        results = [_selected(each | {"authorships": each["authorships"][:100]}, query) for each in found]
        return {"meta": {"count": total, "next_cursor": following}, "results": results}

    def listed(self, query):
        works = self.works()
        for rule in query["filter"].split(",") if "filter" in query else ():
            name, _, listed = rule.partition(":")
            values = listed.split("|")
            if name not in FILTERS or len(values) > 100:
                raise RefusedError(400, f"{name} is no filter, or has over 100 values")
            if name == "publication_year" and "-" in listed:
                first, last = map(int, listed.split("-"))
                values = map(str, range(first, last + 1))
            values = set(values)
            works = [each for each in works if values.intersection(map(str, FILTERS[name](each)))]
        if phrases := re.findall('"(.*?)"', query.get("search.title", "")):
            titles = [" ".join(re.findall(r"\w+", each["title"].lower())) for each in works]
            works = [
                each for each, title in zip(works, titles, strict=True) if any(map(title.count, phrases))
            ]
        if query.get("sort") == "cited_by_count:desc":
            works.sort(key=lambda each: -each["cited_by_count"])
        return works


def _selected(work, query):
    return {name: work[name] for name in query["select"].split(",") if name in work}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        key = self.headers.get("Authorization", "").removeprefix("Bearer ")
        _, first, *rest = self.path.split("/", 2)
        if (service := first.partition("-")[0]) in ("s2", "pmc"):
            status, headers, body = getattr(self.server, service).answer(f"/{rest[0]}", self.headers)
        else:
            status, headers, body = self.server.answer(self.path, key)
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
