"""A load's reading, joining and linking, without the database."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from fieldrank.etl.generations import Generation
from fieldrank.etl.identity.corrections import Corrections
from fieldrank.etl.records import PAPERS
from fieldrank.etl.resolve import citations, members
from fieldrank.etl.staging import stage
from fieldrank.graphdb.connection import Row
from fieldrank.loading import building, intake
from fieldrank.loading.drafts import Draft
from fieldrank.workspace import Workspace

Alter = Callable[[list[Row]], list[Row]]
"""Changes the records of each shard after they are read."""


@contextmanager
def linked(paths: Sequence[Path], alter: Alter | None = None) -> Iterator[DuckDBPyConnection]:
    """The tables `records`, `members` and `links`, as `etl.resolve` describes them."""
    with taken(paths, alter) as tables:
        members.find_members(tables, Corrections())
        tables.execute("""
            CREATE VIEW relinked_members AS FROM members;
            CREATE VIEW relinked_records AS
            FROM records JOIN (SELECT sequence, key, place, node FROM members) USING (sequence)
        """)
        citations.resolve_references(tables)
        yield tables


@contextmanager
def taken(paths: Sequence[Path], alter: Alter | None = None) -> Iterator[DuckDBPyConnection]:
    """What `etl.resolve.steps` start from."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        staged = stage(paths, folder / "staged")
        for file in staged.papers if alter else ():
            assert alter
            pq.write_table(pa.Table.from_pylist(alter(pq.read_table(file).to_pylist()), PAPERS), file)
        draft = Draft(Workspace(folder), folder, Generation(folder / "corpus"))
        with draft.tables() as tables:
            intake.view_staged(tables, staged)
            intake.take_papers(tables, draft, staged)
            intake.take_citations(tables, draft)
            tables.execute("DROP TABLE heads")
            building.prepare(tables, draft)
            yield tables
