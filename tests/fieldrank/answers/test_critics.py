from fieldrank.answers import queries
from fieldrank.loading.revising import revise

READINGS = {
    "harsh": {"citation_class": 0, "local_factor": -0.5, "criticism": 0.8},
    "doubting": {"citation_class": 2, "local_factor": 0.5, "criticism": 0.6},
    "faint": {"citation_class": 1, "local_factor": 0.2, "criticism": 0.15},
    "cleared": {"citation_class": 1, "local_factor": 0.2, "criticism": 0.9, "corrected": True},
    "marked": {"citation_class": 0, "local_factor": -0.5, "criticism": 0.0, "corrected": True},
}


def test_likely_criticism_is_listed_by_confidence_and_follows_corrections(cli, dump, workspace):
    citers = {name: {"references": ["root"]} for name in READINGS}
    cli("load", dump({"root": {"authors": [{"_id": "ab", "name": "Ann Birch"}]}} | citers))
    readings = {
        (f"aminer:{name}", "aminer:root"): each | {"sentences": ["We use it."], "objection": f"{name}!"}
        for name, each in READINGS.items()
    }
    revise(workspace, "a test", readings=readings)
    workspace.graph.run("CREATE (:FieldrankDocument)", {}, write=True)

    def listed(rows):
        return [(row["sentence"], row["confidence"]) for row in rows]

    expected = [("marked!", 1.0), ("harsh!", 0.8), ("doubting!", 0.6)]
    assert listed(queries.run(workspace, "critics", {"author": "ab"}).rows) == expected
    assert listed(queries.run(workspace, "critics", {"author": "ab", "at_least": 10}).rows)[3:] == [
        ("faint!", 0.15)
    ]
    [paper] = queries.run(workspace, "criticized", {}).rows
    assert (paper["negative_citations"], paper["listed_citations"], paper["citing_id"]) == (2, 3, "marked")
    assert listed(paper["objections"]) == expected
