"""PubMed. Its XML is turned into the tags of its MEDLINE text, with one more for the references."""

import re
from collections.abc import Iterator

from lxml import etree

from fieldrank.etl.errors import InputError
from fieldrank.etl.exports import people, printed_references
from fieldrank.etl.exports.entries import Batch, Entry, batches
from fieldrank.etl.exports.references import References
from fieldrank.etl.exports.tagged import Tags, every, first
from fieldrank.etl.exports.values import document_type, other_ids, page_range, year_in
from fieldrank.etl.files import Member
from fieldrank.etl.records import Affiliation, Author, Deletion, Paper

WITH_REFERENCES = "PubMed gives them only in its XML, from efetch or the yearly baseline"

_RECORDS = ("PubmedArticle", "PubmedBookArticle", "DeleteCitation")
_ROOT = re.compile(rb"\W*(?:<[?!][^>]*>\s*)*<Pubmed(?:Book)?Article(?:Set)?[\s>]")
_PATHS = {
    "PMID": "PMID",
    "TI": "Article/ArticleTitle | ArticleTitle",
    "TT": "Article/VernacularTitle",
    "BTI": "Book/BookTitle",
    "AB": "Article/Abstract/AbstractText | Abstract/AbstractText",
    "DP": "(Article/Journal/JournalIssue | Book)/PubDate/*[self::Year or self::MedlineDate]",
    "JT": "Article/Journal/Title",
    "JID": "MedlineJournalInfo/NlmUniqueID",
    "VI": "Article/Journal/JournalIssue/Volume",
    "PG": "Article/Pagination/*[self::MedlinePgn or self::StartPage][last()]",
    "PT": "Article/PublicationTypeList/PublicationType | PublicationType",
    "OT": "KeywordList/Keyword",
    "MH": "MeshHeadingList/MeshHeading/DescriptorName",
    "PMC": "../PubmedData/ArticleIdList/ArticleId[@IdType='pmc']",
}
_XPATHS = {tag: etree.XPath(path) for tag, path in _PATHS.items()}
_IDS = etree.XPath("Article/ELocationID | ../*/ArticleIdList/ArticleId")
_AUTHORS = etree.XPath("(Article/AuthorList | AuthorList[not(@Type='editors')])/Author[not(@ValidYN='N')]")
_SUPPORT = ("research support", "english abstract")
_EMAIL = re.compile(r"\.? ?(?:Electronic address: ?)?[^\s@]+@\S+")


def opens(head: bytes) -> bool:
    return (
        _ROOT.match(re.sub(rb"\A\xef\xbb\xbf", b"", head)) is not None or b"<!DOCTYPE PubmedArt" in head[:200]
    )


def shards(member: Member) -> Iterator[Batch]:
    return batches(member.name, _entries(member))


def from_tags(tags: Tags, references: References) -> Paper | Deletion:
    if not (pmid := first(tags, "PMID", "DELETED")).isdigit():
        raise ValueError("it has no PMID")
    if "DELETED" in tags:
        return Deletion(references.source, pmid)
    ids = dict(reversed(each.rstrip("]").rpartition(" [")[::2]) for each in every(tags, "LID"))
    ids = dict(reversed(each.rstrip("]").rpartition(" [")[::2]) for each in every(tags, "AID")) | ids
    labels = [label for label in every(tags, "PT") if not label.lower().startswith(_SUPPORT)]
    kind, retracted = document_type(sorted(labels, key=lambda label: label == "Journal Article"))
    number = ids.get("pii", "")
    return Paper(
        references.source,
        pmid,
        _title(first(tags, "TI", "BTI")) or _title(first(tags, "TT")),
        year=year_in(first(tags, "DP"), first(tags, "DEP")),
        doi=ids.get("doi"),
        abstract=" ".join(every(tags, "AB")),
        keywords=every(tags, "OT"),
        fos=[heading.partition("/")[0].lstrip("*") for heading in every(tags, "MH")],
        type=kind,
        retracted=retracted,
        venue=first(tags, "JT", "TA") or (first(tags, "BTI") if "TI" in tags else None),
        venue_id=first(tags, "JID"),
        authors=_authors(tags),
        references=references.listed(every(tags, "REFERENCE"), printed_references.parse),
        volume=first(tags, "VI"),
        pages=page_range(first(tags, "PG") or (number if re.fullmatch(r"[eE]?\d{1,7}", number) else None)),
        ids=other_ids(pmid, first(tags, "PMC")),
    )


def _title(text: str) -> str:
    """MEDLINE ends a title with a stop, and puts a translated one in brackets."""
    text = text.removesuffix(".")
    text = text[1:-1] if text[:1] + text[-1:] == "[]" and "]" not in text[1:-1] else text
    return "" if text == "Not Available" else text


def _authors(tags: Tags) -> list[Author]:
    """An address or an ORCID belongs to the author before it. Until 2014, only the first has an address."""
    opening = "FAU" if "FAU" in tags else "AU"
    authors: list[Author] = []
    owner: Author | None = None
    for tag, text in tags.in_order:
        if tag in (opening, "CN"):
            authors.append(owner := people.author(people.family_first(text) if tag == "AU" else text))
        elif tag in ("FIR", "IR", "FED", "ED"):
            owner = None
        elif tag == "AUID" and owner and "orcid" in text.lower():
            owner.orcid = re.sub(r"(\d{4})(?=\d)", r"\1-", text.replace(" ", ""))
        elif tag == "AD" and owner:
            places = _EMAIL.sub("", text).replace("&amp;", "&").split("; ")
            owner.affiliations += [Affiliation(place.strip(" .")) for place in places]
    return people.byline(authors)


def _entries(member: Member) -> Iterator[Entry]:
    """No DTD or entity is ever loaded or expanded."""
    found = etree.iterparse(member, tag=_RECORDS, resolve_entities=False, no_network=True, load_dtd=False)
    try:
        for _, element in found:
            if element.tag == "DeleteCitation":
                records = [[("DELETED", _text(pmid))] for pmid in element.iter("PMID")]
            else:
                records = [list(_tags(element))]
            for pairs in records:
                yield Entry(element.sourceline, Tags(pairs), sum(len(text) for _, text in pairs))
            element.clear()
            while element.getparent() is not None and element.getprevious() is not None:
                del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise InputError(f"{member.name} is truncated or damaged ({error.msg}). Export it again.") from None


def _tags(record: etree._Element) -> Iterator[tuple[str, str]]:
    for citation in record.iterchildren("MedlineCitation", "BookDocument"):
        for tag, path in _XPATHS.items():
            yield from ((tag, _text(each)) for each in path(citation))
        for each in _IDS(citation):
            yield (
                "LID" if "EIdType" in each.attrib else "AID",
                (f"{_text(each)} [{each.get('EIdType') or each.get('IdType')}]"),
            )
        for author in _AUTHORS(citation):
            names = (_text(author.find(name)) for name in ("CollectiveName", "LastName", "ForeName"))
            group, family, given = names
            yield ("CN", group) if group else ("FAU", f"{family}, {given or _text(author.find('Initials'))}")
            for each in author.iterchildren("Identifier"):
                yield "AUID", f"{each.get('Source')}: {_text(each)}"
            yield from (("AD", _text(each)) for each in author.iter("Affiliation"))
    for reference in record.iter("Reference"):
        ids = {each.get("IdType"): _text(each) for each in reference.iter("ArticleId")}
        parts = [_text(reference.find("Citation"))]
        parts += [
            f"{label}:{ids[kind]}" for kind, label in (("doi", "doi"), ("pubmed", "PMID")) if kind in ids
        ]
        yield "REFERENCE", " ".join(parts).strip()


def _text(element: etree._Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())
