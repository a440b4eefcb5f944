"""People as the resolver finds them, without a database."""

import json
from collections import defaultdict

import numpy as np
import pytest

from benchmarks.linking import taken
from benchmarks.quality import people
from fieldrank.etl.identity.corrections import Correction, Corrections
from fieldrank.etl.people.clustering import Clustering
from fieldrank.etl.resolve import namesakes, steps

ONE, TWO = "0000-0001-0000-0001", "0000-0002-0000-000X"


def dump(tmp_path, bylines):
    """An author is a name, or a name with `=id`, `@place` or `!orcid` behind it."""

    def author(text):
        name, *marks = text.replace("=", "|_id ").replace("@", "|org ").replace("!", "|orcid ").split("|")
        return {"name": name} | dict(mark.split(" ", 1) for mark in marks)

    records = [
        {"_id": id, "title": id, "year": 2000, "authors": [author(each) for each in byline.split("; ")]}
        for id, byline in bylines.items()
    ]
    (path := tmp_path / "dump.json").write_text(json.dumps(records))
    return path


def resolved(paths, *corrections):
    """Each author's key, with the ids of the papers."""
    with taken(paths) as tables:
        steps.identify(tables, Corrections(tuple(Correction("author", *row) for row in corrections)), None)
        rows = tables.sql(
            "SELECT author, leaders.key, position FROM signed JOIN leaders USING (node)"
        ).fetchall()
    found = defaultdict(list)
    for author, paper, position in sorted(rows, key=lambda row: row[1:]):
        found[author and author.partition(":")[2]].append(paper.partition(":")[2] + "'" * (position - 1))
    return {key: " ".join(papers) for key, papers in found.items()}


def test_evidence_joins_and_nothing_joins_two_who_cannot_be_one(tmp_path):
    bylines = {
        "a": "Tamsin Oakhollow",
        "b": "Oakhollow, Tamsin",
        "c": "Lei Wang; Ida Quillon",
        "d": "Lei Wang; Ida Quillon",
        "e": "Lei Wang; Orla Fenwick",
        "f": "Bo Elm; Bo Elm",
        "g": f"Una Birch!{ONE}; Eli Marsh",
        "h": f"Una Birch!{TWO}; Eli Marsh",
        "i": f"Una Cedar!{ONE}",
        "j": "John Tarn; Pia Rook",
        "k": "J. Tarn; Pia Rook",
        "l": "James Tarn; Pia Rook",
        "m": "The Ash Study Group; Anonymous",
        "n": "Ash Study Group; Anonymous",
    }
    found = set(resolved([dump(tmp_path, bylines)]).values())
    assert {"a b", "c d", "e", "f", "f'", "g i", "h", "m n", "m'", "n'"} < found
    assert {"j k", "l"} < found or {"j", "k l"} < found


def test_ids_are_trusted_unless_the_evidence_is_strong(tmp_path):
    bylines = {
        "a": "Tamsin Oakhollow=1",
        "b": "Tamsin Oakhollow=2",
        "c": "Ida Quillon=3@Aalto University; Eli Marsh=5",
        "d": "Ida Quillon=4@Aalto University; Eli Marsh=5",
        "e": f"Una Birch=6!{ONE}",
        "f": f"Una Birch=6!{ONE}",
        "g": f"Una Birch=6!{TWO}",
        "h": "Ann Ash=7!0000-0003-0000-0003; Bo Elm=8!0000-0003-0000-0003",
    }
    assert resolved([dump(tmp_path, bylines)]) == {
        **{"1": "a", "2": "b", "3": "c d", "5": "c' d'"},
        **{"6": "e f", f"6/{TWO}": "g", "7": "h", "8": "h'"},
    }


def test_corrections_beat_the_joins(tmp_path):
    bylines = {
        "a": "Ann Ash=1",
        "b": "Ann Ash=1",
        "c": "A. Elm; Anonymous=3",
        "d": "Ida Quillon=4; Eli Marsh",
        "e": "Ida Quillon=5; Eli Marsh",
        "f": "Ida Quillon; Eli Marsh",
    }
    corrections = [
        ("merge", "A. Elm", "1"),
        ("split", "aminer:1", "Amy Ash", "b"),
        ("drop", "Anonymous"),
        ("split", "4"),
        ("split", "Eli Marsh", "", "d"),
    ]
    assert resolved([dump(tmp_path, bylines)], *corrections) == {
        **{"1": "a c", "amy-ash": "b", None: "c'"},
        **{"4": "d", "5": "e f", "d#2": "d'", "e#2": "e' f'"},
    }


def test_dblp_s_names_are_joined_by_its_home_pages_alone(tmp_path):
    def record(tag, key, *names):
        authors = "".join(f"<author>{name}</author>" for name in names)
        return f'<{tag} key="{key}">{authors}<title>{key}</title></{tag}>'

    records = [
        record("www", "homepages/1", "Una Birch", "Una Cedar"),
        record("article", "a", "Una Birch", "Ida Quillon 0001"),
        record("article", "b", "Una Cedar"),
        record("article", "c", "Una Birch", "Ida Quillon 0002"),
    ]
    (path := tmp_path / "dblp.xml").write_text("\n".join(["<dblp>", *records, "</dblp>"]))
    assert resolved([path]) == {"Una Birch": "a b c", "Ida Quillon 0001": "a'", "Ida Quillon 0002": "c'"}


def test_a_common_name_is_compared_a_bounded_number_of_times(tmp_path):
    size, rng = 1500, np.random.default_rng(0)
    bylines = {
        f"p{at}": f"Wei Wang@Tsinghua University; Al{'abcdefghij'[rng.integers(10)]}n Li"
        for at in range(size)
    }
    with taken([dump(tmp_path, bylines)]) as tables:
        steps.identify_all_but_people(tables, Corrections(), None)
        [found] = namesakes.slices(tables)
    assert max(len(pairs.small) for pairs in Clustering(found.candidates, found.marks).rounds()) < 50 * size


@pytest.mark.parametrize(("case", "precision", "f1"), [(0, 0.96, 0.88), (3, 0.96, 0.95)])
def test_held_out_names(shared_data, case, precision, f1):
    found = people.measured(shared_data, people.CASES[case])
    assert found["precision"] >= precision
    assert found["f1"] >= f1
