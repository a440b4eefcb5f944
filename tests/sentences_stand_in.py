"""A local Semantic Scholar and PubMed Central, which keep the limits of the real ones."""

import json
import time
from urllib.parse import parse_qsl, unquote, urlsplit


def _json(status, content):
    return status, {}, json.dumps(content).encode()


class SemanticScholar:
    """`citations` holds the rows for each name of a paper, or None where its publisher withholds them.

    `faults` holds an answer by a request's number from 1. A page may hold `most_bytes`.
    """

    def __init__(self):
        self.citations, self.titles, self.faults = {}, {}, {}
        self.requests, self.hurried = [], 0
        self.clock, self._last = time.monotonic, float("-inf")
        self.most_bytes = 10 << 20

    def answer(self, address, headers):
        path, query = unquote(urlsplit(address).path), dict(parse_qsl(urlsplit(address).query))
        name = path.removeprefix("/graph/v1/paper/").removesuffix("/citations")
        self.requests.append(query | {"name": name, "headers": str(headers)})
        is_early, self._last = self.clock() - self._last < 1, self.clock()
        self.hurried += is_early
        if is_early:
            return _json(429, {"message": "Too Many Requests"})
        if fault := self.faults.get(len(self.requests)):
            return fault
        if name == "search/match" and query["query"] in self.titles:
            return _json(200, {"data": [self.titles[query["query"]]]})
        if name not in self.citations:
            return _json(404, {"error": "Paper not found"})
        offset, limit, rows = int(query["offset"]), int(query["limit"]), self.citations[name]
        if limit > 1000 or offset + limit >= 10_000:
            return _json(400, {"error": "offset + limit must be < 10000"})
        page = {"offset": offset, "data": rows and rows[offset : offset + limit]}
        answer = _json(200, page | ({"next": offset + limit} if offset + limit < len(rows or ()) else {}))
        return answer if len(answer[2]) <= self.most_bytes else _json(400, {"error": "Response too large"})


class PubMedCentral:
    """`articles` holds the JATS of each version, under a name such as `PMC1.2`."""

    def __init__(self):
        self.articles, self.requests = {}, []

    def answer(self, address, headers):
        self.requests.append({"address": address, "headers": str(headers)})
        if prefix := dict(parse_qsl(urlsplit(address).query)).get("prefix"):
            found = (f"<Prefix>{name}/</Prefix>" for name in self.articles if name.startswith(prefix))
            return 200, {}, f"<ListBucketResult>{''.join(found)}</ListBucketResult>".encode()
        name = address.split("/")[1]
        if address != f"/{name}/{name}.xml" or name not in self.articles:
            return 404, {}, b"<Error><Code>NoSuchKey</Code></Error>"
        return 200, {}, self.articles[name]
