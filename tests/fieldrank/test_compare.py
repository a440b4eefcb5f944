import json

import pytest

ANN, BO, CY = ("Ann Example", "University of North"), ("Bo Example", "University of South"), ("Cy Sample", "")
# The year, authors and references of papers p0, p1 and so on.
PAPERS = [
    (2000, [ANN, BO], []),
    (2000, [BO], []),
    (2001, [ANN], [0]),
    (2005, [CY], [0, 2]),
    (2006, [ANN], [0, 1]),
]


@pytest.fixture
def loaded(cli, tmp_path):
    records = [
        {
            "_id": f"p{number}",
            "title": f"Study {number} of {'moss' if number == 1 else 'ferns'}",
            "year": year,
            "authors": [{"_id": name[:2], "name": name, "org": place} for name, place in authors],
            "references": [f"p{each}" for each in references],
        }
        for number, (year, authors, references) in enumerate(PAPERS)
    ]
    (tmp_path / "dump.json").write_text(json.dumps(records))
    cli("load", tmp_path / "dump.json")
    return cli


def pick(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def test_authors(loaded, workspace):
    rows = loaded.rows("compare", "authors", "ann", "Bo", "Ann Example")
    assert pick(rows, "name", "self_citations", "papers", "citations", "h_index", "g_index") == [
        ("Ann Example", "with", 3, 4, 1, 2),
        ("Ann Example", "without", 3, 2, 1, 1),
        ("Bo Example", "with", 2, 4, 1, 2),
        ("Bo Example", "without", 2, 2, 1, 1),
    ]
    assert {row["highly_influential"] for row in rows} == {None}
    # Ann cites Bo's paper of his own once, and their joint paper twice. Cy cites that too.
    assert pick(rows[2:], "self_share", "coauthors", "coauthors_percentile") == [
        (0, "75%", None),
        (None,) * 3,
    ]
    loaded("rank", "--method", "phocus")
    builders = loaded.rows("query", "builders", "--param", "author=Bo")
    assert sorted(pick(builders, "name", "coauthor")) == [("Ann Example", True), ("Cy Sample", False)]
    stored = {row["name"]: row["score"] for row in loaded.rows("top", "authors", "--by", "phocus")}
    assert rows[0]["phocus"] == pytest.approx(stored["Ann Example"])

    workspace.graph.run(
        "MATCH (citing)-[c:CITES]->() SET c.evidence = 'fulltext', "
        "c.local_factor = CASE citing.id WHEN 'p3' THEN 0.5 ELSE 0.25 END",
        {},
        write=True,
    )
    direct, second = 0.85 * (0.25 + 0.5 / 2 + 0.25 / 2), 0.85 * 0.5 / 2
    equal, by_position = (
        loaded.rows("compare", "authors", "ann", *way)[0] for way in ([], ["--by-position"])
    )
    assert (equal["read_in_full"], equal["highly_influential"]) == (4, 2)
    assert equal["phocus_primary"] == pytest.approx(direct / 2 + second)
    assert equal["phocus_secondary"] == pytest.approx((direct + 0.85 * 0.25 * second) / 2 + second)
    assert by_position["phocus_primary"] == pytest.approx(direct * 2 / 3 + second)

    ambiguous = loaded("compare", "authors", "Example", fails=True).stderr
    assert "Ann Example" in ambiguous and "Bo Example" in ambiguous
    loaded("field", "create", "moss", "--keyword", "moss", "--exact")
    outside = loaded("compare", "authors", "ann", "--field", "moss", "--format", "json")
    assert pick(json.loads(outside.stdout), "papers", "phocus") == [(0, 0)] * 2
    assert "Ann Example has no paper" in outside.stderr


def test_organizations(loaded):
    command = ("compare", "organizations", "North", "South", "--by", "citations")
    north, south = loaded.rows(*command)
    assert pick([north, south], "papers", "fractional_papers", "judged_papers") == [(3, 2.5, 2), (2, 1.5, 2)]
    # The papers of 2000 have 3 citations and 1, and the one of 2001 is its year's mean.
    assert north["mean_score"] == pytest.approx((0.5 * 1.5 + 1) / 1.5)
    assert south["mean_score"] == pytest.approx((0.5 * 1.5 + 0.5) / 1.5)
    assert (south["mean_score_low"], south["mean_score_high"]) == (0.5, 1.5)
    # So few papers are all each other's peers, and the best of the three takes their tenth.
    assert south["top_10_share"] == pytest.approx(0.5 * 0.3 / 1.5)
    assert "too few to rely on" in loaded(*command).stderr

    early = loaded.rows(*command, "--years", ":2000")
    assert pick(early, "papers", "mean_score") == [(1, 1.5), (2, south["mean_score"])]
    assert pick(loaded.rows(*command, "--years", "2006"), "papers", "mean_score") == [(1, None), (0, None)]
    assert "no paper of 1980 to 1990" in loaded(*command, "--years", "1980:1990", fails=True).stderr


def test_circles(cli, dump):
    def paper(number, author, back):
        references = [f"p{number - step}" for step in back if step <= number]
        authors = [{"_id": author, "name": f"Author {author}", "org": "University of North"}]
        return {"year": 2000 + number % 24, "authors": authors, "references": references}

    ring = {f"p{number}": paper(number, "abcd"[number % 4] + "x", (1, 2, 3)) for number in range(24)}
    others = {f"p{number}": paper(number, f"s{number % 100}", (1, 7)) for number in range(100, 600)}
    cli("load", dump(ring | others))
    [group] = cli.rows("circles")
    assert (group["member_ids"], group["papers"], group["citations"]) == (["ax", "bx", "cx", "dx"], 24, 66)
    rows = cli.rows("circles", "--group", "1")
    assert pick(rows[:4], "id", "gives", "gets") == [
        ("ax", 15, 18),
        ("bx", 16, 17),
        ("cx", 17, 16),
        ("dx", 18, 15),
    ]
    assert set(pick(rows[4:], "citing_id", "cited_id", "cited_author")) == {
        (id, cited, ring[cited]["authors"][0]["name"]) for id in ring for cited in ring[id]["references"]
    }
    assert "no group 2" in cli("circles", "--group", "2", fails=True).stderr
    assert cli.rows("circles", "--years", ":2005") == []

    rows = cli.rows("circles", "ax")
    assert pick(rows[:5], "measure", "citations") == [
        ("self", 0),
        ("coauthors", 0),
        ("institution", 18),
        ("reciprocity", 18),
        ("concentration", 18),
    ]
    assert (rows[3]["share"], rows[3]["peers_median"], rows[3]["percentile"] > 90) == (1, 0, True)
    assert set(pick(rows[5:], "id", "citations", "cited_back")) == {(id, 6, 5) for id in ("bx", "cx", "dx")}
    assert cli.rows("compare", "authors", "ax")[0]["reciprocity_percentile"] == rows[3]["percentile"]
    assert [row["citations"] for row in cli.rows("circles", "ax", "--years", ":2003")[2:4]] == [3, 0]
    assert "not both" in cli("circles", "ax", "--group", "1", fails=True).stderr
