import json
import random
import zipfile

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.quality.affiliations import hard_pairs, measure, pair_scores
from fieldrank.etl.errors import InputError
from fieldrank.etl.identity import organizations
from fieldrank.etl.identity.affiliations import read_affiliation
from fieldrank.etl.identity.corrections import Correction, Corrections
from fieldrank.etl.identity.known import BY_ID
from fieldrank.etl.identity.labels import spelled_out
from fieldrank.etl.identity.ror import read_ror, write_ror


def resolve(*mentions, corrections=(), ror=None, column="name"):
    """The names of the organizations that each mention, a string or a string and an id, names."""
    pairs = [(each, None) if isinstance(each, str) else each for each in mentions]
    schema = pa.schema([("name", pa.string()), ("id", pa.string()), ("count", pa.int64())])
    table = pa.Table.from_pylist([{"name": name, "id": id, "count": 1} for name, id in pairs], schema)
    rules = Corrections(tuple(Correction("organization", *row) for row in corrections))
    links, named = organizations.resolve_organizations(table, rules, ror)
    shown = dict(zip(named["id"].to_pylist(), named[column].to_pylist(), strict=True))
    return [[shown[id] for id in ids] for ids in links["organizations"].to_pylist()]


SAME = {
    "University of Ashford": [
        "The University of Ashford",
        "Dept. of Comput. Sci., Ashford Univ., Ashford, UK#TAB#",
        "Department of Geology University of Ashford United Kingdom",
        "School of Weaving University of Ashford",
        "Université d'Ashford",
        "Universit&#228;t Ashford, kim@example.org",
        "UNIVERSITY OF ASHFORD",
    ],
    "Köln University of Technology": ["Technische Universität Koeln", "TU Cologne, Germany"],
    "Long Shan Normal University": ["Longshan Normal Univ. (China)", "1Long-Shan Normal Uinversity|c|"],
    "University of California, San Diego": ["UCSD", "UC San Diego", "Univ. of California, La Jolla, CA"],
    "Microsoft": ["Microsoft Corp., USA", "Speech Group, Microsoft Research Asia, Beijing, China"],
    "Texas A&M University": ["Texas A and M Univ., College Station, TX"],
    "Brightwater Research Institute": ["Brightwater Research Institute (BRI), Oslo", "BRI"],
    "清华大学": ["清华大学计算机系"],
}

APART = [
    "University of Washington",
    "Washington University",
    "Washington State University",
    "University of Washington, Tacoma",
    "University of Maryland, College Park",
    "University of Maryland, Baltimore County",
    "University of California, Davis",
    "University of California at Irvine",
    "Southeast University, Nanjing, China",
    "Southeast University, Dhaka, Bangladesh",
    "University of York",
    "York University",
    "National Institute of Technology, Silchar, India",
    "National Institute of Technology, Calicut, India",
    "University of Technology, Baghdad",
    "University of Technology, Kingston",
    "Nanjing University",
    "Dept. of Law Western Nanjing University",
    "University of Navarre",
    "Public University of Navarre",
    "Nanjing Univ Sci & Technol",
    "Changzhou University, Changzhou, China",
    "Cangzhou University, Cangzhou, China",
    "University of Hong Kong",
    "City University of Hong Kong",
    "MIT, Cambridge, MA",
    "MIT, Manipal, India",
    "Université Paris 8",
    "Université Paris 13",
    "Universiti Teknologi Malaysia, Johor Bahru, Malaysia",
    "Universiti Teknikal Malaysia, Melaka, Malaysia",
    "Kazan State Technical University, Kazan, Russia",
    "Kazan State Technological University, Kazan, Russia",
]


def test_spellings_of_one_institution_are_joined_under_its_commonest_whole_name():
    strings = [(name, text) for name, texts in SAME.items() for text in (name, f"{name},", *texts)]
    assert resolve(*(text for _, text in strings)) == [[name] for name, _ in strings]


def test_campuses_and_namesakes_stay_apart():
    found = resolve(*APART)
    assert all(len(names) == 1 for names in found)
    assert len({names[0] for names in found}) == len(APART)


@pytest.mark.parametrize(
    ("listed", "shortened", "other", "others_id"),
    [
        ("University of Kochi", "Univ Kochi", "Kochi Univ", "kochi-university"),
        ("University of Shizuoka", "Univ Shizuoka", "Shizuoka University", "shizuoka-university"),
        (
            "Xi'an Technological University",
            "Xian Technol Univ",
            "Xian Univ Technol",
            "xian-technology-university",
        ),
    ],
)
def test_neighbours_with_the_same_words_are_told_by_their_order(listed, shortened, other, others_id):
    place = "Xian, China" if "Xi" in listed else f"{listed.split()[-1]}, Japan"
    strings = [f"Dept. of Law, {name}, {place}" for name in (listed, shortened, other)]
    first, second, third = resolve(*strings, column="id")
    assert first == second != third == [others_id]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "Ash University, Spain and Dept. of Law, University of Elm, Italy",
            ["Ash University", "University of Elm"],
        ),
        (
            "Ash University of Science and Technology & Google",
            ["Ash University of Science and Technology", "Google"],
        ),
        ("Oak Widgets GmbH and Ash University; Inria", ["Oak Widgets GmbH", "Ash University", "Inria"]),
        ("Ash and Elm University", ["Ash and Elm University"]),
        ("Oak Widgets, Salt Lake City, UT, USA", ["Oak Widgets"]),
        ("Ash University, University Park, Orange, CA", ["Ash University"]),
        ("Department of Computer Science", []),
        ("Dept. of Physics, Elmville, OH", []),
        ("School of Software, Beijing, P.R. China", []),
        ("Independent Researcher, Germany", []),
        ("null", []),
        ("", []),
    ],
)
def test_a_string_names_none_one_or_several(text, names):
    assert resolve(text) == [names]


def test_the_corpus_shows_towns_units_and_slips():
    assert resolve("Ash University, Elmville, Peru", "Elmville, Peru") == [["Ash University"], []]
    assert resolve("Ada Oak Center, Ash University", "Ada Oak Center") == [["Ash University"]] * 2
    spellings = ["University of Harrowgate, UK", "Harrowgate Univ., UK", "University of Harrowgatte, UK"]
    assert resolve(*spellings, column="id") == [["harrowgate-university"]] * 3


@pytest.mark.parametrize(
    ("text", "name", "country", "kind"),
    [
        (
            "Univ Fed Ashford, Dept Phys, Recife, PE, Brazil",
            "Federal University of Ashford",
            "BR",
            "university",
        ),
        ("ASH UNIV SCI & TECHNOL, OULU", "Ash University of Science and Technology", "FI", "university"),
        ("Oak Technol, Elm Res Ctr, Fremont, CA 94538 USA", "Oak Technology", "US", "company"),
        ("Service de Neurologie, CHU, 21000 Dijon, France", "CHU, Dijon", "FR", "hospital"),
        (
            "Ministry of Roads, Ports and Rail, Lusaka",
            "Ministry of Roads, Ports and Rail (Zambia)",
            "ZM",
            "government",
        ),
        ("Iowa Department of Agriculture, Ames", "Iowa Department of Agriculture", "US", "government"),
        ("Institute of Physics, Tartu, Estonia", "Institute of Physics, Tartu", "EE", "other"),
        ("Ash Polytechnic, Kowloon, Hong Kong, China", "Ash Polytechnic", "HK", "university"),
        ("Ash University, St Lucia, Australia", "Ash University", "AU", "university"),
        ("Microsoft Research Asia, Beijing, China", "Microsoft", "US", "company"),
        ("IBM Research, Zurich, Switzerland", "IBM Research - Zurich", "CH", "company"),
        ("University of Northern Norway", "University of Northern Norway", "NO", "university"),
        ("Ash Foundation", "Ash Foundation", None, "other"),
    ],
)
def test_one_string_gives_a_readable_name_a_country_and_a_kind(text, name, country, kind):
    found = [resolve(text, column=column) for column in ("name", "country", "kind")]
    assert found == [[[name]], [[country]], [[kind]]]


def test_a_hospital_is_named_beside_its_university():
    assert resolve("Oak Hospital, Ash University", "Ash Univ, Affiliated Hosp 2", "Ash Univ, Med Ctr") == [
        ["Ash University", "Oak Hospital"],
        ["Ash University", "Second Affiliated Hospital of Ash University"],
        ["Ash University", "Ash University Medical Center"],
    ]


def test_namesakes_show_their_towns_and_a_rare_slip_parts_no_university():
    towns = ["Leeds, UK", "Bradford, UK", "Exeter, UK"]
    found = resolve(*(f"St Ash Hospital, {town}" for town in towns), "St Ash Hospital, Leeds LS1 3EX, UK")
    assert found == [["St Ash Hospital"]] * 2 + [["St Ash Hospital (Exeter)"], ["St Ash Hospital"]]
    usual = [f"Room {number}, Ash University, Dayton, OH" for number in range(9)]
    assert resolve("Ash University, Seattle, WA", *usual) == [["Ash University"]] * 10
    assert resolve("Ash University, Seattle, WA", usual[0]) == [
        ["Ash University (Seattle)"],
        ["Ash University (Dayton)"],
    ]


def test_an_unlisted_abbreviation_joins_the_one_full_name_in_its_town():
    strings = ["Ash Inst Zymurg, Turku, Finland", "Ash Institute of Zymurgy, Turku, Finland"]
    assert resolve(*strings) == [["Ash Institute of Zymurgy"]] * 2
    assert resolve(strings[0], strings[1].replace("Turku", "Oulu"))[0] == ["Ash Institute of Zymurg"]


def test_the_source_and_then_ror_overrule_the_strings_on_country_and_kind(tmp_path):
    mentions = [("Ash University, Peru", "ror:0a|CL|healthcare"), ("Elm Inc, Peru", "openalex:I1||facility")]
    assert resolve(*mentions, column="id") == [["ror:0a"], ["openalex:I1"]]
    assert resolve(*mentions, column="country") == [["CL"], ["PE"]]
    assert resolve(*mentions, column="kind") == [["hospital"], ["company"]]
    (ror := tmp_path / "ror.csv").write_text(
        "id,name,types,country.country_code\nhttps://ror.org/0a,Ash,funder; Government,BO\n"
    )
    assert [resolve(*mentions, ror=ror, column=it)[0] for it in ("country", "kind")] == [
        ["BO"],
        ["government"],
    ]


def test_ror_does_not_join_a_namesake_in_another_town(tmp_path):
    (ror := tmp_path / "ror.csv").write_text(
        "id,name,country.country_code,addresses[0].geonames_city.name\n"
        "https://ror.org/0a,St Ash Hospital,GB,Leeds\n"
        "https://ror.org/0b,United States Geological Survey,US,Reston\n"
    )
    strings = ["St Ash Hospital, Leeds, UK", "St Ash Hospital, Exeter, UK", "US Geol Survey, Denver, CO USA"]
    assert resolve(*strings, ror=ror, column="id") == [["ror:0a"], ["stashexeter-hospital"], ["ror:0b"]]


def test_a_correction_finds_an_id_that_other_word_lists_made():
    strings = ["Ash Hygiene Institute", "Elm Univ Trop Med", "Oak Inc"]
    merges = [("merge", "ashhygiene-institute", "oak"), ("merge", "oak", "elmtrop-medical-university")]
    assert resolve(*strings, corrections=merges) == [["Elm University of Tropical Medicine"]] * 3
    assert resolve("UCSD", corrections=[("rename", "califsandiego-university", "Ours")]) == [["Ours"]]


def test_every_known_name_resolves_to_itself():
    wrong = {
        id: found for id, it in BY_ID.items() if (found := [n.key for n in read_affiliation(it.name)]) != [id]
    }
    assert not wrong


def test_source_ids_decide_and_bare_strings_join_them():
    found = resolve(
        ("Ash University", "aminer:1"),
        ("The old college by the river", "aminer:1"),
        ("Ash Univ.", "aminer:1"),
        ("Dept. of Law, Ash University", None),
        ("Ash University", "ror:0a"),
        ("Ash University and Elm University", "aminer:1"),
        ("Oak University", "aminer:2"),
        ("Oak University", "aminer:3"),
        ("Oak University", None),
        ("Fir University", ""),
        ("Yew University", ""),
        column="id",
    )
    assert found[:6] == [["ror:0a"]] * 5 + [["ror:0a", "elm-university"]]
    assert found[6:] == [
        ["aminer:2"],
        ["aminer:3"],
        ["oak-university"],
        ["fir-university"],
        ["yew-university"],
    ]


def test_corrections_merge_split_rename_and_drop_in_order(caplog):
    found = resolve(
        "Ash University",
        "Ash University, Hill Campus and Oak University",
        "Elm College",
        "Oak University",
        "Fir Inc.",
        "Department of Law",
        corrections=[
            ("split", "hill campus", "Ash Hill"),
            ("merge", "elm college", "ash-university"),
            ("rename", "Univ. of Ash", "Ash"),
            ("drop", "Fir Inc"),
            ("merge", "Department of Law", "Ash"),
            ("drop", "Nowhere"),
        ],
    )
    assert found == [["Ash"], ["Oak University", "Ash Hill"], ["Ash"], ["Oak University"], [], ["Ash"]]
    assert "No organization matches 'Nowhere'" in caplog.text


def test_merges_in_a_circle_end_in_one_organization():
    circle = [("merge", "Ash Inc", "Elm Inc"), ("merge", "Elm Inc", "Ash Inc")]
    assert resolve("Ash Inc", "Elm Inc", corrections=circle) == [["Elm Inc"]] * 2


def test_neither_the_order_of_rows_nor_shards_matter(monkeypatch):
    strings = [*APART, *(text for texts in SAME.values() for text in texts)]
    expected = dict(zip(strings, resolve(*strings), strict=True))
    random.Random(0).shuffle(strings)
    monkeypatch.setattr(organizations, "SHARD", 7)
    assert dict(zip(strings, resolve(*strings), strict=True)) == expected
    assert resolve() == []


WORDS = (
    "University of the and & , ; ( - Ash Inc. Dept Lab Institute National "
    "USA CA 12 MIT UC at Science Park 大学 é Hosp Ministry Health Service II Oslo 1 Medical Center US"
)


@settings(derandomize=True, deadline=None, max_examples=600)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join) | st.text())
def test_any_text_gives_only_whole_namings(text):
    assert all(naming.key and spelled_out(naming.label) for naming in read_affiliation(text))


ROR = [("0a", "Ash University", "Alma Mater Fraxini", "PE"), ("0b", "Ash University", "", "CL")]
ROR_FILES = {
    "v1.json": json.dumps(
        [
            {
                "id": f"https://ror.org/{id}",
                "name": name,
                "aliases": [alias],
                "country": {"country_code": code},
            }
            for id, name, alias, code in ROR
        ]
    ),
    "v2.json": json.dumps(
        [
            {
                "id": f"https://ror.org/{id}",
                "names": [{"value": alias, "types": ["alias"]}, {"value": name, "types": ["ror_display"]}],
                "locations": [{"geonames_details": {"country_code": code}}],
            }
            for id, name, alias, code in ROR
        ]
    ),
    "v1.csv": "id,name,aliases,country.country_code\n"
    + "".join(f"https://ror.org/{','.join(row)}\n" for row in ROR),
    "v2.csv": "id,names.types.ror_display,names.types.alias,locations.geonames_details.country_code\n"
    + "".join(f"https://ror.org/{id},{name},la: {alias},{code}\n" for id, name, alias, code in ROR),
}


@pytest.mark.parametrize("name", ROR_FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_ror_joins_aliases_and_tells_namesakes_by_country(tmp_path, name, encoding):
    with zipfile.ZipFile(path := tmp_path / "ror.zip", "w") as archive:
        archive.writestr(name, ROR_FILES[name].encode(encoding))
    strings = ["Ash Univ., Peru", "Alma Mater Fraxini", "Ash University, Chile", "Elm University"]
    assert resolve(*strings, ror=path, column="id") == [
        ["ror:0a"],
        ["ror:0a"],
        ["ror:0b"],
        ["elm-university"],
    ]
    (tmp_path / "kept.csv").write_text(write_ror(read_ror(path)))
    assert read_ror(tmp_path / "kept.csv") == read_ror(path)


@pytest.mark.parametrize(
    "text", ["", "[]", "[1]", '[{"id": "x", "name": "y"}]', "id,x\n1,2", ROR_FILES["v2.json"][:-9]]
)
def test_other_files_are_refused_as_ror(tmp_path, text):
    (tmp_path / "ror").write_text(text)
    with pytest.raises(InputError, match="ROR"):
        read_ror(tmp_path / "ror")


def test_pair_scores_by_hand():
    assert pair_scores([1, 1, 1, None, None], list("aabbb")) == {
        "pairs": 4,
        "precision": 1 / 3,
        "recall": 1 / 4,
    }


def test_held_out_affiliations_reach_the_targets(shared_data):
    scores = measure(shared_data, "val")
    assert scores["precision"] >= 0.977
    assert scores["recall"] >= 0.927


def test_hard_pairs_are_told_apart_or_joined():
    for split, share in (("tuning", 0.97), ("held-out", 0.85)):
        scores = hard_pairs(split)
        assert scores["right"] >= share * scores["pairs"]
