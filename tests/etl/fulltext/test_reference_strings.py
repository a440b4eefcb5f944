import io
import tarfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from etl.fulltext.reference_strings import label_words, parse_reference, printed_doi
from etl.fulltext.reference_training import Example, field_f1, labelled_references, train_reference_parser


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("doi:10.1234/A(04)1-2.", "10.1234/a(04)1-2"),
        ("(https://doi.org/10.1234/a).", "10.1234/a"),
        ("Ecology 10.2, 2015", None),
    ],
)
def test_printed_doi(text, doi):
    assert printed_doi(text) == doi


def test_fields():
    found = parse_reference(
        "Jane Okafor and Tom Roy. 2019b. Do mosses learn to drink? In Proceedings of ACL, pages 1–9."
    )
    assert (found.title, found.year, found.year_letter) == ("Do mosses learn to drink?", 2019, "b")
    assert [name.surname for name in found.authors] == ["Okafor", "Roy"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(max_size=60) | st.text('Aa bB.,;()"&19-', max_size=60))
def test_a_title_is_always_part_of_the_text(text):
    assert (parse_reference(text).title or "") in text


def test_a_field_with_one_wrong_word_is_wrong():
    example = Example("", "Roy Moss grows 2015", ["author", "title", "title", "date"])
    scores = field_f1([example], lambda _: ["author", "title", "other", "date"])
    assert scores == {"all": 2 / 3, "author": 1, "title": 0, "date": 1}


def test_training_learns_a_small_set(tmp_path):
    entries = "".join(
        f'<bibl><author>T. Roy</author>, <title level="a">Moss of type {n}</title>, '
        f'<title level="j">Ecology</title> (<date>{1950 + n}</date>)</bibl>'
        for n in range(60)
    )
    content = f"<citations>{entries}</citations>".encode()
    with tarfile.open(tmp_path / "grobid.tar.gz", "w:gz") as archive:
        member = tarfile.TarInfo("references.xml")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    assert train_reference_parser(tmp_path, tmp_path / "model")["all"] == 1


def test_the_shipped_model_on_the_held_out_strings(shared_data):
    held_out = [each for each in labelled_references(shared_data / "reference-strings") if each.is_held_out]
    assert field_f1(held_out, label_words)["all"] >= 0.92
