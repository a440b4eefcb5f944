import pytest

from etl.fulltext.reading import read_document


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as a file whose name says nothing."""

    def read(content):
        path = tmp_path / "paper"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_document(path)

    return read


@pytest.fixture(scope="session")
def cited():
    """For each reference of a document, the sentences that cite it."""
    return lambda document: [[place.sentence.text for place, _ in found] for found in document.mentions()]
