"""dblp.xml (Ley, VLDB 2009).

Each record is parsed alone, without the DOCTYPE, so no DTD or other file is ever opened and no entity is
expanded. The entities that dblp.dtd declares are HTML's, and are taken from Python's table of those.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from html.entities import name2codepoint
from itertools import pairwise

from lxml import etree

from fieldrank.etl.doi import normalize_doi
from fieldrank.etl.dumps.shards import Shard, cut
from fieldrank.etl.errors import InputError
from fieldrank.etl.files import Member
from fieldrank.etl.records import Affiliation, Paper, Record, Unusable, author_by_name, required_id

_PEOPLE = (b"www", b"person")
_WORKS = b"article|inproceedings|proceedings|book|incollection|phdthesis|mastersthesis|data"
_START = re.compile(rb"<(%b|%b)[\s>]" % (_WORKS, b"|".join(_PEOPLE)))
_ROOT = re.compile(rb"<dblp[\s>]")
_ENCODING = re.compile(rb"\s*<\?xml[^>]*encoding=[\"']([\w.-]+)")
_ENTITY = re.compile(rb"&(\w{2,8});")
_KEY = re.compile(rb'key="([^"]{1,200})"')
_CHARACTERS = {name.encode(): b"&#%d;" % code for name, code in name2codepoint.items()}
_ARXIV = "arxiv.org/abs/"
_UNKNOWN_CITATION = "..."


def has_root(head: bytes) -> bool:
    return bool(re.match(rb"[\xef\xbb\xbf\s]*<", head) and _ROOT.search(head))


def shards(member: Member) -> Iterator[Shard]:
    # A byte-order mark keeps this from matching, rightly: an editor has saved the file as UTF-8.
    declared = _ENCODING.match(member.peek(256))
    return cut(member, _last_start, declared[1] if declared else b"UTF-8")


def read(shard: Shard, source: str) -> Iterator[Record]:
    if shard.is_last and b"</dblp>" not in shard.data[-4096:]:
        line = shard.line_at(len(shard.data))
        raise InputError(
            f"{shard.name} is truncated: it ends at line {line}, before </dblp>. Download it again."
        )
    try:
        parser = etree.XMLParser(
            encoding=shard.context.decode(), resolve_entities=False, remove_comments=True
        )
    except LookupError:
        raise InputError(f"{shard.name} declares the unknown encoding {shard.context.decode()}.") from None
    data = shard.data = _ENTITY.sub(lambda entity: _CHARACTERS.get(entity[1], entity[0]), shard.data)
    starts = [(found.start(), found[1]) for found in _START.finditer(data)]
    for (start, tag), (end, _) in pairwise([*starts, (len(data), b"")]):
        # A home page is kept only where it says that several names are one person's.
        if tag in _PEOPLE and (
            data.count(b"<author", start, end) < 2 or data.find(b'"homepages/', start, end) < 0
        ):
            continue
        text, closing, _ = data[start:end].partition(b"</%b>" % tag)
        try:
            yield _paper(source, etree.fromstring(text + closing, parser))
        except (etree.XMLSyntaxError, ValueError) as error:
            key = _KEY.search(text)
            reason = re.sub(r", line \d+, column.*", "", str(error), flags=re.DOTALL).strip()
            yield Unusable(shard.line_at(start), key[1].decode(errors="replace") if key else None, reason)


def _last_start(data: bytes) -> int:
    for start in (max(len(data) - (1 << 16), 0), 0):
        if found := [each.start() for each in _START.finditer(data, start)]:
            return found[-1]
    return 0


def _paper(source: str, record: etree._Element) -> Paper:
    fields: defaultdict[str, list[str]] = defaultdict(list)
    authors = []
    for child in record.iterchildren(etree.Element):
        text = ("".join(child.itertext()) if len(child) else child.text or "").strip()
        if child.tag == "author":
            authors.append(author_by_name(text, child.get("orcid")))
        elif text:
            fields[child.tag].append(text)
    for author in authors:
        author.affiliations = list(map(Affiliation, fields["school"]))
    year = re.match(r"\d{4}", "".join(fields["year"]))
    return Paper(
        source,
        required_id(record.get("key"), "key"),
        " ".join(fields["title"]),
        year=int(year[0]) if year else None,
        doi=next((normalize_doi(link) for link in fields["ee"] if "doi" in link and "/10." in link), None),
        type=record.tag,
        retracted="withdrawn" in record.get("publtype", "") or None,
        venue=next(iter(fields["journal"] + fields["booktitle"]), None),
        authors=authors,
        references=[key for key in fields["cite"] if key != _UNKNOWN_CITATION],
        volume=next(iter(fields["volume"]), None),
        pages=next(iter(fields["pages"]), None),
        ids=[f"arxiv:{link.partition(_ARXIV)[2].lower()}" for link in fields["ee"] if _ARXIV in link],
    )
