"""The API's `report` and `export`."""

from pathlib import Path

from fieldrank.api.base import Base, File, Texts, Years, full_path, row_limit, span, texts
from fieldrank.exports.export import export
from fieldrank.report.report import report


class Presenting(Base):
    def report(
        self,
        path: File = "report.html",
        *,
        field: str | None = None,
        by: str | None = None,
        organization: str | None = None,
        rivals: Texts = (),
        years: Years = None,
        force: bool = False,
        records_only: bool = False,
    ) -> Path:
        """Writes the HTML report."""
        file, period = full_path(path), span(years)
        return report(
            self.workspace, file, field, by, organization, texts(rivals), force, records_only, period
        )

    def export(
        self,
        path: File,
        n: int | None = None,
        *,
        format: str | None = None,
        kind: str | None = None,
        field: str | None = None,
        by: str | None = None,
        force: bool = False,
        records_only: bool = False,
    ) -> list[Path]:
        """Writes Excel, CSV, Parquet, GraphML, VOSviewer's files, BibTeX or RIS, and gives the files."""
        return export(
            self.workspace, full_path(path), format, kind, field, by, row_limit(n), force, records_only
        )
