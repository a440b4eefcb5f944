"""Every database here is a real Neo4j with GDS, which the tests create in a temporary folder."""

import itertools
import json
import os
import re
import shutil
import socket
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

for name in [
    name
    for name in os.environ
    if name.startswith(("NEO4J_", "OPENALEX_", "S2_", "PMC_", "ROR_")) or name == "FIELDRANK_HOME"
]:
    del os.environ[name]
# Test servers live too briefly for the optimizing compiler to repay its time.
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
os.environ.setdefault("FIELDRANK_HEAP", "1g")
# Threads that spin while they wait would starve the other test process.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests stay in one process, and so do those that need VIS or the demo, which take minutes."""
    groups = dict.fromkeys((item.path for item in items if "demo_workspace" in item.fixturenames), "demo")
    groups |= {
        item.path: "vis" for item in items if item.path.name in ("test_main_job.py", "test_centralities.py")
    }
    for item in items:
        item.add_marker(pytest.mark.xdist_group(groups.get(item.path, str(item.path))))


@pytest.fixture(scope="session", autouse=True)
def _never_the_users_home(tmp_path_factory):
    os.environ["FIELDRANK_HOME"] = str(tmp_path_factory.mktemp("default-home"))


@pytest.fixture(scope="session", autouse=True)
def closed_port():
    """A port that the tests hold, and on which nothing listens. No test reaches ROR itself."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        os.environ["ROR_URL"] = f"http://127.0.0.1:{held.getsockname()[1]}"
        yield held.getsockname()[1]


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


@pytest.fixture(scope="session")
def vis_workspace(new_workspace, shared_data):
    """IEEE VIS after the main job. Tests leave its papers and scores as they are."""
    workspace = new_workspace()
    Commands(workspace)("run", shared_data / "fields/vis.v13.json.gz")
    return workspace


@pytest.fixture
def dump(tmp_path):
    """`dump({"a": {"references": ["b"]}, "b": {}})` writes a V13 file, with titles and years filled in."""
    numbers = itertools.count()

    def write(papers):
        path = tmp_path / f"dump-{next(numbers)}.json"
        records = [{"_id": id, "title": f"Paper {id}", "year": 2000, **paper} for id, paper in papers.items()]
        path.write_text(json.dumps(records, indent=1))
        return path

    return write


@pytest.fixture(scope="session")
def demo_field(demo_cli):
    """A field of the demo's corpus, ranked by some methods."""
    demo_cli("field", "create", "p-systems", "--keyword", "membrane computing")
    methods = ["influence", "momentum", "phocus", "citations", "pagerank", "articlerank", "gcnpim"]
    demo_cli("rank", "--field", "p-systems", *(f"--method={name}" for name in methods))
    return "p-systems"


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """A page that lists its `errors`, and in `outside` the requests for other machines, which it blocks."""
    context = chromium.new_context(viewport={"width": 1300, "height": 900})
    page = context.new_page()
    page.outside, page.errors = [], []
    page.on("pageerror", lambda error: page.errors.append(error))

    def block(route):
        page.outside.append(route.request.url)
        route.abort()

    context.route(re.compile(r"^(?!file:|data:|blob:|http://127\.0\.0\.1[:/])"), block)
    yield page
    context.close()


@pytest.fixture
def openalex(monkeypatch):
    """A local stand-in for the services. Its address is new each time, so no download is used again."""
    from tests.openalex_stand_in import OpenAlex

    with OpenAlex() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        for name, path in (("OPENALEX_URL", ""), ("S2_URL", "/s2"), ("PMC_URL", "/pmc")):
            monkeypatch.setenv(name, f"http://127.0.0.1:{server.server_port}{path}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()
