import csv
import io

import pytest

from fieldrank.errors import RequestError
from fieldrank.graphdb import rankings
from fieldrank.ranking import scores
from fieldrank.ranking.methods import METHODS


def author(id, *organizations):
    return {"_id": id, "name": f"Author {id}", "orgs": [f"University of {name}" for name in organizations]}


CITERS = {f"citer{n}": {"year": 2010, "references": ["joint", "solo", "index"][: n + 1]} for n in range(3)}
PAPERS = {
    "joint": {"authors": [author("ab", "Alpha", "Beta"), author("cd", "Alpha")], "venue": {"raw": "Letters"}},
    "solo": {"authors": [author("cd", "Beta")], "year": 2004},
    "index": {"title": "Author Index", "authors": [author("ab", "Alpha")]},
    **CITERS,
}


@pytest.fixture
def ranked(cli, dump):
    cli("run", dump(PAPERS), "--method", "citations")
    return cli


def leaders(cli, *arguments):
    return [
        (row.get("name") or row["id"], pytest.approx(row["score"])) for row in cli.rows("top", *arguments)
    ]


def test_the_counting_rules(ranked):
    alpha, beta = "University of Alpha", "University of Beta"
    assert leaders(ranked, "papers") == [
        ("joint", 3),
        ("solo", 2),
        ("citer0", 0),
        ("citer1", 0),
        ("citer2", 0),
    ]
    assert leaders(ranked, "papers", "--all-types", "-n", "3")[2] == ("index", 1)
    assert leaders(ranked, "papers", "--organization", "alpha") == [("joint", 3)]
    assert leaders(ranked, "authors") == [("Author cd", 3.5), ("Author ab", 1.5)]
    assert leaders(ranked, "authors", "--counting", "full") == [("Author cd", 5), ("Author ab", 3)]
    assert leaders(ranked, "authors", "--counting", "position") == [("Author cd", 3), ("Author ab", 2)]
    assert leaders(ranked, "authors", "--all-types") == [("Author cd", 3.5), ("Author ab", 2.5)]
    assert leaders(ranked, "authors", "--years", "2004") == [("Author cd", 2)]
    assert leaders(ranked, "organizations") == [(beta, 2.75), (alpha, 2.25)]
    assert leaders(ranked, "organizations", "--counting", "full") == [(beta, 5), (alpha, 3)]
    assert leaders(ranked, "venues") == [("Letters", 3)]
    assert "50.0% of the papers have no affiliation" in ranked("top", "organizations").stderr


def test_a_field_uses_its_own_citations_unless_told_otherwise(ranked):
    ranked("field", "create", "late", "--years", "2001:")
    ranked("field", "create", "early", "--years", ":2004")
    ranked("rank", "--field", "early", "--method", "citations")
    assert leaders(ranked, "papers", "--field", "early") == [("joint", 0), ("solo", 0)]
    assert leaders(ranked, "papers", "--field", "early", "--corpus-scores") == [("joint", 3), ("solo", 2)]
    assert leaders(ranked, "authors", "--field", "late", "--corpus-scores") == [("Author cd", 2)]
    assert "fieldrank rank --field late" in ranked("top", "--field", "late", fails=True).stderr


def test_ranking_again_does_nothing_until_the_graph_changes(ranked, dump):
    def outcome():
        return ranked.rows("rank", "--method", "citations")[0]["outcome"]

    assert outcome() == "unchanged"
    ranked("load", dump({"later": {"references": ["solo"]}}))
    assert "OUTDATED" in ranked("top").stderr
    assert outcome() == "ranked"
    assert "OUTDATED" not in ranked("top").stderr


def test_scores_that_are_unfinished_or_change_meanwhile_are_refused(ranked, workspace):
    with pytest.raises(RequestError, match="changed"), scores.reading(workspace, None, "citations"):
        ranked("rank", "--method", "citations", "--force")
    workspace.graph.write("rankings/mark", properties=["citations"], finished=False)
    assert "unfinished" in ranked("top", fails=True).stderr
    ranked("rank", "--method", "citations")
    assert rankings.of_field(workspace.graph, None)["citations"].finished


def test_titles_stay_text(cli, dump):
    titles = ["=1+1", "[bold]x[/bold]", "`a` </script> \x9b31m"]
    cli("run", dump({f"p{n}": {"title": title} for n, title in enumerate(titles)}), "--method", "citations")
    assert [row["title"] for row in cli.rows("top")][:2] == titles[:2]
    assert next(csv.DictReader(io.StringIO(cli("top", "--format", "csv").stdout)))["title"] == "'=1+1"
    shown = cli("top").stdout
    assert "[bold]x[/bold]" in shown
    assert "\x9b" not in shown


def test_one_seed_gives_one_ranking(demo_workspace):
    from fieldrank.graphdb import export
    from fieldrank.models.cohorts import settled
    from fieldrank.ranking.scope import Scope

    with Scope(demo_workspace) as scope:
        for method in (method for method in METHODS.values() if method.random):
            stored = export.numbers(scope.graph, scope.nodes, method.name)
            assert list(settled(method.score(scope, 0).scores)) == list(stored), method.name


def test_the_demo_says_that_it_is_generated_and_gives_way_to_real_papers(demo_cli, cli, dump, tmp_path):
    from fieldrank.demo.corpus import write_dump

    assert "generated corpus" in demo_cli("demo").stdout
    write_dump(tmp_path / "generated.json")
    cli("load", tmp_path / "generated.json")
    cli("load", dump({"real": {}}))
    assert cli.rows("stats")[0]["papers"] == 1
    assert "real papers" in cli("demo", fails=True).stderr


def test_a_topic_keeps_its_own_papers_and_their_credit(demo_cli, demo_workspace):
    from fieldrank.ranking.topics import papers_of

    topic, nodes = papers_of(demo_workspace, 1)
    query = """MATCH (p) WHERE id(p) IN $nodes
               RETURN p.id AS id, p.influence AS score ORDER BY score DESC, id"""
    own = demo_workspace.graph.run(query, {"nodes": nodes.tolist()}, write=False)
    assert 0 < len(own) < 400
    assert [row["id"] for row in demo_cli.rows("top", "--topic", topic.label, "--all")] == [
        r["id"] for r in own
    ]
    for kind in ("authors", "organizations"):
        earned = sum(row["score"] for row in demo_cli.rows("top", kind, "--topic=1", "--all"))
        assert earned == pytest.approx(sum(row["score"] for row in own))
    kappa = {row["id"] for row in demo_cli.rows("top", "--organization=Kappa", "--all")}
    both = demo_cli.rows("top", "--organization=Kappa", "--topic=1", "--all")
    assert {row["id"] for row in both} == kappa & {row["id"] for row in own}


def person(id, place):
    return {"_id": id, "name": f"Author {id}", "orgs": [PLACES[each] for each in place.split()]}


PLACES = {
    "utah": "University of Utah, Salt Lake City, USA",
    "rice": "Rice University, Houston, USA",
    "bonn": "University of Bonn, Germany",
    "kyoto": "Kyoto University, Japan",
}
CAREERS = {
    "a": {"year": 2010, "authors": [person("stays", "utah"), person("moves", "utah")]},
    "b": {
        "year": 2012,
        "authors": [person("stops", "utah"), person("both", "bonn utah")],
        "references": ["a"],
    },
    "c": {"year": 2020, "authors": [person("moves", "bonn"), person("stays", "utah")], "references": ["b"]},
    "d": {"year": 2020, "authors": [person("both", "bonn utah")], "references": ["a"]},
    "e": {"year": 2020, "authors": [person("young", "rice")], "references": ["a", "b"]},
    "f": {"year": 2019, "authors": [person("far", "kyoto")]},
}


def test_our_people_our_partners_and_countries(cli, dump):
    def column(name, *arguments):
        return {row["name"].split()[-1]: row[name] for row in cli.rows(*arguments)}

    cli("run", dump(CAREERS), "--method", "citations")
    ours = {"stays": "active", "stops": "no paper since 2012", "both": "active, names it too"}
    for recounted in ([], ["--years", "2000:"]):
        authors = ("top", "authors", *recounted)
        assert column("status", *authors, "--organization", "utah") == ours
        left = {"moves": "left, last named it in 2010"}
        assert column("status", *authors, "--organization", "utah", "--former") == ours | left
        assert column("active", *authors, "--country", "de") == {"moves": "2010–2020", "both": "2012–2020"}
        assert column("active", *authors, "--country=US", "--started-after=2012") == {"young": "2020"}
        assert column("score", "top", "organizations", "--country=Germany", *recounted) == {"Bonn": 0.5}
    cli("field", "create", "early", "--years", ":2012")
    cli("rank", "--field=early", "--method=citations")
    assert column("status", "top", "authors", "--field=early", "--organization=utah") == ours
    assert list(column("score", "top", "authors", "--field=early", "--country=DE")) == ["moves", "both"]
    assert "adds the 1 who have left" in cli("top", "authors", "--organization", "utah").stderr
    assert column("score", "top", "countries") == {"States": 4.5, "Germany": 0.5, "Japan": 0}
    assert column("papers", "top", "countries") == {"States": 5, "Germany": 3, "Japan": 1}
    assert column("score", "top", "countries", "--counting", "full") == {
        "States": 5,
        "Germany": 2,
        "Japan": 0,
    }
    assert "two-letter" in cli("top", "authors", "--country", "Atlantis", fails=True).stderr
    assert "authors only" in cli("top", "venues", "--started-after", "2000", fails=True).stderr

    bonn, rice, kyoto = cli.rows("partners", "utah")
    assert (bonn["joint_papers"], bonn["by_shared_staff"], bonn["share"]) == (3, 2, 0.75)
    assert (bonn["first_year"], bonn["last_year"], bonn["through"]) == (2012, 2020, "Author both")
    assert (rice["name"], rice["cites_it"], rice["cited_by_it"]) == ("Rice University", 2, 0)
    assert (kyoto["name"], kyoto["cites_it"]) == ("Kyoto University", 0)
    assert [row["name"] for row in cli.rows("partners", "utah", "--country=JP")] == ["Kyoto University"]
    assert cli.rows("partners", "utah", "--years", "2010") == []
