import inspect
from dataclasses import fields
from pathlib import Path

import pytest

from fieldrank import Fieldrank
from fieldrank.cli import cli
from fieldrank.errors import RequestError
from fieldrank.evaluation.experiments.design import EXPERIMENTS, Design

METHODS = {
    "authors show": "signatures",
    "compare authors": "compare_authors",
    "compare organizations": "compare_organizations",
    "evaluate": "evaluate_all",
    "evaluate all": "evaluate_all",
    "evaluate truth": "evaluate_truth",
    **{f"evaluate {name}": "evaluate" for name in EXPERIMENTS},
    "field create": "create_field",
    "field drop": "drop_field",
    "field list": "fields",
    "fulltext add": "add_fulltexts",
    "fulltext correct": "correct_citation",
    "fulltext fetch": "fetch_fulltexts",
    "fulltext remove": "remove_fulltext",
    "fulltext show": "show_fulltext",
    "organizations ror": "use_ror",
    "organizations show": "spellings",
    "papers doubles": "paper_doubles",
    "papers show": "records",
    "snapshot rank": "rank_snapshot",
    "query": "query show_query cypher",
}
"""The methods that are not named after their command's last word."""
ARGUMENTS = {"limit": "n", "everything": "n", "file": "path", "files": "paths", "opens": "open"}
ARGUMENTS_OF = {
    "query": {"pairs": "parameters", "cypher": "text", "show": "name"},
    "report": {"output": "path"},
}


def commands(group=cli, words=()):
    for name, command in group.commands.items():
        if getattr(command, "invoke_without_command", True):
            yield " ".join([*words, name]), command
        if hasattr(command, "commands"):
            yield from commands(command, [*words, name])


@pytest.mark.parametrize("name", dict(commands()))
def test_every_command_has_a_method_with_every_option(name):
    methods = [getattr(Fieldrank, each) for each in METHODS.get(name, name.split()[-1]).split()]
    taken = {argument for method in methods for argument in inspect.signature(method).parameters}
    if "design" in taken:
        taken |= {each.name for each in fields(Design)}
    renamed = ARGUMENTS | ARGUMENTS_OF.get(name, {})
    options = {renamed.get(each.name, each.name) for each in dict(commands())[name].params}
    # A frame has no format to be printed in, and the home is the constructor's.
    assert options - {"home"} - ({"format"} if name != "export" else set()) <= taken


def test_the_manual_lists_every_method():
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    assert not [name for name in dir(Fieldrank) if not name.startswith("_") and f"`{name}(" not in page]


def test_a_run_its_organizations_and_its_server_from_python(workspace, dump, tmp_path):
    places = {"a": "University of Alpha", "b": "Univ. of Alpha", "c": "Omega University"}
    papers = {
        id: {"title": "Membranes", "authors": [{"name": f"Author {id}x", "org": place}], "references": ["c"]}
        for id, place in places.items()
    }
    with Fieldrank(workspace.home) as api:
        leaders = api.run(dump(papers), keywords="membrane", field="cells", methods="citations", n=1)
        assert leaders["papers"]["id"].item() == "c"
        assert leaders["organizations"]["name"].item() == "Omega University"
        assert list(api.organizations()["papers"]) == [2, 1]
        assert set(api.spellings("Alpha")["affiliation"]) == {places["a"], places["b"]}
        assert api.doubles("venues").empty
        assert "cells__citations" in api.show_query("leaders", field="cells")
        assert "leaders" in set(api.queries()["name"])
        api.evaluate("cascade", design=Design(["citations"], runs=2, trials=2), plots=tmp_path / "plots")
        assert (tmp_path / "plots/cascade.png").exists()
        (tmp_path / "corrections.csv").write_text("action,name,to\nrename,Omega University,Omega\n")
        api.correct(tmp_path / "corrections.csv")
        assert api.corrections()["to"].item() == "Omega"
        assert api.start() == api.status()["uri"].item() == api.env()["NEO4J_URI"]
        assert api.browse(open=False).startswith(api.status()["browser"].item())
        for refused, reason in [
            (lambda: api.cypher("CREATE ()"), "add write=True"),
            (lambda: api.create_field("cells", "tree"), "Add replace=True"),
            (lambda: api.backup(tmp_path / "corrections.csv"), "add force=True"),
            (lambda: api.restore(tmp_path / "none.zip"), "does not exist"),
            (lambda: api.query("lineage"), "needs `paper`"),
            (lambda: api.correct_citation("a", "c", "fond"), "no class"),
            (lambda: api.show_fulltext("nothing"), "No paper"),
            (lambda: api.use_ror(tmp_path / "corrections.csv", forget=True), "forget=True"),
            (lambda: api.top(n=0), "at least 1"),
            (lambda: api.top(years=(2020, 2010)), "`years` must be"),
            (lambda: api.topics(years="2010:2020"), "`years` must be"),
        ]:
            with pytest.raises(RequestError, match=reason):
                refused()


def test_the_main_job_from_python(workspace, dump, tmp_path, monkeypatch):
    people = [{"_id": "x", "name": "Author Ex", "org": "University of Alpha"}]
    papers = {
        "a": {"title": "Membranes", "year": 2001, "authors": people},
        "b": {"title": "A membrane", "year": 2005, "references": ["a"]},
    }
    with Fieldrank(workspace.home) as api:
        assert len(api.load(dump(papers | {"c": {}}))) == 1
        assert api.create_field("cells", "membrane")["papers"].item() == 2
        assert list(api.rank("citations", field="cells")["outcome"]) == ["ranked"]
        top = api.top(field="cells")
        assert top[["id", "score"]].to_numpy().tolist() == [["a", 1], ["b", 0]]
        assert "citations" in top.attrs["title"]
        for years, found in {2001: "a", (2002, None): "b", (None, 2004): "a"}.items():
            assert api.top(field="cells", years=years)["id"].item() == found
        assert api.top(field="cells", years=1999)["title"].empty
        assert api.explain("a", field="cells")["parts"]["id"].item() == "b"
        assert api.query("lineage", paper="b")["id"].item() == "a"
        assert (
            api.cypher("MATCH (p:Paper {id: $id}) RETURN p.title AS title", id="a")["title"].item()
            == "Membranes"
        )
        assert list(api.compare_authors(["Ex"])["citations"]) == [1, 1]
        assert api.compare_organizations("Alpha", field="cells")["papers"].item() == 1
        assert "Membranes" in api.export(tmp_path / "a.bib", field="cells")[0].read_text()
        with monkeypatch.context() as patched:
            patched.setenv("HOME", str(tmp_path))
            api.report("~/a.html", field="cells")
        assert "Membranes" in (tmp_path / "a.html").read_text()
        assert api.stats()["papers"].item() == 3
        api.drop_field("cells")
        assert api.fields().empty
        with pytest.raises(RequestError, match="no field"):
            api.top(field="cells")


def test_evaluations_from_python(demo_workspace, tmp_path):
    with Fieldrank(demo_workspace.home) as api:
        api.top(n=5, by="citations")[["id"]].to_csv(tmp_path / "known.csv", index=False)
        assert api.evaluate_truth(tmp_path / "known.csv", "citations")["average_precision"].item() == 1
        assert set(api.backtest([2015], "attrank")["method"]) == {
            "attrank",
            "citations",
            "discounted citations",
        }
        assert 400 in api.evaluate("network").to_numpy()


def test_the_py2neo_classes_read_the_graph(demo_workspace, demo_cli, demo_field):
    from fieldrank.ogm import Field, Paper, repository

    leader = demo_cli.rows("top", "--field", demo_field)[0]
    graph = repository(demo_workspace.home)
    paper = graph.get(Paper, leader["id"])
    assert (paper.title, paper.score(field=demo_field)) == (leader["title"], leader["score"])
    assert {author.name for author in paper.authors} == set(leader["authors"])
    assert {each.name for each in paper.organizations} == set(leader["organizations"])
    assert len(paper.cited_by) == leader["corpus_citations"]
    assert paper in graph.get(Field, demo_field).papers
