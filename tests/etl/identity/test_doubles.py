from fieldrank.etl.identity.doubles import similar_names


def test_similar_names_say_why_and_spare_known_campuses():
    names = [
        "Harrowgate University",
        "Harrowgait Tidal Research Institute",
        "Harrowgate University Hospital",
        "Harowgate University",
        "HTRI",
        "University of Washington",
        "University of Washington, Tacoma",
    ]
    assert similar_names(names) == {
        (0, 2): "one name is part of the other",
        (0, 3): "one letter differs",
        (1, 4): "initials",
    }
