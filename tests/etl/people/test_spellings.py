import random

import pytest

from fieldrank.etl import names
from fieldrank.etl.people.spellings import Agreement, agreement, group_name, readings


def best(one, other):
    pairs = [
        (a, b)
        for a in readings(one)
        for b in readings(other)
        if (a.family, a.given[:1]) == (b.family, b.given[:1])
    ]
    return max((agreement(a, b)[0] for a, b in pairs), default=Agreement.NONE)


@pytest.mark.parametrize(
    ("one", "other", "level"),
    [
        ("Jürgen Müller-Ash", "Mueller-Ash, Juergen", "FULL"),
        ("José Núñez", "NUNEZ, JOSE", "FULL"),
        ("Anna van Dalen", "van Dalen, Anna B.", "FULL"),
        ("Yi Fei Cheng", "Yifei Cheng", "FULL"),
        ("Myung-Suk Kim", "Myungsuk Kim", "FULL"),
        ("Xiang (Tony) Chen", "Xiang Chen", "FULL"),
        ("Myung-Suk Kim", "Kim MS", "INITIAL"),
        ("B. V. K. V. Ashar", "B. V. K. Vijaya Ashar", "INITIALS"),
        ("Bill Ash", "William A. Ash", "NEAR"),
        ("Mike Ash", "Michael Ash", "NEAR"),
        ("M. Angela Ash", "Angela Ash", "NEAR"),
        ("Lucia Elm", "Lucia Elm Ortega", "NEAR"),
        ("Wang Lei", "Lei Wang", "NEAR"),
        ("王伟", "Wei Wang", "NEAR"),
        ("Сергей Ольховский", "Sergey Olkhovsky", "NEAR"),
        ("王伟", "王薇", "NONE"),
        ("Ann B. Ash", "Ann C. Ash", "NONE"),
        ("Daniel Ash", "Daniela Ash", "NONE"),
        ("Mario Ash", "Maria Ash", "NONE"),
        ("Xin Wang", "Xing Wang", "NONE"),
        ("Myung-Suk Kim", "M. J. Kim", "NONE"),
    ],
)
def test_how_far_two_names_agree(one, other, level):
    assert best(one, other) == best(other, one) == Agreement[level]


def test_a_group_and_a_placeholder_are_no_people():
    assert [readings(name) for name in ("The Ash Study Group", "Anonymous", "Unknown Author")] == [[]] * 3
    assert group_name("The Ash Study Group") == group_name("Ash Study Group") != group_name("Elm Study Group")
    assert group_name("Anonymous") == group_name("Ann Ash") == ""


def test_the_quick_way_reads_plain_names_as_the_slow_one_does():
    rng = random.Random(0)
    words = ["Ann", "Li", "B.", "Group", "Study", "Dr", "Unknown", "Author", "Van", "Ash", "An", "Editors"]
    for _ in range(2000):
        name = " ".join(rng.choices(words, k=rng.randint(2, 4)))
        assert names.name_words(name) == names.name_words(f"{name} "), name
