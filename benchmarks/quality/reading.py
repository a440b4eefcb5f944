"""How well full texts are read, against the publishers' JATS, and how well reference strings are parsed.

Run `python -m benchmarks.quality.reading DATA`.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from rapidfuzz import fuzz

from fieldrank.cli.output import show
from fieldrank.etl.fulltext.document import Document, Reference, Sentence
from fieldrank.etl.fulltext.labelled_references import OTHER, labelled_references
from fieldrank.etl.fulltext.reading import read_document
from fieldrank.etl.fulltext.reference_strings import WORD, label_words
from fieldrank.etl.fulltext.reference_training import field_f1
from fieldrank.etl.labels.auxiliary import table_rows
from fieldrank.etl.names import fold, person_key
from fieldrank.etl.records import Affiliation, Author
from fieldrank.table import Table

# The DOI prefixes of four publishers whose PDFs were set aside while the rules were written.
SET_ASIDE = ("10.1155", "10.12688", "10.4317", "10.5005")


def compare(found: Document, true: Document) -> Counter[str]:
    """Counts what was found, what is true and what is right.

    A reference is right if its text holds the true title or, where there is none, the first author and
    the year. A link is right if it joins the right reference to the right sentence. Each is used once.
    """
    pairs = _paired(found.references, true.references, _same_reference)
    found_links, true_links = (
        [[_without_markers(place.sentence) for place, _ in mentions] for mentions in document.mentions()]
        for document in (found, true)
    )
    titled = [(found.references[a].title, true.references[b].title) for a, b in pairs]
    authors, true_authors = ({person_key(a.name) for a in document.authors} for document in (found, true))
    return compare_addresses(found.authors, true.authors) + Counter(
        papers=1,
        references_found=len(found.references),
        references_true=len(true.references),
        references_right=len(pairs),
        links_found=sum(map(len, found_links)),
        links_true=sum(map(len, true_links)),
        links_right=sum(len(_paired(found_links[a], true_links[b], _same_sentence)) for a, b in pairs),
        titles_true=sum(bool(reference.title) for reference in true.references),
        titles_right=sum(_is_same_title(title, right) for title, right in titled if right),
        authors_found=len(authors),
        authors_true=len(true_authors),
        authors_right=len(authors & true_authors),
        own_title=_is_same_title(found.title, true.title),
        own_year=found.year == true.year,
        own_doi=found.doi == true.doi,
    )


def compare_addresses(found: Sequence[Author], true: Sequence[Author]) -> Counter[str]:
    """An affiliation is right if its author has one with nearly the same words."""
    counts: Counter[str] = Counter()
    for kind, authors in (("found", found), ("true", true)):
        counts[f"addresses_{kind}"] = sum(len(author.affiliations) for author in authors)
        counts[f"orcids_{kind}"] = sum(bool(author.orcid) for author in authors)
    for m, n in _paired(found, true, lambda one, other: person_key(one.name) == person_key(other.name)):
        counts["addresses_right"] += len(_paired(found[m].affiliations, true[n].affiliations, _same_address))
        counts["orcids_right"] += bool(found[m].orcid) and found[m].orcid == true[n].orcid
    return counts


def scores(counts: Counter[str]) -> dict[str, Any]:
    def f1(kind: str) -> float:
        return 2 * counts[f"{kind}_right"] / max(counts[f"{kind}_found"] + counts[f"{kind}_true"], 1)

    return {
        "papers": counts["papers"],
        "references_found": counts["references_right"] / max(counts["references_true"], 1),
        "reference_f1": f1("references"),
        "reference_titles": counts["titles_right"] / max(counts["titles_true"], 1),
        "link_f1": f1("links"),
        "author_f1": f1("authors"),
        **{
            kind: "{} right of {} found; {} true".format(
                *(counts[f"{kind}_{each}"] for each in ("right", "found", "true"))
            )
            for kind in ("addresses", "orcids")
        },
        **{name: counts[name] for name in ("own_title", "own_year", "own_doi")},
    }


def measure(files: Iterable[tuple[Path, Path]]) -> dict[str, Any]:
    return scores(sum((compare(*map(read_document, pair)) for pair in files), Counter()))


def documents(data: Path) -> Table:
    pdfs = [(path, path.with_suffix(".xml")) for path in sorted(data.glob("fulltext/pdf/*.pdf"))]
    golds = sorted(data.glob("fulltext/tei/*.gold.nxml"))
    groups = {
        "PDF, used in development": [pair for pair in pdfs if not pair[0].name.startswith(SET_ASIDE)],
        "PDF, set aside": [pair for pair in pdfs if pair[0].name.startswith(SET_ASIDE)],
        "ACL PDF, against GROBID's TEI": [
            (path, path.with_suffix(".tei.xml")) for path in sorted(data.glob("fulltext/tei/*.pdf"))
        ],
        "GROBID's TEI": [(gold.with_suffix("").with_suffix(".tei.xml"), gold) for gold in golds],
    }
    return Table("Full texts", [{"files": name, **measure(pairs)} for name, pairs in groups.items()])


def plain_texts(data: Path) -> Table:
    """The papers whose id divides by three were set aside while the rules for titles were written."""
    folder = data / "citations" / "3c"
    titles = {row["core_id"]: row["citing_title"] for row in table_rows(folder / "train_influence.csv.gz")}
    groups: dict[str, list[bool]] = {"used in development": [], "set aside": []}
    for paper, title in titles.items():
        if (path := folder / "text" / f"{paper}.txt.gz").exists():
            group = "used in development" if int(paper) % 3 else "set aside"
            groups[group].append(_is_same_title(read_document(path).title, title))
    rows = [{"files": name, "papers": len(right), "own_title": sum(right)} for name, right in groups.items()]
    return Table("Plain texts", rows)


def reference_strings(data: Path) -> Table:
    examples = labelled_references(data / "reference-strings")
    seen = Counter(
        pair
        for example in examples
        if not example.is_held_out
        for pair in zip(WORD.findall(example.text), example.labels, strict=True)
    )
    commonest = {word: label for (word, label), _ in reversed(seen.most_common())}
    held_out = [example for example in examples if example.is_held_out]

    def by_word(text: str) -> list[str]:
        return [commonest.get(word, OTHER) for word in WORD.findall(text)]

    sets = {name: [e for e in held_out if e.source == name] for name in ("grobid", "anystyle")}
    rows = [
        {"model": model, "set": name, "strings": len(chosen), **field_f1(chosen, label)}
        for model, label in (("CRF", label_words), ("each word's commonest field", by_word))
        for name, chosen in {"both": held_out, **sets}.items()
    ]
    return Table("Reference strings, field F1 on the held-out tenth", rows)


def _paired(
    found: Sequence[Any], true: Sequence[Any], likeness: Callable[..., float]
) -> list[tuple[int, int]]:
    """Pairs of indices, the most alike first, in which no index is used twice."""
    scored = [(likeness(a, b), m, n) for m, a in enumerate(found) for n, b in enumerate(true)]
    pairs: dict[int, int] = {}
    for _, m, n in sorted((item for item in scored if item[0]), reverse=True):
        if m not in pairs and n not in pairs.values():
            pairs[m] = n
    return list(pairs.items())


def _is_same_title(found: str | None, true: str | None) -> bool:
    return fuzz.ratio(fold(found or ""), fold(true or "")) >= 95


def _same_address(found: Affiliation, true: Affiliation) -> float:
    return fuzz.token_set_ratio(fold(found.name), fold(true.name), score_cutoff=90)


def _same_reference(found: Reference, true: Reference) -> float:
    text = fold(found.text)
    if true.title:
        is_same = len(text) >= len(fold(true.title)) and fuzz.partial_ratio(fold(true.title), text) >= 85
    else:
        name = fold(true.authors[0].surname if true.authors else true.text[:20])
        is_same = fuzz.partial_ratio(name, text[:60]) >= 85 and str(true.year or "") in text
    return is_same and 1 + fuzz.token_set_ratio(fold(true.text), text) + 5 * (found.label == true.label)


def _without_markers(sentence: Sentence) -> str:
    marked = {place for start, end, _ in sentence.markers for place in range(start, end)}
    return fold("".join(letter for place, letter in enumerate(sentence.text) if place not in marked))


def _same_sentence(found: str, true: str) -> float:
    return fuzz.partial_ratio(found, true, score_cutoff=80)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    show([documents(folder), plain_texts(folder), reference_strings(folder)], "table")
