"""Which authors or organizations a table may list: those of one organization, country or generation."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fieldrank import lookup
from fieldrank.errors import RequestError
from fieldrank.graphdb import leaders, rankings
from fieldrank.graphdb.connection import Graph, Row
from fieldrank.graphdb.leaders import Limits, Member
from fieldrank.graphdb.rankings import Ranking
from fieldrank.wording import either, option

if TYPE_CHECKING:
    from fieldrank.answers.top import Request

QUIET_YEARS = 3
"""Someone with no paper in the corpus's last years, this many, is said to have stopped."""


@dataclass(frozen=True)
class Eligible:
    limits: Limits
    words: str
    """For a title, as in ` of University of Utah`."""
    notes: list[str]
    members: dict[int, Member]
    """All who have named the chosen organization as theirs, by their nodes."""
    organization: str | None = None
    """Its id."""

    def status(self, node: int, author: Row, present: int | None) -> str:
        member, last = self.members.get(node), author["last_year"]
        if member and not member.stays:
            return "left" + f", last named it in {member.last_named}" * bool(member.last_named)
        if not last or not present:
            return "undated"
        if last <= present - QUIET_YEARS:
            return f"no paper since {last}"
        return "active" + ", names it too" * bool(member and author["organization_id"] != self.organization)


def eligible(graph: Graph, kind: str, request: "Request") -> Eligible:
    nodes, organizations, id, members, words, notes = None, None, None, {}, "", []
    if request.organization:
        found = lookup.find(graph, "organization", request.organization)
        id, members, words = found.id, leaders.members(graph, found.id), f" of {found.name}"
        nodes = [node for node, member in members.items() if member.stays or request.former]
        notes.append(_who_belongs(found.name, members, request.former))
    if request.country:
        code, own = of_country(graph, request.country)
        words += f" in {code}"
        if kind == "authors":
            organizations = list(own.values())
            notes.append("A person's country is that of their latest affiliation, where both are known.")
        else:
            nodes = list(own)
    if request.started_after is not None:
        words += f" who started after {request.started_after}"
        notes.append(
            "A career starts with the first loaded paper, so a newcomer here may be senior elsewhere."
        )
    return Eligible(Limits(nodes, organizations, request.started_after), words, notes, members, id)


def of_country(graph: Graph, text: str) -> tuple[str, dict[int, str]]:
    """From its code or name: its code, and the ids of its organizations by their nodes."""
    code = text.strip().upper()
    if len(code) > 2:
        import pycountry

        with suppress(LookupError):
            code = pycountry.countries.lookup(code).alpha_2
    if not (found := leaders.of_country(graph, code)):
        listing = either("`fieldrank top countries`", "`top('countries')`")
        raise RequestError(
            f"No organization is in the country {text!r}. Give a two-letter code, such as GB or US. "
            f"{listing} lists them."
        )
    return code, found


def present_year(graph: Graph, ranking: Ranking) -> int:
    """That of the corpus, as careers are. A field may have ended long before."""
    if not ranking.field:
        return ranking.present or 0
    strays = rankings.size(graph, None)["papers"] // 20
    return max(ranking.present or 0, leaders.recent_year(graph, strays))


def _who_belongs(name: str, members: dict[int, Member], former: bool) -> str:
    gone = sum(not member.stays for member in members.values())
    scores = "Their scores include what they wrote elsewhere."
    if former:
        return f"These people have named {name} as theirs on a paper, and {gone:,} have left. {scores}"
    others = f" {option('former')} adds the {gone:,} who have left." * bool(gone)
    return f"These people's latest papers name {name} as theirs. {scores}{others}"
