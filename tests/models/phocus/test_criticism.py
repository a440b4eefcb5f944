from dataclasses import replace

import pytest

from fieldrank.models.phocus.bands import NEGATIVE, RELATED, USES
from fieldrank.models.phocus.contribution import read_works
from fieldrank.models.phocus.criticism import CONTESTED_FROM, NEGATIVE_FROM
from fieldrank.models.phocus.mentions import CitedWork, Mention, MentionReading
from fieldrank.models.phocus.trained import load_models

NEUTRAL = MentionReading("", "", "", 0, 20, RELATED)
HARSH = replace(NEUTRAL, sentiment=-1, citation_class=NEGATIVE, fault=1.0)
USE = replace(NEUTRAL, citation_class=USES, use=0.9)
DISPUTE = [
    "Glaciers were mapped in [1].",
    "It was claimed that they grow [1].",
    "Our soundings are at odds with the depths of [1].",
    "We could not reproduce the trend of [1].",
    "However, the maps of [1] show no such ridge.",
]


def mention(text, marker="[1]", **rest):
    return Mention([text], 0, (text.index(marker), text.index(marker) + len(marker)), **rest)


def read(mentions, readings=None, **rest):
    work = CitedWork(mentions, **rest)
    return read_works(load_models().ranker, [work], [readings or [NEUTRAL] * len(mentions)])[0]


@pytest.mark.parametrize(
    "announcement",
    [
        {"citing_title": "Revisiting the growth of glaciers"},
        {"citing_abstract": "We find no evidence of it."},
    ],
)
def test_an_announced_dispute_is_negative_and_shows_the_sentence_that_decides(announcement):
    caption = mention("(B) Depths measured as in [1].", is_prose=False)
    reading = read([caption, *map(mention, DISPUTE)], [USE, *[NEUTRAL] * 5], **announcement)
    assert reading.local_factor < 0
    assert reading.objection == DISPUTE[2] == DISPUTE[reading.order[0] - 1]


def test_a_dispute_that_is_not_announced_is_listed_and_builds_on_nothing():
    reading = read([*map(mention, DISPUTE * 2)])
    assert CONTESTED_FROM < reading.criticism < NEGATIVE_FROM
    assert reading.citation_class == RELATED
    assert read([mention(DISPUTE[0])] * 10).citation_class == USES


def test_an_announcement_harms_neither_friends_nor_the_authors_own_work():
    title = "Revisiting the growth of glaciers"
    assert read([mention(DISPUTE[0])] * 6, citing_title=title).criticism == 0
    assert read([*map(mention, DISPUTE)], citing_title=title, author_overlap=0.3).criticism == 0


def test_a_work_cited_as_evidence_in_a_disagreement_is_doubted_less_than_its_object():
    opposed, evidence, agreed = (
        read([mention(text)]).criticism
        for text in (
            "Contrary to the model of [1], ice flows.",
            "Contrary to that model, ice flows [1].",
            "This does not contradict [1].",
        )
    )
    assert opposed > 0.25 > evidence > agreed == 0


def test_a_stated_fault_is_negative_unless_it_is_weak_evidence_or_outweighed():
    plain = mention("The method of [1] is slow.")
    assert read([plain], [HARSH]).citation_class == NEGATIVE
    others = [
        read([replace(plain, is_prose=False)], [HARSH]),
        read([mention("The methods of [1-9] are slow.", "[1-9]")], [HARSH]),
        read([plain] * 2, [HARSH, USE]),
        read([plain] * 3, [HARSH, NEUTRAL, NEUTRAL]),
    ]
    assert all(each.local_factor > 0 and 0.25 < each.criticism < NEGATIVE_FROM for each in others)
