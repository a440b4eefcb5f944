"""Stored readings follow the models."""

from fieldrank.fulltexts.remaking import remake_readings
from fieldrank.graphdb import fulltexts, records
from fieldrank.loading.revising import revise
from fieldrank.models.phocus.bands import local_factor

TITLES = ["Water storage in the peat bogs of Europe", "Drought tolerance among the arctic mosses"]
TEXT = f"""Title: How moss drinks in the far north of Sweden

1 Methods

We use the method of [1] in all our experiments. Mosses are common there [2].

References

[1] J. Okafor. {TITLES[0]}. Journal of Bogs, 2004.
[2] T. Roy. {TITLES[1]}. Journal of Bogs, 2005.
"""


def test_readings_of_earlier_models_are_made_again_and_corrections_stay(workspace, cli, dump, tmp_path):
    papers = {
        "bog": {"title": TITLES[0], "year": 2004, "authors": [{"name": "J. Okafor"}]},
        "moss": {"title": TITLES[1], "year": 2005, "authors": [{"name": "T. Roy"}]},
    }
    cli("load", dump(papers))
    (tmp_path / "paper.txt").write_text(TEXT)
    [added] = cli.rows("fulltext", "add", tmp_path / "paper.txt")
    cli("fulltext", "correct", added["paper"], "moss", "extends")
    graph = workspace.graph
    keys = {
        row["id"]: row["key"]
        for row in cli.rows("query", "--cypher", "MATCH (p:Paper) RETURN p.id AS id, p.key AS key")
    }
    today = fulltexts.readings(graph, keys.values())
    assert len(today) == 2

    earlier = {
        pair: {name: value for name, value in each.items() if name not in ("model_version", "criticism")}
        | {"score": 0.01, "local_factor": local_factor(each["citation_class"], 0.01)}
        for pair, each in today.items()
    }
    loose = keys["moss"], keys["bog"]
    sentences = ["However, the method of [1] is slow and fails on noisy data."]
    earlier[loose] = {"citation_class": 1, "score": 0.5, "local_factor": 0.2, "sentences": sentences}
    with workspace.writing():
        revise(workspace, "", readings=earlier)
        remake_readings(workspace)
        remade, revision = fulltexts.readings(graph, keys.values()), records.state(graph).revision
        remake_readings(workspace)

    assert remade.pop(loose)["local_factor"] < 0
    assert remade == today
    assert records.state(graph).revision == revision
