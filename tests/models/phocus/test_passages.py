import pytest

from fieldrank.models.phocus.mentions import Mention
from fieldrank.models.phocus.passages import Passage, passage, tokenized
from fieldrank.models.roberta.inference import MAX_TOKENS, tokenizer

PARAGRAPH = ["Ice flows.", "It cracks.", "We follow [3], not [4].", "Snow falls."]


def test_a_passage_holds_the_neighbours_at_its_distance():
    mention = Mention(PARAGRAPH, 2, (10, 13))
    citing = " we follow [MASK], not @."
    assert passage(mention, whole=True) == Passage(" it cracks.", citing, " snow falls.")
    assert passage(mention, 2, whole=True) == Passage(" ice flows.", citing, "")


def test_a_neighbour_is_read_if_it_names_the_work_or_follows_and_cites_no_other():
    def neighbours(before, after):
        read = passage(Mention([before, "We follow [3].", after], 1, (10, 13)))
        return bool(read.before), bool(read.after)

    assert neighbours("It cracks.", "It melts.") == (False, True)
    assert neighbours("It cracks [3].", "It melts [4].") == (True, False)


def test_each_part_pools_its_own_tokens():
    loaded = tokenizer()
    [(ids, pooling)] = tokenized(loaded, [Passage("", " see <mask> in [MASK].", " snow falls.")])
    parts = [loaded.decode([ids[i] for i in row.nonzero()[0]], skip_special_tokens=False) for row in pooling]
    assert parts == ["", " see <mask> in<mask>.", " snow falls.", "<mask>"]
    assert ids.count(loaded.token_to_id("<mask>")) == 1
    assert pooling.sum(axis=1) == pytest.approx([0, 1, 1, 1])


def test_long_words_cost_no_more_tokens_than_fit_and_keep_the_target():
    words = " ".join(["冰川" * 50] * 40)
    mention = Mention([words, f"{words} [1] {words}", words], 1, (len(words) + 1, len(words) + 4))
    loaded = tokenizer()
    [(ids, pooling)] = tokenized(loaded, [passage(mention, whole=True)])
    assert len(ids) < MAX_TOKENS
    assert ids[pooling[-1].argmax()] == loaded.token_to_id("<mask>")
