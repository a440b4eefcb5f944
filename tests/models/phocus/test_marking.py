import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldrank.models.phocus.marking import (
    TARGET,
    around_target,
    citing_words,
    is_named,
    joined,
    neighbour_words,
    works_cited,
)
from fieldrank.models.phocus.mentions import Mention


def mention(text, marker, *others, after=()):
    def span(part):
        return text.index(part), text.index(part) + len(part)

    return Mention([text, *after], 0, span(marker) if marker else None, [span(other) for other in others])


@pytest.mark.parametrize(
    ("text", "marker"),
    [
        ("We use the solver [12] here.", "[12]"),
        ("We use the solver [12] here.", "12"),
        ("We use the solver¹² here.", "¹²"),
        ("We use the solver (Okafor et al., 2019) here.", "Okafor et al., 2019"),
        ("We use the solver (Okafor and Lind, 2019b) here.", "2019b"),
        ("We use the solver (Okafor 2019) here.", None),
    ],
)
def test_every_style_reads_alike(text, marker):
    assert joined(citing_words(mention(text, marker))) == "we use the solver [MASK] here"


def test_the_target_is_told_from_the_other_citations():
    text = "Okafor (2019) is exact, but Lind (2020) is not."
    assert joined(citing_words(mention(text, "Okafor (2019)"))) == "[MASK] is exact , but @ is not"
    assert joined(citing_words(mention(text, "Lind (2020)"))) == "@ is exact , but [MASK] is not"


@pytest.mark.parametrize(
    ("text", "marker"),
    [
        ("Known [3-5].", "[3-5]"),
        ("Known [3], [4].", "[4]"),
        ("Known (Lind, 2020; Okafor, 2019).", "Lind, 2020"),
    ],
)
def test_one_of_a_group_is_marked_as_such(text, marker):
    assert joined(citing_words(mention(text, marker))) == "known [MASK] @"


def test_an_unknown_target_among_several_citations_claims_none():
    assert (
        joined(citing_words(mention("One [1] and another [2] differ", None)))
        == "one @ and another @ differ [MASK]"
    )


def test_a_neighbour_that_names_the_target_is_marked():
    cited = mention("See Okafor (2019).", "Okafor (2019)", after=["Okafor's proof predates Lind (2020)."])
    assert joined(neighbour_words(cited, 1)) == "[MASK] proof predates @"


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["word", "[MASK]", "@", "[1]", "Lind (2020)", ",", "é", ""]), max_size=40),
    st.data(),
)
def test_any_sentence_has_one_target_which_cutting_keeps(parts, data):
    text = " ".join(parts)
    spans = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(lambda ends: tuple(sorted(ends)))
    words = citing_words(
        Mention([text], 0, data.draw(st.none() | spans), data.draw(st.lists(spans, max_size=3)))
    )
    assert [word.text for word in words].count(TARGET) == 1
    assert TARGET in [word.text for word in around_target(words, 3)]
    assert [word.start for word in words] == sorted(word.start for word in words)


@pytest.mark.parametrize(
    ("text", "marker", "cited", "named"),
    [
        ("Ice flows [3-5, 9].", "[3-5, 9]", 4, False),
        ("Ice flows [3-5, 9].", None, 4, False),
        ("Roy et al. [12] saw it.", "[12]", 1, True),
        ("Roy (2019) saw it.", "Roy (2019)", 1, True),
        ("Roy (2019) saw it.", None, 1, True),
        ("It flows (Roy et al., 2019).", "Roy et al., 2019", 1, False),
        ("It flows (Roy, 2019; Lind, 2001).", None, 2, False),
        ("It flows.", None, 1, False),
    ],
)
def test_how_many_works_a_sentence_cites_and_whether_it_names_the_authors(text, marker, cited, named):
    mention = Mention([text], 0, marker and (text.index(marker), text.index(marker) + len(marker)))
    assert (works_cited(mention), is_named(mention)) == (cited, named)
