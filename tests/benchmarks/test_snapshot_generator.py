import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks.snapshot.generate import KEYWORD, generate
from fieldrank.etl.staging import stage


def test_the_works_are_read_whole_with_ten_references_each(tmp_path):
    generate(tmp_path / "openalex", 3000, subject_size=500, file_size=1000)
    works = pq.read_table(stage([tmp_path / "openalex"], tmp_path / "staged").papers)
    assert pc.count_distinct(works["id"]).as_py() == 3000
    assert pc.sum(pc.match_substring(works["title"], KEYWORD)).as_py() == 500
    assert 9 < pc.mean(pc.list_value_length(works["references"])).as_py() < 11
