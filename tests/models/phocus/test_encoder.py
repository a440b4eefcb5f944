import numpy as np
import pytest

from models.errors import ModelError
from models.phocus.encoder import Backbone, Encoder, fine_tune
from models.phocus.function import BACKBONE


def test_merged_adapters_give_what_was_learnt():
    texts = [f"{word} [MASK] {i}" for i in range(6) for word in ("red", "blue")]
    labels = [{"colour": i % 2} for i in range(12)]
    weights = fine_tune(BACKBONE, texts, labels, [range(12)] * 15, balance=0, seed=0)
    encoder = Encoder(BACKBONE, weights)
    tests = ["red [MASK] 9", "blue [MASK] and a longer tail"]
    vectors = encoder.vectors(tests)
    assert encoder.logits(tests).argmax(1).tolist() == [0, 1]
    assert not np.allclose(vectors, Encoder(BACKBONE, {}).vectors(tests), atol=0.05)
    assert vectors[:1] == pytest.approx(encoder.vectors(tests[:1]), abs=0.03)


def test_an_encoder_that_cannot_be_had_is_named():
    with pytest.raises(ModelError, match="could not be downloaded"):
        Encoder(Backbone("not a model name", "main", 1, 0.001), {})
