"""A paper's open full text: PubMed Central's JATS, which is free, or else OpenAlex's TEI."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from fieldrank.etl.fulltext.reading import MOST_TEXT_BYTES
from fieldrank.etl.openalex.api import TEXT_CREDITS
from fieldrank.etl.openalex.pages import Pages, id_of
from fieldrank.etl.services.http import NotFoundError, Service, TooLongError
from fieldrank.etl.works.work import Work

_SELECT = {"select": "id,ids,locations,has_content"}
_ASKED_AS = {"openalex": "", "doi": "doi:", "pmid": "pmid:", "mag": "mag:"}
_IN_PMC = re.compile(r"(?i)(?:pmcid:|ncbi\.nlm\.nih\.gov/(?:pmc/)?articles/)(?:pmc)?(\d+)")


class PubMedCentral(Service):
    """Its public bucket, which holds each version of an open article as `PMC123.1/PMC123.1.xml`."""

    name, variable = "PubMed Central", "PMC"
    seconds_apart = (0.35, 0.35)

    def article(self, number: str) -> bytes:
        """The latest version. Empty for an article that is not open."""
        folders = {"list-type": "2", "prefix": f"PMC{number}.", "delimiter": "/"}
        versions = re.findall(rf"PMC{number}\.(\d+)/", self.download(f"{self.url}/", folders, bytes.decode))
        name = f"PMC{number}.{max(map(int, versions), default=0)}"
        return self.download(f"{self.url}/{name}/{name}.xml", {}, bytes, MOST_TEXT_BYTES) if versions else b""


class Place(NamedTuple):
    """Where a text may be had."""

    service: str
    id: str

    @property
    def file_name(self) -> str:
        return f"{self.service}-{self.id}.xml"


class OpenTexts:
    """Addresses are made of ids alone, so no answer can send a request, or the key, elsewhere."""

    def __init__(self, pmc: PubMedCentral, openalex: Pages) -> None:
        self.pmc, self.openalex = pmc, openalex

    def places(self, paper: Work) -> Iterator[Place]:
        """The better first. OpenAlex is asked, for free, only if the paper's own ids lead to no text."""
        yield from (Place("pmc", number) for number in _IN_PMC.findall(" ".join(paper.ids))[:1])
        ids = paper.ids_by_kind
        names = [prefix + ids[kind] for kind, prefix in _ASKED_AS.items() if kind in ids]
        for name in names[:1]:
            if (found := self.openalex.kept.get(name)) is None:
                found = self.openalex.one(f"works/{quote(name, safe='/:')}", _SELECT, _places) or []
                self.openalex.kept.put({name: found})
            yield from (Place(*each) for each in found if each[0] == "pmc" or self.openalex.api.has_key)

    def text(self, place: Place) -> bytes:
        """Empty where there is none after all, or it is beyond the limit on a text's size."""
        api = self.openalex.api
        try:
            if place.service == "pmc":
                return self.pmc.article(place.id)
            api.require_credits(TEXT_CREDITS, "The next full text")
            # A download is redirected to storage, whose answer does not say what is left.
            api.credits = api.credits and api.credits - TEXT_CREDITS
            return api.download(f"{api.content_url}/works/{place.id}.grobid-xml", {}, bytes, MOST_TEXT_BYTES)
        except (NotFoundError, TooLongError):
            return b""


def _places(work: Any) -> list[tuple[str, str]]:
    pages = [(each or {}).get("landing_page_url") for each in work.get("locations") or ()]
    numbers = _IN_PMC.findall(f"{(work.get('ids') or {}).get('pmcid')} {pages}")
    id = id_of(work)
    has_tei = (work.get("has_content") or {}).get("grobid_xml") and re.fullmatch(r"W\d+", id)
    return [("pmc", number) for number in numbers[:1]] + [("openalex", id)] * bool(has_tei)
