"""PDF and plain text."""

import random
import textwrap
import time
import zlib
from collections import Counter

import pytest

from benchmarks.quality.reading import SET_ASIDE, compare_addresses, measure
from fieldrank.etl.errors import InputError
from fieldrank.etl.fulltext import pdf as pdf_reader
from fieldrank.etl.fulltext.reading import read_document

TITLE = "How Moss Drinks in the Far North"
WORKS = [
    ("Okafor", 2004, "Water storage in the peat bogs of northern Europe"),
    ("Lindqvist", 2011, "Measuring capillary flow in living plants with dyes"),
    ("Roy", 2015, "A survey of drought tolerance among arctic mosses"),
    ("Tanaka", 2018, "Remote sensing of wetlands from small aircraft"),
]
FILLER = "The {0} samples were kept cold and {0} until we could weigh each {0} one twice."
STYLES = {
    "brackets": ("[{n}]", "[{n}] T. {name}, “{title},” Journal of Ecology, vol. 3, pp. 1-9, {year}."),
    "parentheses": ("({n})", "{n}. {name} T. {title}. J Ecol. {year};3:1-9."),
    "author-year": ("({name}, {year})", "{name}, T. ({year}). {title}. Journal of Ecology, 3, 1-9."),
    "alphabetic": (
        "[{name:.3}{n}]",
        "[{name:.3}{n}] Tom {name}. {title}. Journal of Ecology, 3:1-9, {year}.",
    ),
}


def paper(style, width=40, indent="  "):
    """The lines of a paper's body, and the sentence that cites each work."""
    fields = [
        {"n": n, "name": name, "year": year, "title": title} for n, (name, year, title) in enumerate(WORKS, 1)
    ]
    marker, entry = style
    sentences = [f"An earlier study of the matter {marker.format(**each)} found the same." for each in fields]
    lines = []
    for heading, sentence in zip(
        ["1 Introduction", "2 Sampling", "3 Results", "4 Conclusion"], sentences, strict=True
    ):
        filler = [FILLER.format(heading[2:6].lower())] * 3
        lines += ["", heading, *textwrap.wrap(" ".join([*filler, sentence, *filler]), width)]
    lines += ["", "References"]
    for each in fields:
        lines += textwrap.wrap(entry.format(**each), width, subsequent_indent=indent)
    return lines, sentences


def two_columns(lines, order=None):
    pages = []
    for start in range(0, len(lines), 36):
        cells = [
            (
                40 + 280 * (n // 18) + 6 * (len(line) - len(line.lstrip())),
                120 + 12 * (n % 18),
                10,
                line.strip(),
            )
            for n, line in enumerate(lines[start : start + 36])
        ]
        margins = [
            (40, 20, 10, f"Bryology Letters 12 (2020) {len(pages)}"),
            (290, 345, 10, str(len(pages) + 1)),
        ]
        pages.append(margins + (sorted(cells, key=order) if order else cells))
    pages[0][:0] = [(100, 60, 18, TITLE), (150, 85, 11, "Kim Lind^1^ and Jane A. Okafor^2^")]
    return pages


def check(document, sentences, cited):
    assert document.title == TITLE
    assert [author.name for author in document.authors] == ["Kim Lind", "Jane A. Okafor"]
    assert [(r.authors[0].surname, r.year, r.title) for r in document.references] == WORKS
    assert cited(document) == [[sentence] for sentence in sentences]
    assert [found[0][0].paragraph.section for found in document.mentions()] == [0, 1, 1, 2]
    assert not any("Bryology" in place.sentence.text for place in document.places())


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "order", [None, lambda cell: cell[1], lambda cell: cell[0] < 300], ids=["columns", "rows", "right-first"]
)
def test_two_columns_in_any_order_of_writing(pdf, read, cited, style, order):
    lines, sentences = paper(STYLES[style])
    check(read(pdf(two_columns(lines, order))), sentences, cited)


def test_superscripts(pdf, read, cited):
    lines, _ = paper(("^{n}^", STYLES["parentheses"][1]))
    document = read(pdf(two_columns(lines)))
    assert [found[0].count(digit) for found, digit in zip(cited(document), "¹²³⁴", strict=True)] == [1] * 4


def test_a_footnote_stays_out_of_the_sentence_that_it_interrupts(pdf, read, cited):
    lines, sentences = paper(STYLES["brackets"])
    pages = two_columns(lines)
    pages[0].insert(22, (40, 335, 7, "This work had no funding at all."))
    texts = [place.sentence.text for place in read(pdf(pages)).places()]
    fillers = map(FILLER.format, ["intr", "samp", "resu", "conc"])
    assert set(texts) == {*sentences, *fillers, "This work had no funding at all."}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("width", "indent"), [(70, "    "), (70, ""), (5000, "")], ids=["hanging", "flush", "unwrapped"]
)
def test_plain_text(read, cited, style, width, indent):
    lines, sentences = paper(STYLES[style], width, indent)
    check(
        read("\r\n".join([TITLE, "Kim Lind and Jane A. Okafor", *lines]).encode("utf-8-sig")),
        sentences,
        cited,
    )


def test_hyphens_and_links_at_the_ends_of_lines(read):
    document = read(
        "On Moss and Water\n\nIntroduction\nA long-term view [1] needs a sam-\nple and a long-\n"
        "term plan.\n\nReferences\n[1] T. Roy. Arctic mosses. Ecology, 2015. "
        "doi:10.1234/\nmoss.2015.\n17.\n"
    )
    assert (
        document.paragraphs[0].sentences[0].text
        == "A long-term view [1] needs a sample and a long-term plan."
    )
    assert document.references[0].doi == "10.1234/moss.2015.17"


def test_what_follows_the_list_is_prose_again(read, cited):
    lines, _ = paper(STYLES["author-year"], 70)
    document = read("\n".join([TITLE, *lines, "", "Appendix A", "The proof follows Roy (2015) closely."]))
    assert len(document.references) == 4
    assert cited(document)[2][1] == "The proof follows Roy (2015) closely."


def test_pdfs_that_cannot_be_read_say_why(pdf, read):
    pages = two_columns(paper(STYLES["brackets"])[0])
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"
    for content, cause in [
        (pdf(pages, lock), "encrypted"),
        (pdf([[(40, 20, 8, "Scanned by the library")], []]), "scanned"),
        (pdf(pages)[:200], "damaged"),
        (pdf(pages)[:-30], "cut short"),
        (pdf([[]] * 1001), "limit is 1,000"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(content)


def test_a_pdf_that_unpacks_too_far_is_refused_unless_by_its_images(pdf, read, monkeypatch):
    monkeypatch.setattr(pdf_reader, "MOST_UNPACKED_BYTES", 1 << 20)
    body, _, end = pdf(two_columns(paper(STYLES["brackets"])[0])).partition(b"trailer")
    stream = (
        b"/Filter/FlateDecode>>stream\n" + zlib.compress(bytes(2 << 20)) + b"\nendstream\nendobj\ntrailer"
    )
    assert len(read(body + b"99 0 obj<</Subtype/Image" + stream + end).references) == 4
    with pytest.raises(InputError, match="unpack to more than 1 MB"):
        read(body + b"99 0 obj<<" + stream + end)


@pytest.mark.parametrize(("memory", "seconds"), [(50, 600), (4000, 1)])
def test_drawings_that_repeat_each_other_are_refused_and_the_next_pdf_is_read(
    pdf, read, monkeypatch, memory, seconds
):
    monkeypatch.setattr(pdf_reader, "MOST_MEMORY_BYTES", memory << 20)
    monkeypatch.setattr(pdf_reader, "MOST_SECONDS", seconds)
    content = pdf(two_columns(paper(STYLES["brackets"])[0]))
    form = b"%d 0 obj<</Subtype/Form/Resources<</XObject<</X %d 0 R>>>>>>stream\n%b\nendstream\nendobj\n"
    forms = b"".join(form % (number, number + 1, b"0 0 9 9 re f /X Do " * 10) for number in range(90, 102))
    nested = content.replace(b"/Resources<<", b"/Resources<</XObject<</X 90 0 R>>")
    with pytest.raises(InputError, match=f"more than the limits of {memory:,} MB"):
        read(nested.replace(b"BT ", b"/X Do BT ", 1).replace(b"trailer", forms + b"trailer"))
    assert len(read(content).references) == 4


def test_a_stream_that_is_labelled_an_image_is_not_unpacked_even_as_a_pages_contents(pdf, read):
    content = pdf(two_columns(paper(STYLES["brackets"])[0]))
    with pytest.raises(InputError, match="next to no text"):
        read(content.replace(b"<</Length", b"<</Subtype/Image/Length"))


@pytest.mark.parametrize(
    "front",
    [
        "Bryology 12(3)\nRESEARCH ARTICLE\nHow Moss Samples Were Kept\nCold Twice\nKim Lind1, Jane Okafor2",
        "c Moss Society 2020\nMay 5, 2020\nHow Moss Samples\nWere Kept Cold Twice*\nKim Lind & Jane Okafor",
        "Manuscript Draft\nTitle: How Moss Samples Were Kept Cold Twice\nArticle Type: Full length",
        "Fen Repository\nVersion: Accepted\nHow Moss Samples Were Kept Cold Twice\nKim Lind\nFen University",
        "# How Moss Samples Were Kept Cold Twice\n\nKim Lind",
    ],
)
def test_the_title_of_a_plain_text_is_told_from_what_surrounds_it(read, front):
    lines, _ = paper(STYLES["brackets"], 70)
    assert read("\n".join([front, *lines])).title == "How Moss Samples Were Kept Cold Twice"


def test_a_list_that_was_saved_as_one_line(read, cited):
    lines, sentences = paper(STYLES["brackets"], 5000)
    document = read("\n".join([TITLE, "Kim Lind and Jane A. Okafor", *lines[:-5], " ".join(lines[-5:])]))
    check(document, sentences, cited)


@pytest.mark.parametrize(
    "unit", ["A. ", "1,", "[", "a-", "¹,", "\u0301\u0323", "doi:10.1234/. ", "Roy, ", "\nReferences", "\n1"]
)
def test_a_long_run_of_one_thing_is_read_quickly(read, unit):
    run = unit * (60_000 // len(unit))
    start = time.process_time()
    document = read(f"{TITLE}\nKim Lind\n\n{run}\nReferences\n[1] T. Roy. Moss. 2001. {run}")
    assert document.title == TITLE
    assert time.process_time() - start < 2


def test_disordered_text_and_pages_are_read_or_refused(pdf, read):
    rng, counts = random.Random(0), set()
    odd = [
        "",
        "[1]",
        "1.",
        "References",
        "Abstract.",
        "-",
        "^2^",
        "2015",
        "A",
        "———. 2001.",
        "Table 1",
        "doi:10.",
    ]
    for trial in range(200):
        lines, _ = paper(rng.choice(list(STYLES.values())))
        for _ in range(rng.randrange(60)):
            lines[rng.randrange(len(lines))] = rng.choice(odd + lines[-12:])
        lines = lines[-rng.randrange(1, len(lines)) :]
        pages = two_columns(lines, lambda _: rng.random())
        try:
            document = read("\n".join(lines) if trial % 4 else pdf(pages))
        except InputError:
            continue
        assert len(document.mentions()) == len(document.references)
        counts.add(len(document.references))
    assert len(counts) > 3


@pytest.mark.parametrize("is_set_aside", [False, True])
def test_publishers_pdfs_agree_with_their_jats(shared_data, is_set_aside):
    paths = [
        p for p in shared_data.glob("fulltext/pdf/*.pdf") if p.name.startswith(SET_ASIDE) == is_set_aside
    ]
    scores = measure((path, path.with_suffix(".xml")) for path in paths)
    assert scores["references_found"] >= 0.95
    assert scores["link_f1"] >= 0.85


def test_a_pdfs_authors_have_their_own_affiliations_and_orcids(shared_data):
    counts = Counter()
    for path in sorted(shared_data.glob("fulltext/pdf/10.21105.*.pdf"))[2:]:
        found, true = (read_document(each).authors for each in (path, path.with_suffix(".xml")))
        assert [each.orcid for each in found] == [each.orcid for each in true]
        counts += compare_addresses(found, true)
    assert counts["addresses_right"] == counts["addresses_found"] > 0.9 * counts["addresses_true"]
