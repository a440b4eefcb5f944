import pytest

from fieldrank import Fieldrank
from fieldrank.errors import RequestError


def test_the_main_job_from_python(workspace, dump, tmp_path):
    people = [{"_id": "x", "name": "Author Ex", "org": "University of Alpha"}]
    papers = {
        "a": {"title": "Membranes", "authors": people},
        "b": {"title": "A membrane", "references": ["a"]},
    }
    with Fieldrank(workspace.home) as api:
        assert len(api.load(dump(papers | {"c": {}}))) == 1
        assert api.create_field("cells", "membrane")["papers"].item() == 2
        assert list(api.rank("citations", field="cells")["outcome"]) == ["ranked"]
        top = api.top(field="cells")
        assert top[["id", "score"]].to_numpy().tolist() == [["a", 1], ["b", 0]]
        assert "citations" in top.attrs["title"]
        assert api.explain("a", field="cells")["parts"]["id"].item() == "b"
        assert api.query("lineage", paper="b")["id"].item() == "a"
        assert (
            api.cypher("MATCH (p:Paper {id: $id}) RETURN p.title AS title", id="a")["title"].item()
            == "Membranes"
        )
        assert list(api.compare_authors("Ex")["citations"]) == [1, 1]
        assert api.compare_organizations("Alpha", field="cells")["papers"].item() == 1
        assert "Membranes" in api.export(tmp_path / "a.bib", field="cells")[0].read_text()
        assert "Membranes" in api.report(tmp_path / "a.html", field="cells").read_text()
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
