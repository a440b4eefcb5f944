import numpy as np

from fieldrank.models.phocus import fine_tuning
from fieldrank.models.phocus.encoder import Encoder, columns
from fieldrank.models.phocus.examples import Example
from fieldrank.models.phocus.mentions import Mention
from fieldrank.models.phocus.passages import passage


def mention(own, following):
    return Mention([f"[1] is {own}.", f"It is {following}."], 0, (0, 3))


def test_the_encoder_gives_what_was_learnt(monkeypatch):
    """Tuning runs in transformers with the adapters apart, and reading in other code with them merged."""
    monkeypatch.setattr(fine_tuning, "EPOCHS", 12)
    monkeypatch.setattr(fine_tuning, "LAYERS", 1)
    examples = [
        Example(mention(own, following), "", {"class": label}, {1: related})
        for own, label in (("red", 0), ("blue", 3))
        for following, related in (("hot", True), ("late", False))
    ]
    weights = fine_tuning.tune_encoder(examples, seed=0)
    passages = [passage(example.mention) for example in examples]
    logits = Encoder(weights).logits(passages)
    assert logits[:, columns("class")].argmax(1).tolist() == [0, 0, 3, 3]
    assert logits[:, columns("after")].argmax(1).tolist() == [1, 0, 1, 0]
    heads_alone = {name: value * (":" not in name) for name, value in weights.items()}
    assert not np.allclose(logits, Encoder(heads_alone).logits(passages), atol=0.1)
