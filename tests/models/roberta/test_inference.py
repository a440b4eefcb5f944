import threading

import numpy as np
import pytest
import torch
from threadpoolctl import threadpool_limits
from transformers import AutoModel, AutoTokenizer

from fieldrank.models.roberta import in_bytes
from fieldrank.models.roberta.inference import Roberta
from fieldrank.models.roberta.pretrained import MODEL, REVISION

TEXTS = [
    "Sorting tides by their height",
    "Counting gulls on a pier",
    "",
    "Universität am Meer, 海の大学 🐚",
    "Why <mask> and </s> are only text: a long look at markup in the titles of papers",
]


@pytest.fixture(scope="module")
def expected():
    tokenizer = AutoTokenizer.from_pretrained(MODEL, revision=REVISION, split_special_tokens=True)
    model = AutoModel.from_pretrained(MODEL, revision=REVISION, add_pooling_layer=False)
    with torch.no_grad():
        states = [model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0] for text in TEXTS]
    return np.array([rows.mean(dim=0).numpy() for rows in states])


@pytest.fixture(scope="module")
def encoder():
    return Roberta()


def test_float32_matches_transformers(expected):
    np.testing.assert_allclose(Roberta(float32=True).embed(TEXTS), expected, atol=1e-4)


def test_default_precision_is_close_beside_the_differences_between_texts(encoder, expected):
    error = np.linalg.norm(encoder.embed(TEXTS) - expected)
    assert error < 0.1 * np.linalg.norm(expected - expected.mean(axis=0))


def test_a_vector_does_not_depend_on_its_batch(encoder):
    rng = np.random.default_rng(0)
    words = " ".join(TEXTS).split()
    texts = [" ".join(rng.choice(words, rng.integers(1, 9))) for _ in range(60)]
    together = encoder.embed(texts)
    for size in (1, 2, 25):
        chosen = rng.choice(len(texts), size)
        np.testing.assert_array_equal(encoder.embed([texts[i] for i in chosen]), together[chosen])


def test_a_vector_does_not_depend_on_the_number_of_cores(encoder):
    if not isinstance(encoder.layers, in_bytes.ByteLayers):
        pytest.skip("only products of bytes are exact")
    with threadpool_limits(1):
        other = Roberta().embed(TEXTS)
    np.testing.assert_array_equal(other, encoder.embed(TEXTS))


def test_blocks_are_read_side_by_side(encoder):
    if not isinstance(encoder.layers, in_bytes.ByteLayers):
        pytest.skip("torch divides the work in float32")
    meeting, before = threading.Barrier(2, timeout=60), torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        assert sorted(encoder.layers.map(lambda block: meeting.wait(), [[], []])) == [0, 1]
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(before)


def test_gelu_is_torchs():
    values = np.linspace(-40, 40, 4000, dtype=np.float32).reshape(4, -1)
    exact = torch.nn.functional.gelu(torch.from_numpy(values))
    np.testing.assert_allclose(in_bytes._gelu(values), exact, atol=1e-5)


def test_a_long_text_is_cut(encoder):
    np.testing.assert_array_equal(*encoder.embed(["tide " * 600, "tide " * 5000]))


def test_onednn_gives_the_same_vectors_as_the_avx2_kernel(encoder, monkeypatch):
    monkeypatch.setattr("fieldrank.models.roberta.avx2.is_supported", lambda: False)
    np.testing.assert_array_equal(Roberta().embed(TEXTS * 12), encoder.embed(TEXTS * 12))
