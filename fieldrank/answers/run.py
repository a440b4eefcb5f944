"""The main job: load, choose the field, rank, and give the leaders."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fieldrank import fields
from fieldrank.answers.top import Request, top
from fieldrank.errors import RequestError
from fieldrank.fulltexts.loading import load
from fieldrank.progress import log
from fieldrank.ranking.methods import DEFAULT_METHOD
from fieldrank.ranking.rank import rank
from fieldrank.snapshot.world import World
from fieldrank.table import Table
from fieldrank.wording import command
from fieldrank.workspace import Workspace

_KINDS = ("papers", "authors", "organizations")


def run(
    workspace: Workspace,
    paths: Sequence[Path],
    rules: Mapping[str, Any] | None = None,
    field: str | None = None,
    methods: Sequence[str] = (),
    seed: int = 0,
    limit: int = 10,
    on_leaders: Callable[[list[Table]], object] | None = None,
    records_only: bool = False,
    organization: str | None = None,
) -> list[Table]:
    """`rules` are the arguments of `fields.define`. Without any, `field` names one that exists.

    `on_leaders` gets the tables as soon as the default ranking is stored, before the other methods.
    """
    rules = {name: value for name, value in (rules or {}).items() if value}
    if field:
        fields.check_name(field)
    if rules and not rules.keys() & {"keywords", "venues", "years", "like"}:
        raise RequestError("Exclusions and an exact match need a keyword, a venue, years or examples.")
    with workspace.writing():
        if worlds := [path for path in paths if World(path).exists]:
            from fieldrank.snapshot.loading import load_slice

            others = [path for path in paths if path != worlds[0]]
            chosen_by = rules.get("keywords", ()), organization, rules.get("years")
            loaded, organization = load_slice(workspace, World(worlds[0]), others, *chosen_by)
        else:
            loaded = load(workspace, paths)
        _tell(loaded)
        if rules:
            definition = fields.define(workspace, **rules)
            field = field or fields.name_for(workspace, definition)
            chosen = fields.create(workspace, field, definition)
            grown = " It grew by %(grown)d more." if chosen.rows[0]["grown"] else ""
            log.info(
                f"The field %(name)s has %(matched)d matching papers, and %(cited)d that they cite.{grown}",
                chosen.rows[0],
            )
            _tell(chosen)
        by = DEFAULT_METHOD if not methods or DEFAULT_METHOD in methods else methods[0]
        request = Request(field, by, limit, records_only=records_only)
        tables: list[Table] = []

        def list_leaders(method: str) -> None:
            if method == by:
                own = replace(request, organization=organization)
                tables.extend(
                    top(workspace, kind, request if kind == "organizations" else own) for kind in _KINDS
                )
                if on_leaders:
                    on_leaders(tables)

        _tell(rank(workspace, field, methods, seed, on_stored=list_leaders))
    leaders = command("top", field=field, by="METHOD")
    log.info("Next: %s, `explain`, `report` or `browse`.", leaders)
    return tables


def _tell(table: Table) -> None:
    for note in table.notes:
        log.info("%s", note)
