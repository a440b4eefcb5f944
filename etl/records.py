"""The records that every dump reader yields, and their layout in Parquet.

A reader passes values on as it finds them. The descriptions here hold once `cleaning` has cleaned them.
"""

import msgspec
import pyarrow as pa
from xxhash import xxh3_64_hexdigest

NO_VALUE = ("", "null", "NULL", "NaN")
"""Text that stands for a missing value."""
FRONT_MATTER, PEER_REVIEW, NOTICE = "front-matter", "peer-review", "notice"
UNLISTED_TYPES = (FRONT_MATTER, PEER_REVIEW, NOTICE)
"""Works of these types are no research. Like retracted papers, they earn no credit and give none."""
MAX_ID_CHARACTERS = 500
"""Ids are indexed, and an index takes no long value."""


class Affiliation(msgspec.Struct, gc=False):
    name: str
    """The string as the source wrote it."""
    id: str | None = None
    """The source's id for the organization, as `ror:042nb2s44` or `aminer:5f71b2...`.

    Where the source gives its country or type, they follow as `described_id` writes them.
    """


class Author(msgspec.Struct, gc=False):
    name: str | None
    id: str | None = None
    orcid: str | None = None
    affiliations: list[Affiliation] = []


class Paper(msgspec.Struct, gc=False):
    """What one source says of a paper, which may be as little as its abstract."""

    source: str
    """Whose ids these are. Equal ids of different sources are different things."""
    id: str
    title: str
    """Empty where the source has none."""
    year: int | None = None
    doi: str | None = None
    """Lower case, without a resolver's address."""
    abstract: str | None = None
    keywords: list[str] = []
    fos: list[str] = []
    type: str | None = None
    """The source's document type in lower case, or one of `UNLISTED_TYPES`."""
    retracted: bool | None = None
    """False only where the source says so."""
    source_citations: int | None = None
    venue: str | None = None
    venue_id: str | None = None
    authors: list[Author] = []
    references: list[str] = []
    """Distinct ids of the same source, without the paper's own.

    One that begins with `doi:` or `pmid:` names a paper of any source, and one with `?` names none.
    """
    volume: str | None = None
    pages: str | None = None
    """A first page, a range such as `12-19`, or an article's number."""
    ids: list[str] = []
    """Its other ids, in lower case and each behind its kind: `pmid:123`, `arxiv:1501.00001`, `doi:10.1/x`."""
    cited_only: bool = False
    """The user did not bring this record. It describes a work that is cited, or adds to another record."""
    as_cited: str | None = None
    """The reference as it is printed, where the record was parsed from one. Its byline may be a part."""
    has_truncated_authors: bool = False
    """Reported by the load, and not stored."""
    is_xpac: bool = False
    """One of OpenAlex's thin records, which a load leaves out unless asked. Not stored."""


class Citation(msgspec.Struct, gc=False):
    source: str
    citing: str
    cited: str
    """Where the source knows no id, `?` and a value that tells the reference from the others."""
    contexts: list[str] = []


class Notice(msgspec.Struct, gc=False):
    """The latest retraction or reinstatement that one list holds for a paper."""

    doi: str
    retracted: bool
    dated: str
    """Sorts in the order of time: an ISO date, then a record number. Empty where the list has neither."""


class Deletion(msgspec.Struct, gc=False):
    """A paper that its source has deleted, or merged into another."""

    source: str
    id: str


class Remark(msgspec.Struct, gc=False):
    """One case of something that the summary of a load counts."""

    subject: str
    """What is counted, in the plural."""
    example: str


class Unusable(msgspec.Struct, gc=False):
    line: int
    id: str | None
    reason: str


Record = Paper | Citation | Notice | Deletion | Remark | Unusable


def required_id(value: str | int | None, name: str = "id") -> str:
    """An id as text. Raises `ValueError`, which makes the record unusable, where there is none."""
    text = "" if value is None else str(value).strip()
    if text in NO_VALUE or not text.isprintable():
        raise ValueError(f"it has no {name}")
    if len(text) > MAX_ID_CHARACTERS:
        raise ValueError(f"its {name} is longer than {MAX_ID_CHARACTERS} characters")
    return text


def described_id(id: str, country: str | None, type: str | None) -> str:
    """An organization's id with what its source says of it, as `ror:042nb2s44|US|education`.

    As one value, they are stored wherever the id is, and so outlast the loss of everything but the graph.
    """
    return f"{id}|{country or ''}|{type or ''}" if country or type else id


def reference_id(text: str) -> str:
    """The id of the record that is parsed from a reference. One text is one record, whoever cites it."""
    return f"ref-{xxh3_64_hexdigest(text.encode())}"


def author_by_name(name: str, orcid: str | None = None) -> Author:
    """An author whose id is dblp's name for the person, which ends in four digits if there are namesakes."""
    name = name.strip()
    is_numbered = name[-4:].isdigit() and name[-5:-4] == " "
    return Author(name[:-5] if is_numbered else name, name, orcid)


_AFFILIATION = pa.struct([("name", pa.string()), ("id", pa.string())])
_AUTHOR = pa.struct(
    [
        ("name", pa.string()),
        ("id", pa.string()),
        ("orcid", pa.string()),
        ("affiliations", pa.list_(_AFFILIATION)),
    ]
)

PAPERS = pa.schema(
    [
        ("source", pa.string()),
        ("id", pa.string()),
        ("title", pa.string()),
        ("year", pa.int32()),
        ("doi", pa.string()),
        ("abstract", pa.string()),
        ("keywords", pa.list_(pa.string())),
        ("fos", pa.list_(pa.string())),
        ("type", pa.string()),
        ("retracted", pa.bool_()),
        ("source_citations", pa.int64()),
        ("venue", pa.string()),
        ("venue_id", pa.string()),
        ("authors", pa.list_(_AUTHOR)),
        ("references", pa.list_(pa.string())),
        ("volume", pa.string()),
        ("pages", pa.string()),
        ("ids", pa.list_(pa.string())),
        ("cited_only", pa.bool_()),
        ("as_cited", pa.string()),
        # A hash of the record's content, and a number that rises, with gaps, in the order of reading.
        ("fingerprint", pa.int64()),
        ("sequence", pa.int64()),
    ]
)

# Citations that a source ships apart from its papers, with the citing sentences where it has them.
CITATIONS = pa.schema(
    [
        ("source", pa.string()),
        ("citing", pa.string()),
        ("cited", pa.string()),
        ("contexts", pa.list_(pa.string())),
    ]
)

NOTICES = pa.schema([("doi", pa.string()), ("retracted", pa.bool_()), ("dated", pa.string())])
DELETIONS = pa.schema([("source", pa.string()), ("id", pa.string())])
