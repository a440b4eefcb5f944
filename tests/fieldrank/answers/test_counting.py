import pytest

from fieldrank.answers.counting import of_years


@pytest.mark.parametrize(
    ("years", "words"),
    [
        (None, ""),
        ((1990, 2015), " of 1990 to 2015"),
        ((2015, 2015), " of 2015"),
        ((2010, 9999), " since 2010"),
        ((1, 2015), " up to 2015"),
    ],
)
def test_an_open_end_of_the_years_is_not_printed(years, words):
    assert of_years(years) == words
