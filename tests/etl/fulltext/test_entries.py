"""Entries that hold several works or no title, several lists, and links that contradict their markers."""

import pycrfsuite
import pytest

from fieldrank.etl.errors import InputError
from fieldrank.etl.fulltext.folders import papers_apart
from fieldrank.etl.fulltext.reading import read_document
from fieldrank.etl.fulltext.reference_strings import MODEL, parse_reference

FRONT = "Title: How moss drinks\nKim Lind and Jane Okafor\n\n1 Introduction\n\n"
WORKS = [
    "J. Okafor. Water storage in peat bogs. Journal of Ecology, 12(1):1-9, 2004.",
    "T. Roy. Drought tolerance among arctic mosses. Polar Biology, 3(2):10-19, 2015.",
    "A. Tanaka. Remote sensing of wetlands. Wetlands, 7(4):20-29, 2018.",
    "O. Berg. Counting the water bears of a fen. Oikos, 9(1):30-39, 2022.",
]


def text(body, *entries, heading="References"):
    listed = "\n".join(f"[{number}] {entry}" for number, entry in enumerate(entries, 1))
    return f"{body}\n\n{heading}\n\n{listed}\n\n"


def article(body, *entries):
    listed = "".join(
        f'<ref id="r{number}"><label>{number}</label>{entry}</ref>' for number, entry in enumerate(entries, 1)
    )
    return f"<article><body>{body}</body><back><ref-list>{listed}</ref-list></back></article>"


def fields(surname, year, id="", doi=""):
    return (
        f'<element-citation id="{id}"><name><surname>{surname}</surname></name><year>{year}</year>'
        f"<article-title>{surname * 3}</article-title><pub-id>{doi}</pub-id></element-citation>"
    )


@pytest.mark.parametrize(
    "form", ["(a) {} (b) {} (c) {}", "For reviews, see: a) {}; b) {}; c) {}", "{}; {}; {}"]
)
def test_each_work_under_one_number_is_a_reference(read, cited, form):
    compound = form.format(*(each.rstrip(".") if ";" in form else each for each in WORKS[:3]))
    document = read(
        FRONT + text("All tried [1]. Two won [1b,c]. So did one more [1a, 2].", compound, WORKS[3])
    )
    assert [(each.label, each.year) for each in document.references] == [
        ("1a", 2004),
        ("1b", 2015),
        ("1c", 2018),
        ("2", 2022),
    ]
    assert [[each[:3] for each in found] for found in cited(document)] == [
        ["All", "So "],
        ["All", "Two"],
        ["All", "Two"],
        ["So "],
    ]


def test_a_lettered_title_is_one_work(read):
    entry = "J. Okafor. Bogs of 1990: (a) their water, (b) their peat. Journal of Ecology, 12(1):1-9, 2004."
    assert len(read(FRONT + text("See [1], [2].", entry, WORKS[1])).references) == 2


def test_xml_may_hold_several_works_in_one_entry_or_one_in_two_forms(read, cited):
    twice = f"<citation-alternatives>{fields('Berg', 2022) * 2}</citation-alternatives>"
    body = '<p>Both <xref rid="r1">1</xref>. One <xref rid="b">1b</xref>. Last <xref rid="r2">2</xref>.</p>'
    document = read(article(body, fields("Roy", 2015) + fields("Lind", 2020, "b"), twice))
    assert cited(document) == [["Both 1."], ["Both 1.", "One 1b."], ["Last 2."]]


@pytest.mark.parametrize("place", ["12, 345 (2004).", "12 (2004) 345.", "2004, 12, 345."])
def test_references_without_titles(read, place):
    entries = f"J. Okafor and T. van Roy, Phys. Rev. B {place}", "A. Tanaka et al., ibid. 13, 7 (2005)."
    found = read(FRONT + text("See [1] and [2].", *entries)).references
    assert [
        (each.title, each.authors[-1].surname, each.venue, each.volume, each.pages) for each in found
    ] == [
        (None, "van Roy", "Phys. Rev. B", "12", "345"),
        (None, "Tanaka", "Phys. Rev. B", "13", "7"),
    ]


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("林金，罗伊，等．苔藓的水分［J］．生态学报，2011，4(2)：11-29．", ("苔藓的水分", 2, 2011, "11-29")),
        (
            "LIND K A, ROY T. Moss in 1984[C]//Proc of Fens. Oslo: Fen, 2014: 1-9.",
            ("Moss in 1984", 2, 2014, "1-9"),
        ),
        ("林金. 泥炭[D]. 北京: 湿地大学, 2013.", ("泥炭", 1, 2013, None)),
        (
            "ROY T. Maps of fens[EB/OL]. (2019-03-01)[2020-05-06]. http://fens.example.",
            ("Maps of fens", 1, 2019, None),
        ),
    ],
)
def test_chinas_national_style(entry, expected):
    found = parse_reference(entry)
    assert (found.title, len(found.authors), found.year, found.pages) == expected


@pytest.mark.parametrize(
    ("words", "year"),
    [("as Marrowby 2011 says", None), ("as is known (May 2011)", None), ("it is known.\n3 March 2011", 2011)],
)
def test_only_its_own_date_dates_a_paper(read, words, year):
    entry = "T. Roy. Moss. In Proceedings of the Fen Conference, June 2015."
    assert read(FRONT + text(f"Moss drinks, {words}", entry, entry, heading="参考文献")).year == year


def test_each_chapter_cites_its_own_list(read, cited):
    chapters = [
        text("Bogs store water [1]. Moss endures [2].", *WORKS[:2]),
        text(
            "2 Fens\n\nFens are seen from above [1]. Bears live there [2]. Bogs too [3].",
            *WORKS[2:],
            WORKS[0],
        ),
        text("Appendix\n\nWe counted as they do [1].", WORKS[3], heading="Supplementary References"),
    ]
    document = read(FRONT + "".join(chapters))
    assert [each.text for each in document.references] == WORKS
    assert [[each.split()[-2] for each in found] for found in cited(document)] == [
        ["water", "too"],
        ["endures"],
        ["above"],
        ["there", "do"],
    ]


@pytest.mark.parametrize(
    ("marker", "reference"), [("2", 1), ("Lind, 2020", 1), ("Roy, 2015", 0), ("2015", 0), ("Other, 1999", 0)]
)
def test_the_printed_marker_outweighs_its_link(read, cited, marker, reference):
    body = f'<p>See (<xref rid="r1">{marker}</xref>).</p>'
    document = read(article(body, fields("Roy", 2015), fields("Lind", 2020)))
    assert list(map(bool, cited(document))) == [reference == 0, reference == 1]
    assert [marker in note for note in document.notes] == [True] * reference


def test_a_doi_on_unrelated_references_names_none(read):
    entries = (
        fields(name, 2015, doi=f"10.1234/{doi}") for name, doi in (("Roy", 1), ("Lind", 1), ("Berg", 2))
    )
    document = read(article("", *entries))
    assert [each.doi for each in document.references] == [None, None, "10.1234/2"]
    assert "10.1234/1" in document.notes[0]


def test_a_paragraph_knows_what_it_is_part_of(read):
    link = '<xref rid="r1">1</xref>'
    body = (
        f"<p>{link}<list><list-item><p>{link}</p></list-item></list></p><fig><caption><p>{link}</p></caption></fig>"
        f"<table-wrap><table><tr><td>{link}</td></tr></table></table-wrap>"
    )
    kinds = [each.kind for each in read(article(body, fields("Roy", 2015))).paragraphs]
    assert kinds == ["prose", "list", "caption", "table"]


def test_a_folder_of_models_brings_its_own_parser(tmp_path):
    (path := tmp_path / "paper").write_text(FRONT + text("See [1], [2].", *WORKS[:2]))
    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.append([["any"]], ["title"])
    trainer.train(str(tmp_path / MODEL.name))
    assert read_document(path, tmp_path).references[0].title == WORKS[0][:-1]
    assert read_document(path).references[0].title == "Water storage in peat bogs"
    (tmp_path / MODEL.name).write_bytes(MODEL.read_bytes()[:1000])
    with pytest.raises(InputError, match="damaged"):
        read_document(path, tmp_path)


def test_papers_are_told_from_the_dumps_beside_them(tmp_path, pdf):
    files = {
        "a.pdf": pdf([[]]),
        "b.xml": b"<?xml version='1.0'?><pmc-articleset><article><front><article-meta>",
        "c.tei.xml": b"<TEI xmlns='http://www.tei-c.org/ns/1.0'>",
        "dblp.xml": b"<?xml version='1.0'?><dblp><article key='a'><title>TEI </title></article></dblp>",
        "dump.json": b'[{"_id": "a", "title": "%PDF-1.4"}]',
        "notes.txt": b"Read these first.",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    paths = [tmp_path / name for name in files]
    assert papers_apart([tmp_path]) == papers_apart(paths[:5]) == (paths[3:5], paths[:3])
