import pytest

from fieldrank.etl.errors import InputError
from fieldrank.etl.identity.corrections import Correction, read_corrections


def test_the_kind_defaults_to_organization(tmp_path):
    (path := tmp_path / "c.csv").write_text("Kind;Action;Name;To\n;Merge;A, B;C\nVenues.;drop;D\n")
    assert read_corrections(path).rows == (
        Correction("organization", "merge", "A, B", "C"),
        Correction("venue", "drop", "D"),
    )


def test_ids_that_were_saved_as_numbers_are_read_as_ids(tmp_path):
    (path := tmp_path / "c.csv").write_text("action,name,to,paper\nmerge,571,7004.0,\nsplit,Web 2.0,,29.0\n")
    assert read_corrections(path, "author").rows == (
        Correction("author", "merge", "571", "7004"),
        Correction("author", "split", "Web 2.0", paper="29"),
    )


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("topic,merge,a,b", "kind"),
        ("paper,rename,a,b", "merged or split"),
        ("venue,join,a,b", "action"),
        ("venue,merge,,b", "empty"),
        ("venue,merge,a,", "needs a name"),
        ("venue,drop,a,b", "takes nothing"),
        ("author,merge,a,", "needs a name"),
        ("author,merge,a,5.719E+10", "rounded an id"),
    ],
)
def test_a_faulty_row_is_named(tmp_path, row, cause):
    (path := tmp_path / "c.csv").write_text(f"kind,action,name,to\n{row}\n")
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read_corrections(path)


@pytest.mark.parametrize("values", [("paper", "drop", "a"), ("venue", "merge", "a"), ("venue", "drop", None)])
def test_a_faulty_correction_cannot_be_made_in_python(values):
    with pytest.raises(ValueError, match="validation error for Correction"):
        Correction(*values)
