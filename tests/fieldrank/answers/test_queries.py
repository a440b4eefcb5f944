import json

import pytest

from fieldrank import cypher
from fieldrank.answers import queries
from fieldrank.ranking import yearly
from fieldrank.ranking.rank import rank


def person(id, place):
    return {"_id": id, "name": f"Author {id}", "org": f"University of {place}"}


PAPERS = {
    "root": {"year": 1990, "authors": [person("ab", "Alpha"), person("cd", "Beta")]},
    "stem": {"year": 1995, "authors": [person("ab", "Alpha")], "references": ["root"]},
    "leaf": {"year": 2000, "authors": [person("ef", "Beta")], "references": ["stem", "twig"]},
    "twig": {"year": 1996, "authors": [person("gh", "Beta")], "references": ["root"]},
    "bud": {"year": 2001, "authors": [person("ef", "Beta")], "references": ["stem"]},
}
ANSWERS = [
    ("leaders", {"limit": 2}, "id", ["root", "stem"]),
    ("read-first", {"limit": 3}, "year", [1990, 1995, 1996]),
    ("rising", {"years": 2}, "id", ["bud", "leaf"]),
    ("disagreements", {"other": "pagerank", "limit": 1}, "other_rank", [1]),
    ("organization-papers", {"organization": "beta"}, "id", ["root", "twig", "bud", "leaf"]),
    ("organizations-over-time", {"organizations": ["alpha", "beta"], "period": 10}, "score", [4, 3, 0]),
    ("lineage", {"paper": "leaf"}, "share", [1, 0.5, 0.5]),
    ("path", {"from": "bud", "to": "root"}, "id", ["bud", "stem", "root"]),
    ("citers", {"paper": "root"}, "sentence", [None, "It fails."]),
    ("collaborators", {"author": "ab"}, "id", ["cd"]),
    ("builders", {"author": "Author ab"}, "id", ["ef"]),
    ("critics", {"author": "cd"}, "sentences", [["It fails."]]),
    ("criticized", {}, "id", ["root"]),
]


def operators(plan):
    """But for those that go through the few records of rankings."""
    is_small = "FieldrankRanking" in plan["args"].get("Details", "")
    own = set() if is_small else {plan["operatorType"].partition("@")[0]}
    return own.union(*map(operators, plan.get("children", [])))


def shown(cli, *arguments):
    parameters, text = cli("query", *arguments, "--show").stdout.split("\n", 1)
    return json.loads(parameters.removeprefix(":params ")), text


def test_each_query_gives_the_answer_worked_by_hand_and_uses_an_index(cli, dump, workspace):
    from fieldrank.loading.revising import revise

    cli("load", dump(PAPERS))
    reading = {"citation_class": 0, "local_factor": -0.5, "score": 0.5, "sentences": ["It fails."]}
    revise(workspace, "a test", readings={("aminer:twig", "aminer:root"): reading})
    cli("rank", "--method", "citations", "--method", "pagerank")
    workspace.graph.run("CREATE (:FieldrankDocument)", {}, write=True)
    assert {name for name, *_ in ANSWERS} | {"similar"} == set(queries.queries())
    for name, given, column, expected in ANSWERS:
        assert [
            row[column] for row in queries.run(workspace, name, given, by="citations").rows
        ] == expected, name
        values, text = queries.for_browser(workspace, name, given, by="citations").split("\n", 1)
        pasted = workspace.graph.run(text, json.loads(values.removeprefix(":params ")), write=False)
        assert [row[column] for row in pasted] == expected, name
    for name, query in queries.queries().items():
        with workspace.graph.session() as session:
            planned = session.run(f"EXPLAIN {cypher.text(query.path, 'citations')}")
            assert query.columns == planned.keys(), name
            used = operators(planned.consume().plan)
        assert any("Index" in operator for operator in used), name
        assert not [each for each in used if each.endswith(("LabelScan", "TypeScan", "NodesScan"))], name


def test_what_show_prints_gives_the_rows_of_its_field_and_its_method(cli, dump, workspace):
    cli("run", dump(PAPERS), "--years", "1995:", "--field", "late", "--method=citations", "--method=phocus")
    assert "has not been ranked" in cli("query", "leaders", "--show", fails=True).stderr
    cli("rank", "--method", "pagerank")
    assert "`pagerank`" in shown(cli, "leaders")[1]
    assert "not been ranked by momentum" in cli("query", "rising", "--show", fails=True).stderr
    assert "no embedding" in cli("query", "similar", "--by", "pagerank", "--show", fails=True).stderr
    assert shown(cli, "citers")[0]["paper"] == "?"
    for name in ("leaders", "read-first", "rising", "disagreements"):
        arguments = (name, "--field", "late", "--by", "phocus")
        values, text = shown(cli, *arguments)
        rows = cli.rows("query", *arguments)
        assert rows == workspace.graph.run(text, values, write=False)
        assert rows and "root" not in {row["id"] for row in rows}
        assert "$field" not in text
    # Only the corpus has this ranking, which must not stand in for the field's.
    assert workspace.graph.run(text, values | {"other": "pagerank"}, write=False) == []


def test_namesakes_are_not_taken_for_one_author(cli, dump, workspace):
    twins = [{"_id": id, "name": "Author Twin"} for id in ("one", "two")]
    cli("load", dump({"a": {"authors": [twins[0], person("ab", "Alpha")]}, "b": {"authors": [twins[1]]}}))
    values, text = shown(cli, "collaborators")
    for author, expected in (("Author Twin", []), ("one", ["ab"]), ("Author ab", ["one"])):
        rows = workspace.graph.run(text, values | {"author": author}, write=False)
        assert [row["id"] for row in rows] == expected


def test_lists_go_past_a_thousand_papers_and_hold_no_unlisted_one(cli, dump):
    old = {f"old{n}": {"authors": [person("ab", "Alpha")]} for n in range(1100)}
    new = {f"new{n}": {"year": 2010, "references": list(old)[n::100]} for n in range(100)}
    front = {"title": "Table of Contents", "authors": [person("ab", "Alpha")], "references": ["old0"]}
    new["new0"]["references"].append("front")
    cli("run", dump(old | new | {"front": front}), "--method", "citations")

    def ids(name, *given):
        return {row["id"] for row in cli.rows("query", name, "--by=citations", "--param=limit=5000", *given)}

    assert ids("leaders") == ids("read-first") == old.keys() | new.keys()
    assert ids("rising") == new.keys()
    assert ids("organization-papers", "--param=organization=Alpha") == old.keys()
    assert ids("citers", "--param=paper=old0") == {"new0"}


def test_a_comparison_with_outdated_scores_says_so(cli, dump):
    cli("run", dump(PAPERS), "--method=influence", "--method=citations")
    cli("run", dump({"late": {"references": ["root"]}}), "--method=influence")
    assert "OUTDATED" not in cli("query", "leaders").stderr
    assert "OUTDATED" in cli("query", "disagreements").stderr


def test_similar_papers_are_those_of_the_nearest_embeddings(demo_workspace, demo_cli, demo_field):
    import numpy as np

    query = (
        "MATCH (p:Paper) WHERE p.p_systems__gcnpim > 0 RETURN p.id AS id, p.p_systems__gcnpim_embedding AS e"
    )
    own, *others = [row for row in demo_cli.rows("query", "--cypher", query) if any(row["e"])]
    cosines = [
        np.dot(own["e"], row["e"]) / np.linalg.norm(own["e"]) / np.linalg.norm(row["e"]) for row in others
    ]
    found = demo_cli.rows("query", "similar", "--field", demo_field, "--param", f"paper={own['id']}")
    assert [row["similarity"] for row in found] == pytest.approx(sorted(cosines)[::-1][:10], abs=1e-5)


def test_a_fields_leaders_are_those_of_top(demo_cli, demo_field):
    found, expected = (
        demo_cli.rows(*command, "--field", demo_field) for command in (["query", "leaders"], ["top"])
    )
    assert [row["id"] for row in found] == [row["id"] for row in expected]


def test_mistakes_are_named(demo_cli):
    for arguments, reason in [
        (["nothing"], "The library has: builders"),
        (["lineage"], "needs --param paper=VALUE"),
        (["leaders", "--param", "limt=3"], "no parameter 'limt'"),
        (["leaders", "--param", "limit=3 RETURN 1"], "whole number"),
        (["--cypher", "MATCH (n RETURN n"], "Invalid input"),
    ]:
        assert reason in demo_cli("query", *arguments, fails=True).stderr


def test_own_cypher_is_read_only_unless_told_otherwise(cli, dump):
    cli("run", dump({"a": {}}), "--method", "citations")
    change = [
        "query",
        "--cypher",
        "MATCH (p:Paper) SET p.note = $note RETURN p",
        "--param",
        "note=`') DELETE p //",
    ]
    assert "--write" in cli(*change, fails=True).stderr
    assert cli.rows(*change, "--write")[0]["p"]["note"] == "`') DELETE p //"


def test_the_sums_that_a_ranking_keeps_by_year_give_the_rows_of_the_papers(cli, dump, workspace, monkeypatch):
    def over_time():
        given = {"organizations": ["alpha", "beta"], "period": 5}
        rows = queries.run(workspace, "organizations-over-time", given, by="citations").rows
        return [tuple(row.values()) for row in rows]

    def holders():
        query = "MATCH (each:Organization) WHERE each.citations_by_year IS NOT NULL RETURN each.name AS name"
        return [row["name"] for row in workspace.graph.run(query, {}, write=False)]

    beta = [person("gh", "Beta")]
    more = {"undated": {"year": None, "authors": beta}, "preface": {"title": "Preface", "authors": beta}}
    cli("run", dump(PAPERS | more), "--method=citations")
    summed = over_time()
    assert (None, "University of Beta", 1, 0, 0) in summed
    assert not holders()
    leaders = cli("top", "organizations", "--format=json").stdout
    counts = {row["name"]: row["papers"] for row in json.loads(leaders)}
    assert counts["University of Beta"] == sum(row[2] for row in summed if row[1] == "University of Beta")
    monkeypatch.setattr(yearly, "FEWEST_PAPERS", 3)
    rank(workspace, None, ["citations"], 0, True)
    assert (holders(), over_time()) == (["University of Beta"], summed)
    assert cli("top", "organizations", "--format=json").stdout == leaders
    # The sums are what is read, until the ranking is outdated.
    cli("query", "--write", "--cypher", "MATCH (paper:Paper) SET paper.citations = 7.0")
    assert {row[-1] == 7 for row in over_time() if "Beta" in row[1]} == {False}
    cli("query", "--write", "--cypher", "MATCH (:Paper {id: 'bud'})-[wrote:WROTE]-() DELETE wrote")
    assert {row[-1] for row in over_time()} == {7}
