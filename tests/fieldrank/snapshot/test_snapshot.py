"""One snapshot is ranked by a scheduler and workers that are programs of their own."""

import gzip
import json
import os
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fieldrank import Fieldrank
from fieldrank.errors import RequestError
from fieldrank.etl.errors import InputError
from fieldrank.models import momentum
from fieldrank.models.cohorts import percentiles
from fieldrank.models.ties import ties
from fieldrank.ranking.current import current
from fieldrank.ranking.methods import WORLDWIDE_METHODS
from fieldrank.ranking.scope import CREDITED, Scope
from fieldrank.snapshot.cluster import connected
from fieldrank.snapshot.rank import rank_snapshot
from fieldrank.snapshot.world import World

ADDRESS = "https://openalex.org/"
PLACES = ["University of Alpha", "University of Beta", "Gamma Institute of Technology", "University of Delta"]


def word(seed):
    return "".join(random.Random(seed).choices("bcdfghjklmnprstvwz", k=9)).title()


def work(number, year, references=(), authors=(), topic="Waves", **more):
    """An author is a number, or None for one without an id."""
    authorships = [
        {
            "author": {
                "id": author and f"{ADDRESS}A{author}",
                "display_name": f"{word(name)} {word(-name)}x",
            },
            "institutions": [
                {
                    "id": f"{ADDRESS}I{place}",
                    "ror": f"https://ror.org/0{place}",
                    "display_name": PLACES[place],
                }
                for place in sorted({name % 7, name % 11} & {0, 1, 2, 3})
            ],
        }
        for at, author in enumerate(authors)
        for name in [author or number * 100 + at]
    ]
    return {
        "id": f"{ADDRESS}W{number}",
        "title": f"{word(number)} {word(f'{number}b')}",
        "publication_year": year,
        "type": "article",
        "is_retracted": False,
        "is_xpac": False,
        "topics": [{"display_name": topic, "score": 0.9}],
        "primary_location": {"source": {"id": f"S{number % 5}", "display_name": word(f"s{number % 5}")}},
        "abstract_inverted_index": {word(number % 13): [0], "membranes" if number % 9 == 0 else "cells": [1]},
        "authorships": authorships,
        "referenced_works": [f"{ADDRESS}W{each}" for each in references],
        **more,
    }


def invented():
    """With ids of several lengths, and each kind of work that a formula treats apart."""
    rng = random.Random(0)
    numbers = rng.sample(range(100, 30_000), 500)
    works = []
    for at, number in enumerate(numbers):
        cited = [numbers[int(at * rng.random() ** 2)] for _ in range(rng.randrange(9))] + [99] * (
            at % 10 == 0
        )
        authors = [
            rng.choice([None, *range(1, 120)]) for _ in range(25 if at % 97 == 0 else rng.randrange(5))
        ]
        year = None if at % 41 == 40 else 2018 + at // 125
        unlisted = {"is_retracted": at % 50 == 7, "type": "paratext" if at % 50 == 8 else "article"}
        works.append(work(number, year, cited, authors, rng.choice(["Waves", "Fields"]), **unlisted))
    works[3]["publication_year"], works[20]["publication_year"] = 2040, 1900
    # A ring, whose citations also form cycles.
    ring = range(10, 16)
    return works + [
        work(n, 2019, [m for m in ring if (m - n) % 2] + numbers[:9], [200 + n % 2]) for n in ring
    ]


def write(folder, day, works, parquet=False):
    path = folder / f"data/works/updated_date=2026-01-{day:02}/part_0000.{'parquet' if parquet else 'gz'}"
    path.parent.mkdir(parents=True, exist_ok=True)
    if parquet:
        rows = [
            each | {"abstract_inverted_index": json.dumps(each["abstract_inverted_index"])} for each in works
        ]
        pq.write_table(pa.Table.from_pylist(rows), path)
    else:
        path.write_bytes(gzip.compress("".join(json.dumps(each) + "\n" for each in works).encode()))
    return path


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def learning():
    """Gives the past views from which momentum learns meanwhile."""
    views, fit = [], momentum._fit
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(momentum, "_fit", lambda *given: views.extend(given[0]) or fit(*given))
        yield views


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder, works = tmp_path_factory.mktemp("openalex"), invented()
    cited = [each["id"].rpartition("W")[2] for each in works[:5]]
    superseded = [
        each | {"referenced_works": [works[0]["id"]], "publication_year": 2001}
        for each in works[300:320]
        if each["referenced_works"] and each["publication_year"]
    ]
    write(folder, 1, [*works[:200], *superseded, work(98, 2020, cited), work(97, 2020, cited, is_xpac=True)])
    write(folder, 2, works[200:400], parquet=True)
    write(folder, 3, works[400:])
    write(folder, 4, [])
    (folder / "data/works/deleted_ids.csv").write_text(f"work_id,deleted_date\n{ADDRESS}W98,2026-01-02\n")
    return folder


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Two workers with three threads between them. No program knows another's folder."""
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--host=127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address=127.0.0.1:0", "--scheduler-file", file]
            folder = tmp_path_factory.mktemp("program")
            variables = os.environ | {"TMPDIR": str(folder), "OMP_NUM_THREADS": "1"}
            variables["DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED"] = "False"
            program = subprocess.Popen(command, cwd=folder, env=variables, stderr=subprocess.DEVNULL)
            stack.enter_context(program)
            stack.callback(program.kill)
            return program

        from distributed import Client

        file = tmp_path_factory.mktemp("shared") / "scheduler.json"
        start("scheduler", "--port=0")
        workers = [start("worker", "--no-nanny", f"--nthreads={threads}") for threads in (1, 2)]
        with Client(scheduler_file=str(file), set_as_default=False) as client:
            client.wait_for_workers(2, 300)
            address = client.scheduler.address
        yield SimpleNamespace(address=address, workers=workers)


@pytest.fixture(scope="module")
def world(source, cluster, tmp_path_factory):
    """The command is killed once the citations are linked, and a worker amid the next run's shuffles."""
    folder = tmp_path_factory.mktemp("output") / "world"
    arguments = ["snapshot", "rank", source, "--output", folder, "--scheduler", cluster.address]
    with subprocess.Popen([sys.executable, "-m", "fieldrank", *arguments]) as command:
        wait_for(lambda: any(folder.glob("steps/*/Linking the citations.json")) or command.poll())
        command.kill()
    shutil.copytree(
        folder, unfinished := folder.with_name("unfinished"), ignore=shutil.ignore_patterns("steps")
    )
    with learning() as views, ThreadPoolExecutor(1) as thread:
        resumed = thread.submit(rank_snapshot, source, folder, cluster.address)
        wait_for(lambda: any(folder.glob("steps/*/venues-works")) or resumed.done())
        cluster.workers[0].kill()
        assert not resumed.done()
    return SimpleNamespace(folder=folder, unfinished=unfinished, table=resumed.result(), views=views)


def table(world, name):
    return pd.read_parquet(world.folder / name)


def test_the_scores_and_the_credit_equal_those_of_rank_whatever_is_killed(source, world, cli, workspace):
    cli("load", source)
    works = table(world, "works").set_index("id")
    with Scope(workspace) as scope, learning() as views:
        assert list(works.index) == scope.ids
        assert scope.doubtful.sum() == 2 and len(ties(scope.crediting_corpus).first)
        assert len(table(world, "citations")) == len(scope.corpus.citing)
        assert table(world, "citations")["self_citation"].sum() == scope.corpus.self_citations.sum() > 0
        for name in WORLDWIDE_METHODS:
            scored = current(scope, name, 0)
            # A rounding error can move a split of momentum's trees.
            tolerance = 0.2 if name == "momentum" else 1e-6
            np.testing.assert_allclose(
                works[name], scored.scores, tolerance, 1e-6 * name.startswith("rescaled")
            )
        assert len(views) == 3
        for own, expected in zip(world.views, views, strict=True):
            np.testing.assert_allclose(own.signals, expected.signals, atol=1e-3)
            np.testing.assert_array_equal(own.gained, expected.gained)
        for kind in ("authors", "organizations"):
            credit = scope.credit(kind)
            ids = scope.texts_of(CREDITED[kind], credit.nodes, "id")
            found = table(world, kind).set_index("id")
            assert sorted(found.index) == sorted(ids)
            np.testing.assert_allclose(
                found["influence"][ids], credit.shares @ (works["influence"] * scope.listed)
            )
            assert list(found["works"][ids]) == list(np.diff(credit.shares.indptr))
            assert list(found["name"][ids]) == scope.texts_of(CREDITED[kind], credit.nodes, "name")
        peers = scope.years * 2 + (works["topic"] == "Waves").to_numpy()
        expected = np.where(
            (scope.years > 0) & (scope.years < 2020), percentiles(works["phocus"], peers), np.nan
        )
        np.testing.assert_array_equal(works["phocus_topic_percentile"], expected.round(1))
        assert works["phocus_topic_percentile"].count() > 200


def test_a_killed_command_resumes_and_its_output_is_refused_meanwhile(world, cli):
    outcomes = {row["step"]: row["outcome"] for row in world.table.rows}
    assert outcomes["Reading the files"] == "read 0 of 5"
    assert (outcomes["Linking the citations"], outcomes["Ranking by momentum"]) == ("kept", "done")
    assert (
        f"{world.unfinished} is unfinished"
        in cli("run", world.unfinished, "--keyword=cells", fails=True).stderr
    )
    assert "is the output of" in cli("load", world.unfinished, fails=True).stderr


def test_nothing_is_done_again_for_the_same_snapshot(source, world):
    assert [row["outcome"] for row in rank_snapshot(source, world.folder).rows] == ["kept"]


def test_a_newer_snapshot_on_local_workers_rereads_only_what_changed(source, world, tmp_path):
    newer, output = (
        shutil.copytree(source, tmp_path / "newer"),
        shutil.copytree(world.folder, tmp_path / "world"),
    )
    for day in ("01", "02"):
        shutil.rmtree(newer / f"data/works/updated_date=2026-01-{day}")
    write(newer, 5, [work(5, 2021, [10]), work(11, 2019)])
    environment = dict(os.environ)
    before, addresses = set(psutil.Process().children(recursive=True)), set()
    with ThreadPoolExecutor(1) as thread:
        ranking = thread.submit(Fieldrank(tmp_path).rank_snapshot, newer, output, workers=1, memory="2GB")
        wait_for(lambda: (output / "steps").exists() or ranking.done())
        for process in {psutil.Process(), *psutil.Process().children(recursive=True)} - before:
            with suppress(psutil.NoSuchProcess):
                addresses |= {each.laddr.ip for each in process.net_connections() if each.status == "LISTEN"}
    assert addresses == {"127.0.0.1"} and os.environ == environment
    assert ranking.result()["outcome"][0] == "read 1 of 4"
    works = pd.read_parquet(output / "works").set_index("id")
    assert len(works) == 107 and list(works["citations"][["W10", "W11", "W12"]]) == [3, 3, 2]
    assert len(list(output.glob("records/*.parquet"))) == 4


def test_a_local_worker_that_does_not_end_is_killed(tmp_path):
    with connected(None, 1, "2GB", tmp_path) as client:
        [worker] = map(psutil.Process, client.run(os.getpid).values())
        worker.suspend()
    assert not worker.is_running()


def test_one_bare_work_leaves_a_partition_empty_and_is_ranked(cluster, tmp_path):
    write(tmp_path / "openalex", 1, [{"id": f"{ADDRESS}W1"}])
    rank_snapshot(tmp_path / "openalex", tmp_path / "world", cluster.address)
    [row] = pd.read_parquet(tmp_path / "world/works").to_dict("records")
    assert World(tmp_path / "world").finished()["partitions"] > 1
    assert [row[name] for name in WORLDWIDE_METHODS] == pytest.approx([0, 1, 0, 0, 1, 0, 1])


def test_a_slice_has_its_neighbours_and_keeps_its_worldwide_scores_apart(
    world, cli, workspace, dump, tmp_path
):
    printed = cli(
        "run", world.folder, "--keyword=membrane", "--years=2019:2020", "--exact", "--method=influence"
    )
    works, citations = table(world, "works").set_index("id"), table(world, "citations")
    chosen = works[(works.index.str[1:].astype(int) % 9 == 0) & works["year"].between(2019, 2020)]
    touching = citations[citations["citing"].isin(chosen["key"]) | citations["cited"].isin(chosen["key"])]
    expected = works[works["key"].isin({*chosen["key"], *touching["citing"], *touching["cited"]})]
    assert len(chosen) < len(expected) < len(works) / 2
    assert "`worldwide` is influence_worldwide" in printed.output

    def check():
        stored = workspace.graph.run("MATCH (p:Paper {source: 'openalex'}) RETURN p {.*}", {}, write=False)
        found = pd.DataFrame(row["p"] for row in stored).set_index("id").sort_index()
        assert list(found.index) == list(expected.index)
        for name in WORLDWIDE_METHODS:
            assert list(found[f"{name}_worldwide"]) == list(expected[name])
        np.testing.assert_array_equal(
            found["phocus_worldwide_topic_percentile"], expected["phocus_topic_percentile"]
        )
        leader = cli.rows("top", "--by=citations_worldwide", "--field=membrane")[0]
        assert leader["score"] == chosen["citations"][chosen["listed"]].max() and "outdated" not in leader

    check()
    for row in cli.rows("top", "--field=membrane"):
        assert row["worldwide"] == works["influence"][row["id"]] != row["score"]
    for kind in ("authors", "organizations"):
        row = cli.rows("top", kind, "--field=membrane")[0]
        assert row["worldwide"] == table(world, kind).set_index("id")["influence"][row["id"]]
    assert "It is worldwide" in cli("export", tmp_path / "a.xlsx", "--field=membrane").output
    sheets = pd.read_excel(tmp_path / "a.xlsx", None, engine="calamine")
    for sheet, kind in {"Papers": "works", "Authors": "authors", "Organizations": "organizations"}.items():
        found = sheets[sheet]
        scores = table(world, kind).set_index("id")["citations"][found["id"]]
        assert len(found) and list(found["citations_worldwide"]) == pytest.approx(list(scores))
    cli("query", "--cypher", "MATCH (p:Paper) SET p.seen = true", "--write")
    cli("load", dump({"other": {}}))
    check()
    assert not workspace.graph.run("MATCH (e:FieldrankEdits) RETURN e", {}, write=False)


def test_an_organizations_slice_lists_its_papers(world, workspace):
    with Fieldrank(workspace.home) as api:
        with pytest.raises(RequestError, match="could be several"):
            api.run(world.folder, organization="university")
        with pytest.raises(RequestError, match="None of the 506 works"):
            api.run(world.folder, organization="https://ror.org/01", keywords="nothing")
        papers = api.run(world.folder, organization="beta", methods="citations", n=1000)["papers"]
    affiliations, works = table(world, "affiliations"), table(world, "works")
    own = works[
        works["key"].isin(affiliations["work"][affiliations["organization"] == "ror:01"]) & works["listed"]
    ]
    assert dict(zip(papers["id"], papers["score"], strict=True)) == dict(
        zip(own["id"], own["citations"], strict=True)
    )


def test_what_cannot_be_ranked_is_refused_and_an_earlier_output_stays(source, world, cluster, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes.txt").write_text("Mine")
    twice = shutil.copytree(source / "data", tmp_path / "twice/jsonl").parent
    shutil.copytree(source / "data", twice / "parquet")
    for arguments, reason in [
        ((source, tmp_path / "mine"), "holds other files"),
        ((source, source / "world"), "inside one another"),
        ((twice, tmp_path / "new"), "more than once"),
        ((source, tmp_path / "new", cluster.address, 2), "for local workers"),
        ((source, tmp_path / "new", None, 1, "100MB"), "each needs 1 GB"),
        ((source, tmp_path / "new", None, 1, "plenty"), "cannot start"),
        ((tmp_path / "mine", tmp_path / "new", cluster.address), "holds none of OpenAlex's works"),
    ]:
        with pytest.raises(RequestError, match=reason):
            rank_snapshot(*arguments)
    broken, output = (
        shutil.copytree(source, tmp_path / "broken"),
        shutil.copytree(world.folder, tmp_path / "world"),
    )
    part = write(broken, 6, [work(5, 2021)])
    for content in (part.read_bytes()[:-20], b""):
        part.write_bytes(content)
        with pytest.raises(InputError, match=r"2026-01-06.*Download it again"):
            rank_snapshot(broken, output, cluster.address)
    assert World(output).finished()["works"] == 506
    next(output.glob("citations/*")).unlink()
    with pytest.raises(RequestError, match="lacks citations"):
        World(output).finished()
