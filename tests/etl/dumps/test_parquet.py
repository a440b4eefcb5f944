import json
import tarfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fieldrank.etl.errors import InputError
from fieldrank.etl.staging import stage


@pytest.fixture
def works(shared_data, tmp_path):
    """A real work as JSON lines and as Parquet, where the abstract is text and the ids are a map."""
    work = json.loads((shared_data / "formats/openalex-work-2025.json").read_text())
    others = [
        work | {"id": f"https://openalex.org/W{n}", "abstract_inverted_index": None} for n in range(1, 3)
    ]
    (tmp_path / "works.jsonl").write_text("".join(json.dumps(each) + "\n" for each in [work, *others]))
    abstracts = [json.dumps(work["abstract_inverted_index"]), None, '{"cut": [0']
    table = pa.Table.from_pylist([work, *others]).drop_columns(["abstract_inverted_index", "ids"])
    table = table.append_column("abstract_inverted_index", [abstracts])
    ids = pa.array([work["ids"]] * 3, pa.map_(pa.string(), pa.string()))
    pq.write_table(table.append_column("ids", ids), tmp_path / "works.parquet")
    return tmp_path / "works.parquet"


def records(path):
    return pq.read_table(stage([path], path.with_name(f"staged-{path.name}")).papers).to_pylist()


def test_parquet_gives_the_records_of_json_lines_also_in_an_archive(works, monkeypatch):
    monkeypatch.setattr("fieldrank.etl.dumps.parquet._WORKS_AT_ONCE", 2)
    with tarfile.open(packed := works.with_suffix(".tar"), "w") as archive:
        archive.add(works, "works.parquet")
    expected = records(works.with_suffix(".jsonl"))
    assert expected[0]["abstract"] and expected[0]["ids"]
    assert records(works) == records(packed) == expected


def test_other_and_truncated_parquet_is_refused(works):
    works.write_bytes(works.read_bytes()[:-100])
    with pytest.raises(InputError, match="truncated or damaged"):
        records(works)
    pq.write_table(pa.table({"id": ["https://openalex.org/A1"]}), works)
    with pytest.raises(InputError, match="not one of OpenAlex's works"):
        records(works)
