"""Which spellings and ids were joined into one person and why, and which people may still be double."""

from collections.abc import Iterable

from fieldrank import lookup
from fieldrank.etl.people.evidence import Clue
from fieldrank.etl.resolve.people import Proof
from fieldrank.loading import joined_people
from fieldrank.loading.corrections import how_to_correct
from fieldrank.loading.opening import loaded
from fieldrank.table import Table
from fieldrank.wording import either
from fieldrank.workspace import Workspace

_PROOFS = {Proof.ORCID: "one ORCID", Proof.HOME_PAGE: "dblp's home page", Proof.GROUP: "one group's name"}
_CLUES = {
    "co-authors": (Clue.COAUTHOR, Clue.COMMON_COAUTHOR, Clue.FULL_COAUTHOR),
    "affiliation": (Clue.ORGANIZATION, Clue.ADDRESS),
    "self-citations": (Clue.CITATION,),
    "venue": (Clue.VENUE,),
    "subject": (Clue.WORD, Clue.PHRASE, Clue.VENUE_WORD),
}
_CONFIDENCE = "Confidence is a model's estimate, from 0 to 1, that the two are one person."
_BY_HAND = "your correction or edit"


def joins(workspace: Workspace, limit: int | None = 30) -> Table:
    """The people who were joined from several ids or authorships."""
    loaded(workspace)
    rows = joined_people.joined(workspace, limit)
    for row in rows:
        row["why"] = _why(row.pop("reasons")) or _BY_HAND
        row["least_confidence"] = _rounded(row.pop("confidence"))
    show = either("`fieldrank authors show NAME`", "`signatures(name)`")
    notes = [f"`why` says what the papers under like names share. {show} lists each join. {_CONFIDENCE}"]
    return Table(
        "Joined into one person", rows, notes, ("name", "papers", "spellings", "why", "least_confidence")
    )


def signatures_of(workspace: Workspace, text: str) -> Table:
    """Each id of one person, and each paper that gives none, as corrections that part them."""
    found = lookup.find(loaded(workspace), "author", text)
    rows = [
        {"kind": "author", "action": "split"}
        | (
            {"name": part["id"], "paper": ""}
            if part["is_id"]
            else {"name": found.key, "paper": part["paper"]}
        )
        | {name: part[name] for name in ("spellings", "papers", "year")}
        | {"latest": part["title"], "confidence": _rounded(part["confidence"])}
        | {"why": "" if part["reason"] is None else _why([part["reason"]])}
        for part in joined_people.parts_of(workspace, found.node)
    ]
    notes = [
        f"A row is one of a source's ids, or one paper that gives none. {_CONFIDENCE}",
        how_to_correct("part a row from the rest", "authors"),
    ]
    return Table(
        f"Papers of {found.name} ({found.key})",
        rows,
        notes,
        ("spellings", "papers", "year", "latest", "why", "confidence"),
    )


def doubles(workspace: Workspace, limit: int | None = 30) -> Table:
    """As rows of a corrections file that merges them."""
    loaded(workspace)
    rows = joined_people.doubts(workspace, limit)
    for row in rows:
        row |= {"confidence": _rounded(row["confidence"]), "why": _why([row.pop("reason")])}
    rows = [{"kind": "author", "action": "merge"} | row for row in rows]
    shown = (
        "this",
        "papers",
        "organization",
        "may_be",
        "its_papers",
        "its_organization",
        "confidence",
        "why",
    )
    return Table(
        "Doubtful pairs of people",
        rows,
        [f"These were not joined. {_CONFIDENCE}", how_to_correct("join a pair", "authors")],
        shown,
    )


def _why(reasons: Iterable[int]) -> str:
    found = set(reasons)
    weighed = [reason for reason in found if reason >= 0]
    shared = [
        word for word, kinds in _CLUES.items() if any(it >> kind & 1 for it in weighed for kind in kinds)
    ]
    proofs = [word for proof, word in _PROOFS.items() if proof in found]
    return ", ".join(proofs + (shared or ["the name"] * bool(weighed)))


def _rounded(confidence: float | None) -> float | None:
    return None if confidence is None else round(confidence, 2)
