"""One made-up paper in the styles of computer science's publishers, as PDF and as the text saved from it."""

import itertools
import textwrap
from typing import NamedTuple

import pytest

TITLE = "Sorting Moss by Machine"
SURNAMES = "Abara Berg Castro Dubois Eriksen Farouk Gupta Horvat Ito Jansen Kowalski Lind Moreau Novak Okafor"
TOPICS = "lichen peat spores fens bogs ferns algae reeds sedges moors heaths marshes swamps meadows dunes"
WORKS = [
    {
        "n": n,
        "name": name,
        "year": 2000 + n,
        "title": f"Learning to sort {topic} from few examples",
        "topic": topic,
    }
    for n, (name, topic) in enumerate(zip(SURNAMES.split(), TOPICS.split(), strict=True), 1)
]
STYLES = {
    "acm": (
        "[{n}]",
        "[{n}] Tom {name} and Kim Roy. {year}. {title}. In Proceedings of Bryo. ACM, New York, NY, 1–9. "
        "https://doi.org/10.1234/{n}",
    ),
    "ieee": ("[{n}]", "[{n}] T. {name} and K. Roy, “{title},” in Proc. Bryo, {year}, pp. 1–9."),
    "lncs": ("[{n}]", "{n}. {name}, T., Roy, K.: {title}. In: Bryo, pp. 1–9. Springer, Cham ({year})"),
    "acl": (
        "({name} and Roy, {year})",
        "Tom {name} and Kim Roy. {year}. {title}. In Proceedings of Bryo, pages 1–9, Oslo, Norway.",
    ),
    "neurips": (
        "{name} and Roy [{year}]",
        "Tom {name} and Kim Roy. {title}. In Advances in Bryology, {year}.",
    ),
    "elsevier": ("({name} and Roy, {year})", "{name}, T., Roy, K., {year}. {title}. Bryol. Lett. 3, 1–9."),
    "alpha": ("[{name:.2}R+{n:02}]", "[{name:.2}R+{n:02}] Tom {name} and Kim Roy. {title}. In Bryo, {year}."),
    "lncs-alpha": ("[{name:.1}R{n:02}]", "{name:.1}R{n:02}. {name}, T., Roy, K.: {title}. In: Bryo ({year})"),
    "ijcai": (
        "{name} and Roy [{year}]",
        "[{name} and Roy, {year}] Tom {name} and Kim Roy. {title}. In Bryo, pages 1–9, {year}.",
    ),
}
CLAIM = "The sorting of {topic} was studied by {marker} before us."
PROOF = "Our bound for {topic} is that of {marker} once more."


class Row(NamedTuple):
    text: str = ""
    size: int = 10
    indent: int = 0


def paragraph(text, width, hanging=0):
    lines = textwrap.wrap(text, width, break_on_hyphens=False)
    return [Row(line, indent=hanging * bool(n)) for n, line in enumerate(lines)]


def said(form, style, works=WORKS):
    return [form.format(marker=STYLES[style][0].format(**work), **work) for work in works]


def manuscript(style, width, heading="References", appendix="", has_float=False):
    rows = [
        Row(f"*{TITLE}", 14),
        Row(),
        Row("Kim Lind and Jane Okafor", 11),
        Row(),
        Row("*1 Introduction", 12),
    ]
    for work, claim in zip(WORKS, said(CLAIM, style), strict=True):
        rows += paragraph(
            "We took {topic} in, dried {topic} and had a machine sort {topic}. ".format(**work) * 2 + claim,
            width,
        )
    rows += [Row(), Row(heading and f"*{heading}", 12)]
    for work in WORKS:
        rows += paragraph(STYLES[style][1].format(**work), width, hanging=10)
        if has_float and work["n"] == 7:
            rows += [Row(), Row("*Model Score Time", indent=40), Row("Ours 0.91 12", indent=40), Row()]
            rows += [
                *paragraph("Table 3: Scores of the runs that were made in 2021, with their times.", width),
                Row(),
            ]
    if appendix:
        rows += [Row(), Row(f"*{appendix}", 12), *paragraph(" ".join(said(PROOF, style, WORKS[:3])), width)]
    return rows


def typeset(rows, columns, numbering=None):
    """`numbering` is the place of the line numbers from the column's margin, and their step."""
    pages, numbers = [], itertools.count(1)
    for start in range(0, len(rows), 40 * columns):
        page = [(240, 30, 8, "K. Lind et al.")] if start else []
        for n, (text, size, indent) in enumerate(rows[start : start + 40 * columns]):
            x, y = 45 + 285 * (n // 40), 80 + 13 * (n % 40)
            if text and numbering and (number := next(numbers)) % numbering[1] == 0:
                page.append((x + numbering[0], y, 7, str(number)))
            page.append((x + indent, y, size, text))
        pages.append(page)
    return pages


def saved_as_text(rows, form="{text}"):
    texts = (row.text.removeprefix("*") for row in rows if row.text)
    return "\n".join(form.format(n=n, text=text) for n, text in enumerate(texts, 1))


@pytest.fixture(params=["one column", "two columns", "text"])
def printed(request, pdf, read):
    def printed(style, **options):
        if request.param == "text":
            return read(saved_as_text(manuscript(style, 64, **options)))
        columns = 1 if request.param == "one column" else 2
        return read(pdf(typeset(manuscript(style, 80 // columns, **options), columns)))

    return printed


@pytest.fixture
def check(cited):
    def check(document, style, has_appendix=False):
        assert document.title == TITLE
        entries = [STYLES[style][1].format(**work) for work in WORKS]
        assert len(document.references) == len(entries)
        for reference, entry, work in zip(document.references, entries, WORKS, strict=True):
            assert reference.text == entry[-len(reference.text) :]
            assert (reference.authors[0].surname, reference.year) == (work["name"], work["year"])
        proofs = said(PROOF, style, WORKS[: 3 * has_appendix])
        assert cited(document) == [[claim, *proofs[n : n + 1]] for n, claim in enumerate(said(CLAIM, style))]

    return check


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("appendix", ["", "A Omitted Proofs", "A PROOF OF THEOREM 1"])
def test_a_list_ends_at_the_appendix(printed, check, style, appendix):
    check(printed(style, appendix=appendix), style, bool(appendix))


@pytest.mark.parametrize("style", STYLES)
def test_a_list_with_no_heading(printed, check, style):
    check(printed(style, heading=""), style)


@pytest.mark.parametrize(
    "heading", ["7. REFERENCES", "VII. References", "R E F E R E N C E S", "R EFERENCES"]
)
def test_numbered_and_spaced_headings(printed, check, heading):
    check(printed("acl", heading=heading), "acl")


@pytest.mark.parametrize("style", ["ieee", "acl", "neurips", "alpha"])
@pytest.mark.parametrize("columns", [1, 2])
def test_a_list_goes_on_after_a_table(pdf, read, check, style, columns):
    check(read(pdf(typeset(manuscript(style, 80 // columns, has_float=True), columns))), style)


@pytest.mark.parametrize("style", ["lncs", "acl"])
@pytest.mark.parametrize("numbering", [(-25, 1), (-25, 5), (505, 1)], ids=["left", "fifth", "right"])
def test_line_numbers_in_a_pdf(pdf, read, check, style, numbering):
    check(read(pdf(typeset(manuscript(style, 50), 1, numbering))), style)


@pytest.mark.parametrize("style", ["lncs", "acl"])
@pytest.mark.parametrize("form", ["{n} {text}", "{n:<5}{text}", "{text} {n}", "{n}\n{text}"])
def test_line_numbers_in_a_text(read, check, style, form):
    check(read(saved_as_text(manuscript(style, 64), form)), style)


def test_a_title_that_begins_a_line_like_a_heading_does_not_end_the_list(read):
    rows = manuscript("acl", 200)
    rows[-9:-8] = [
        Row("Tom Gupta. 2007."),
        Row("Conflicts of interest in the sorting of algae. In Bryo.", indent=10),
    ]
    text = "\n".join(" " * (row.indent // 5) + row.text.removeprefix("*") for row in rows)
    assert [reference.year for reference in read(text).references] == [work["year"] for work in WORKS]


def test_a_paper_with_no_list_has_no_references(read):
    assert read(saved_as_text(manuscript("acl", 64)).partition("References")[0]).references == []
