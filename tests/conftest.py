"""Every database here is a real Neo4j with GDS, which the tests create in a temporary folder."""

import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

for name in [name for name in os.environ if name.startswith("NEO4J_") or name == "FIELDRANK_HOME"]:
    del os.environ[name]
# Test servers live too briefly for the optimizing compiler to repay its time.
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
os.environ.setdefault("FIELDRANK_HEAP", "1g")


@pytest.fixture(scope="session", autouse=True)
def _never_the_users_home(tmp_path_factory):
    os.environ["FIELDRANK_HOME"] = str(tmp_path_factory.mktemp("default-home"))


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def new_workspace(tmp_path_factory):
    """Makes workspaces that each have a server of their own, and stops them all at the end."""
    from fieldrank.workspace import Workspace

    made = []

    def make():
        made.append(Workspace(tmp_path_factory.mktemp("home")))
        return made[-1]

    yield make
    for workspace in made:
        workspace.disconnect()
        workspace.server.stop()


@pytest.fixture(scope="session")
def _scratch_workspace(new_workspace):
    return new_workspace()


@pytest.fixture
def workspace(_scratch_workspace):
    """An empty database, on a running server that the tests share."""
    _scratch_workspace.graph.run("MATCH (n) DETACH DELETE n", {}, write=True)
    return _scratch_workspace


@pytest.fixture(scope="session")
def demo_workspace(new_workspace):
    """The demo's corpus, ranked by every method. Tests leave its papers and scores as they are."""
    workspace = new_workspace()
    Commands(workspace)("demo")
    return workspace


class Commands:
    """Runs the CLI on a workspace, in this process."""

    def __init__(self, workspace):
        self.home = workspace.home

    def __call__(self, *arguments, fails=False):
        from fieldrank.cli import cli

        result = CliRunner().invoke(
            cli, ["--home", str(self.home), *map(str, arguments)], catch_exceptions=False
        )
        assert (result.exit_code != 0) == fails, result.output
        return result

    def rows(self, *arguments):
        return json.loads(self(*arguments, "--format", "json").stdout)


@pytest.fixture
def cli(workspace):
    """`cli("load", path)`, `cli.rows("top", "papers")` or `cli("top", fails=True).stderr` on `workspace`."""
    return Commands(workspace)


@pytest.fixture(scope="session")
def demo_cli(demo_workspace):
    return Commands(demo_workspace)


@pytest.fixture(scope="session")
def cli_for():
    """`cli_for(workspace)` is `cli` for any other workspace."""
    return Commands
