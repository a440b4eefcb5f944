"""Faults that are caused for real: kills, a full disk, no network, a taken port."""

import os
import signal
import socket
import subprocess
import sys
import time
import zipfile
from datetime import UTC, datetime

import psutil
import pytest

from fieldrank.demo.corpus import write_dump
from fieldrank.graphdb import distribution, rankings, records
from fieldrank.graphdb.server import LocalServer
from fieldrank.workspace import Workspace

RANK = ["rank", "--force", "--method=citations", "--method=pagerank", "--method=kshell"]


def begin(home, *arguments, **environment):
    command = [sys.executable, "-m", "fieldrank", "--home", str(home), *map(str, arguments)]
    return subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
        # A test run that was started in the background would pass on that Ctrl-C is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def await_line(process, words):
    assert any(words in line for line in process.stderr), f"it never said {words!r}"


def await_truth(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def failure(process):
    """The message of a command that failed without a traceback."""
    said = process.communicate()[1]
    assert process.returncode
    assert "Traceback" not in said, said
    return said


def contents(workspace):
    workspace.disconnect()
    nodes = "MATCH (n) RETURN labels(n), n {.*, last_own_write: null} AS own ORDER BY id(n)"
    links = "MATCH (a)-[r]->(b) RETURN id(a), type(r), properties(r), id(b) ORDER BY id(r)"
    return [
        workspace.graph.run(query, {}, write=False) for query in (nodes, links, "SHOW INDEXES YIELD name")
    ]


def projections(workspace):
    return workspace.graph.read("projection/names", prefix="")


@pytest.fixture(scope="module")
def victim(new_workspace, cli_for, tmp_path_factory):
    """A ranked database on a server that these tests may kill."""
    workspace, dump = new_workspace(), tmp_path_factory.mktemp("dump") / "dump.json"
    write_dump(dump)
    cli_for(workspace)("run", dump, *RANK[2:], "--keyword", "caching")
    cli_for(workspace)(*RANK)
    yield workspace
    workspace.server.stop()


@pytest.mark.parametrize(
    ("killed", "stage"),
    [("command", "Ranking by kshell"), ("command", "Writing the scores"), ("server", "Writing the scores")],
)
def test_a_killed_ranking_leaves_the_old_scores_or_says_that_it_is_unfinished(victim, cli_for, stage, killed):
    cli = cli_for(victim)
    victim.disconnect()
    before, graph = cli.rows("top", "--by", "pagerank"), victim.graph
    with graph.session() as session, session.begin_transaction() as blocker:
        # The last write waits for this lock, so the kill cannot come too late.
        lock = "MATCH (venue:Venue) SET venue.name = venue.name"
        process = begin(victim.home, *(RANK if stage != "Writing the scores" else RANK[:2] + RANK[3:]))
        if stage == "Writing the scores":
            blocker.run(lock).consume()
        await_line(process, stage)
        if stage == "Writing the scores":
            await_truth(lambda: not rankings.of_field(graph, None)["pagerank"].finished)
        if killed == "server":
            victim.server.process().kill()
            assert "Neo4j" in failure(process)
        else:
            process.kill()
            process.communicate()
        blocker.close()
    victim.disconnect()
    if rankings.of_field(victim.graph, None)["pagerank"].finished:
        assert stage != "Writing the scores"
        assert cli.rows("top", "--by", "pagerank") == before
    else:
        assert "unfinished" in cli("top", "--by", "pagerank", fails=True).stderr
    cli(*RANK)
    assert cli.rows("top", "--by", "pagerank") == before
    assert not projections(victim)


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_ranking_prints_no_traceback_and_leaves_no_projection(victim, sent):
    victim.disconnect()
    began = datetime.now(UTC).isoformat()
    process = begin(victim.home, *RANK, "--method=momentum")
    await_line(process, "Ranking by momentum")
    process.send_signal(sent)
    failure(process)
    assert not projections(victim)
    stored = rankings.of_field(victim.graph, None)
    assert all(stored[name].finished and stored[name].created > began for name in ("citations", "kshell"))


def test_a_backup_round_trips_through_kills_and_bad_files(victim, cli_for, tmp_path):
    cli, backup = cli_for(victim), tmp_path / "backup.zip"
    (victim.home / "corrected-classes").mkdir()
    (kept := victim.home / "corrected-classes/a.json").write_text("{}")
    saved = contents(victim)
    cli("db", "backup", backup)
    kept.unlink()
    cli("field", "drop", "caching")
    changed = contents(victim)

    assert "--force" in cli("db", "restore", backup, fails=True).stderr
    (cut := tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-200])
    assert "not a whole backup" in cli("db", "restore", cut, "--force", fails=True).stderr
    for manifest, reason in [('{"format": 99}', "format 99"), ('{"format": 1}', "`database load` failed")]:
        with zipfile.ZipFile(other := tmp_path / "other.zip", "w") as archive:
            archive.writestr("fieldrank.json", manifest)
            archive.writestr("neo4j.dump", "no dump")
        assert reason in cli("db", "restore", other, "--force", fails=True).stderr

    process = begin(victim.home, "db", "restore", backup, "--force")
    await_truth(lambda: psutil.Process(process.pid).children())
    await_truth((victim.server.folder / "data.unfinished/databases").exists)
    process.kill()
    process.communicate()
    assert contents(victim) in (changed, saved)
    assert sorted(path.name for path in victim.server.folder.glob("data*")) == ["data"]

    cli("db", "restore", backup, "--force")
    # As if killed between the two moves that put the restored store in place.
    (victim.server.folder / "data").rename(victim.server.folder / "data.ready")
    (victim.server.folder / "data/databases").mkdir(parents=True)
    assert contents(victim) == saved
    assert kept.read_text() == "{}"


def test_a_taken_port_a_stale_process_id_and_two_starts_at_once(victim, cli_for):
    server = victim.server
    server.stop()
    bystander = subprocess.Popen([sys.executable, "-c", "input()", str(server.folder)], stdin=subprocess.PIPE)
    (server.folder / "run").mkdir(exist_ok=True)
    (server.folder / "run/neo4j.pid").write_text(str(bystander.pid))
    assert "was not running" in cli_for(victim)("db", "stop").stderr
    with socket.create_server(("127.0.0.1", taken := server.ports().bolt)):
        processes = [begin(victim.home, "stats") for _ in range(2)]
        said = [process.communicate()[1] for process in processes]
    assert [process.returncode for process in processes] == [0, 0], said
    assert sum("fieldrank db stop" in text for text in said) == 1
    assert server.ports().bolt != taken
    assert bystander.poll() is None
    bystander.communicate(b"\n")


def test_too_little_heap_says_what_to_do(victim, cli_for, tmp_path):
    victim.disconnect()
    hungry = "UNWIND range(1, 300000000) AS n RETURN size(collect([n, n]))"
    assert "FIELDRANK_HEAP" in cli_for(victim)("query", "--cypher", hungry, fails=True).stderr
    assert "FIELDRANK_HEAP" in failure(begin(tmp_path, "db", "start", FIELDRANK_HEAP="16m"))
    assert Workspace(tmp_path).server.process() is None


def test_a_full_disk_is_named_and_nothing_is_lost(victim, cli_for, tmp_path, dump):
    (small := tmp_path / "small").mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=64k", "tmpfs", small], capture_output=True
    ).returncode:
        pytest.skip("only root can mount a small disk")
    try:
        cli = cli_for(victim)
        (small / "papers.csv").write_text("earlier")
        assert "No space left" in cli("export", small / "papers.csv", "--force", fails=True).stderr
        assert {path.name: path.read_text() for path in small.iterdir()} == {"papers.csv": "earlier"}
        assert "ran out of room" in failure(begin(small / "home", "load", dump({"a": {}})))
        assert "disk" in failure(begin(small / "home", "db", "start"))
        assert "GB free" in cli_for(Workspace(small / "home"))("doctor", fails=True).stdout
    finally:
        Workspace(small / "home").server.stop()
        subprocess.run(["umount", "--lazy", small], check=True)


def test_a_download_that_fails_or_is_interrupted_can_be_run_again(tmp_path, closed_port, victim):
    cache = tmp_path / "cache"
    cache.mkdir()
    if (java := victim.cache / "java").exists():
        (cache / "java").symlink_to(java)
    (tmp_path / ".m2").mkdir()
    mirror = f"<id>closed</id><mirrorOf>*</mirrorOf><url>https://127.0.0.1:{closed_port}</url>"
    (tmp_path / ".m2/settings.xml").write_text(
        f"<settings><mirrors><mirror>{mirror}</mirror></mirrors></settings>"
    )
    offline = begin(tmp_path, "db", "start", FIELDRANK_CACHE=str(cache), MAVEN_OPTS=f"-Duser.home={tmp_path}")
    assert "Check the network" in failure(offline)

    interrupted = begin(tmp_path, "db", "start", FIELDRANK_CACHE=str(cache))
    await_truth(lambda: any(cache.glob("*.unfinished/lib/*")))
    interrupted.send_signal(signal.SIGINT)
    failure(interrupted)
    assert not distribution.location(cache).exists()
    distribution.verify(distribution.install(cache))


def test_without_the_text_model_the_other_methods_still_run(cli, dump, workspace, tmp_path, closed_port):
    cli("load", dump({"a": {"title": f"Never embedded: {tmp_path}", "references": ["b"]}, "b": {}}))
    offline = {
        "HF_HOME": str(tmp_path),
        "HF_ENDPOINT": f"http://127.0.0.1:{closed_port}",
        "HF_HUB_OFFLINE": "1",
    }
    said = begin(workspace.home, "rank", **offline).communicate()[1]
    assert "gcnpim was left out: Could not download" in said
    assert cli.rows("top", "--by", "closeness")


def test_a_server_without_gds_is_named(tmp_path, workspace, cli_for, dump, monkeypatch):
    whole, bare = distribution.location(workspace.cache), distribution.location(tmp_path / "cache")
    (bare / "plugins").mkdir(parents=True)
    for name in ("lib", "web"):
        (bare / name).symlink_to(whole / name)
    if (java := workspace.cache / "java").exists():
        (tmp_path / "cache/java").symlink_to(java)
    server = LocalServer(tmp_path, tmp_path / "cache", "1g")
    try:
        address = server.start()
        monkeypatch.setenv("NEO4J_URI", address.uri)
        monkeypatch.setenv("NEO4J_PASSWORD", address.password)
        cli = cli_for(Workspace(tmp_path))
        assert (
            "lacks Graph Data Science" in cli("run", dump({"a": {}}), "--method=pagerank", fails=True).stderr
        )
        assert "lacks Graph Data Science" in cli("doctor", fails=True).stdout
        cli("rank", "--method", "phocus")
    finally:
        server.stop()
    assert "Cannot reach Neo4j" in cli("stats", fails=True).stderr


def test_the_doctor_passes_a_sound_setup(victim, cli_for):
    checks = {row["check"]: row["status"] for row in cli_for(victim).rows("doctor")}
    assert {"java", "neo4j", "server", "database", "libraries"} <= checks.keys()
    assert set(checks.values()) == {"ok"}


def test_a_first_load_completes_after_a_kill_at_each_stage(new_workspace, cli_for, dump):
    workspace, path = new_workspace(), dump({"a": {"references": ["b"]}, "b": {}})
    folder = workspace.server.folder

    def importer(process):
        await_line(process, "Importing")
        await_truth((folder / "data.unfinished/databases").exists)
        return psutil.Process(process.pid).children()[0]

    importer(process := begin(workspace.home, "load", path)).kill()
    assert "`database import` failed" in failure(process)
    assert workspace.server.is_new

    orphan = importer(process := begin(workspace.home, "load", path))
    orphan.suspend()
    process.kill()
    process.communicate()

    process = begin(workspace.home, "load", path)
    await_line(process, "Indexing")
    workspace.server.process().kill()
    assert "Neo4j" in failure(process)
    assert not orphan.is_running() or orphan.status() == psutil.STATUS_ZOMBIE

    cli = cli_for(workspace)
    assert "which was interrupted" in cli("stats").stderr
    assert cli.rows("stats")[0]["citations"] == 1
    workspace.server.stop()


def test_a_later_load_completes_after_the_server_is_killed(victim, cli_for, dump):
    cli, path = cli_for(victim), dump({f"p{number}": {"references": ["p0"]} for number in range(3000)})
    victim.disconnect()
    process = begin(victim.home, "load", path)
    await_truth(lambda: (state := records.state(victim.graph)) and path.name in str(state.changing))
    victim.server.process().kill()
    failure(process)
    assert [cli.rows("stats")[0][count] for count in ("papers", "citations")] == [3000, 2999]
