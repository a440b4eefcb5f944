"""What users stored in format 1 opens whole."""

import json
import zipfile
from collections import Counter

import pytest

from fieldrank.graphdb import records

EVERYTHING = [
    "MATCH (n:!Fieldrank) RETURN id(n) AS id, labels(n) AS kind, properties(n) AS properties",
    "MATCH (a)-[r]->(b) RETURN [id(a), id(b)] AS id, type(r) AS kind, properties(r) AS properties",
]


@pytest.fixture(scope="module")
def released(shared_data):
    return shared_data.parent / "released/format-1-backup.zip"


def contents(workspace):
    """Each property of each node and relationship."""
    rows = [row for query in EVERYTHING for row in workspace.graph.run(query, {}, write=False)]
    return Counter(
        (
            json.dumps([row["id"], row["kind"]]),
            name,
            repr(round(value, 6) if isinstance(value, float) else value),
        )
        for row in rows
        for name, value in [("", ""), *row["properties"].items()]
    )


def check_whole(workspace, cli):
    assert records.state(workspace.graph).format == 1
    before = contents(workspace)
    [stats] = cli.rows("stats")
    assert [stats[name] for name in ("papers", "citations", "authors", "organizations", "venues")] == [
        11,
        37,
        14,
        6,
        2,
    ]
    assert (stats["format"], stats["retracted_papers"], len(stats["rankings"])) == (records.FORMAT, 2, 4)
    assert {name for _, name, _ in before - contents(workspace)} == {"outdated"}
    assert all(
        ("influence" in each or "phocus" in each) == ("outdated" in each) for each in stats["rankings"]
    )
    assert len(cli.rows("organizations", "corrections")) == 2
    assert [(row["name"], row["papers"]) for row in cli.rows("field", "list")] == [("drawing", 9)]


def test_the_backup_restores_whole_and_takes_more(released, new_workspace, cli_for, dump):
    workspace = new_workspace()
    cli = cli_for(workspace)
    cli("db", "restore", released)
    check_whole(workspace, cli)
    before = contents(workspace)
    cli("load", dump({"new": {"references": ["53e900000000000000000003"]}}))
    assert {name for _, name, _ in before - contents(workspace)} <= {
        "outdated",
        "revision",
        "local_factor",
        "score",
    }
    cli("rank", "--method=influence")
    assert "outdated" not in cli.rows("top")[0]
    workspace.disconnect()
    workspace.server.stop()


def test_a_home_left_in_place_opens_with_what_its_user_changed(released, new_workspace, cli_for, tmp_path):
    """Such a home holds the store and nothing that describes it."""
    workspace = new_workspace()
    with zipfile.ZipFile(released) as archive, workspace.server.stopped() as store:
        archive.extract("neo4j.dump", tmp_path)
        store.load(tmp_path)
    edit = """
        MATCH (v:Venue {name: 'Journal of Graphs'}), (a:Author {name: 'Ann Ash'}) SET v.name = 'Graphs',
            a.name = 'A'
    """
    workspace.graph.run(edit, {}, write=True)
    check_whole(workspace, cli_for(workspace))
    workspace.disconnect()
    workspace.server.stop()
