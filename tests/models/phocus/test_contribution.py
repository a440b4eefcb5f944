"""The shipped models, on sentences written for these tests."""

import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from fieldrank.models.errors import ModelError
from fieldrank.models.phocus.bands import EXTENDS, NEGATIVE, RELATED, USES, local_factor
from fieldrank.models.phocus.contribution import read_citations
from fieldrank.models.phocus.mentions import CitedWork, Mention
from fieldrank.models.phocus.trained import SHIPPED, load_models, save_models

SENTENCES = [
    "Glaciers have been studied for decades [1].",
    "We used the solver of [1] to fit all models.",
    "Our method extends the model of [1] to moving boundaries.",
    "However, the method of [1] is slow and fails on noisy data.",
    "The method of [1] is highly effective and achieves excellent results.",
    "Images were analysed with a tracking program [1].",
]


def mention(*paragraph, marker="[1]"):
    sentence = next(i for i, text in enumerate(paragraph) if marker in text)
    start = paragraph[sentence].index(marker)
    return Mention(paragraph, sentence, (start, start + len(marker)))


def read(*mentions):
    return read_citations([CitedWork([each]) for each in mentions])


def test_clear_sentences_get_their_classes():
    readings = read(*map(mention, SENTENCES))
    assert [reading.citation_class for reading in readings] == [
        RELATED,
        USES,
        EXTENDS,
        NEGATIVE,
        RELATED,
        USES,
    ]
    assert [reading.mentions[0].sentiment for reading in readings[3:5]] == [-1, 1]
    assert all(r.local_factor == local_factor(r.citation_class, r.score) for r in readings)


def test_one_sentence_praises_one_paper_and_faults_another():
    text = (
        "The parser of [1] is accurate and very effective, whereas the parser of [2] is slow and often fails."
    )
    praised, faulted = (reading.mentions[0] for reading in read(mention(text), mention(text, marker="[2]")))
    assert (praised.sentiment, faulted.sentiment) == (1, -1)
    assert "accurate" in praised.span
    assert "fails" in faulted.span


def test_context_takes_the_related_sentence_and_stops_at_an_irrelevant_one():
    paragraph = (
        "Okafor (2019) proposed a tagger based on rules.",
        "However, their approach does not handle unknown words.",
        "Table 2 lists the sizes of our corpora.",
    )
    (reading,) = read(mention(*paragraph, marker="Okafor (2019)"))[0].mentions
    assert (reading.context_a, reading.context_b, reading.cit_word) == ("", paragraph[1], 16)


def test_removing_a_reference_never_reorders_the_others(monkeypatch):
    monkeypatch.setattr("fieldrank.models.phocus.encoder._MOST_CACHED", 0)
    rng = np.random.default_rng(0)
    works = [
        CitedWork(
            [mention(str(text), "This took a week.") for text in rng.choice(SENTENCES, 1 + i % 3)], i / 10
        )
        for i in range(5)
    ]
    factors = np.array([reading.local_factor for reading in read_citations(works)])
    assert len(set(factors)) == len(works)
    for gone in range(len(works)):
        left = [reading.local_factor for reading in read_citations(works[:gone] + works[gone + 1 :])]
        assert left == pytest.approx(np.delete(factors, gone), abs=1e-9)
        assert np.argsort(left).tolist() == np.argsort(np.delete(factors, gone)).tolist()


@pytest.mark.parametrize("quick", [False, True])
def test_each_further_mention_raises_a_work_and_many_outweigh_one_use(quick):
    background, use = mention(SENTENCES[0]), mention(SENTENCES[1])
    works = [*(CitedWork([background] * count) for count in range(1, 9)), CitedWork([use])]
    *factors, used = (reading.local_factor for reading in read_citations(works, quick=quick))
    assert factors == sorted(set(factors))
    assert factors[1] < used < factors[5]


def test_a_caption_or_a_long_list_does_not_make_a_use_and_is_not_the_sentence_shown():
    use = mention(SENTENCES[1])
    caption = replace(use, is_prose=False)
    listed = mention("We used the solvers of [1-8] to fit all models.", marker="[1-8]")
    assert [reading.citation_class for reading in read(caption, listed)] == [RELATED, RELATED]
    [reading] = read_citations([CitedWork([mention(SENTENCES[0]), caption, listed, use])])
    assert (reading.citation_class, reading.order[0]) == (USES, 3)


def test_a_quick_reading_tells_a_use_and_imports_neither_torch_nor_lightgbm():
    program = f"""
import sys
from fieldrank.models.phocus.contribution import read_citations
from fieldrank.models.phocus.mentions import CitedWork, Mention
readings = read_citations([CitedWork([Mention([text], 0)]) for text in {SENTENCES[:2]}], quick=True)
print([each.citation_class for each in readings], {{"torch", "lightgbm"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[1, 2] set()\n"


def test_an_earlier_versions_folder_keeps_its_classes(tmp_path, caplog):
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    heads = load_file(tmp_path / "heads.safetensors")
    del heads["words"]
    heads |= {"ranker": np.zeros(27), "context": np.zeros(3), "class": heads["class"][:, [0, 2, 1, 3]].copy()}
    save_file(heads, tmp_path / "heads.safetensors")
    [reading] = read_citations([CitedWork([mention(SENTENCES[0])])], tmp_path)
    assert reading.citation_class == USES
    assert reading.model_version != read(mention(SENTENCES[0]))[0].model_version
    assert "train it again" in caplog.text


def test_odd_mentions_get_a_reading():
    odd = [Mention([""], 0), Mention(["", "[1]", "..."], 1, (0, 3)), Mention(["冰川 " * 700, "x" * 2000], 0)]
    readings = read_citations([CitedWork([]), *(CitedWork([each]) for each in odd)])
    assert [len(reading.mentions) for reading in readings] == [0, 1, 1, 1]
    assert all(0 < reading.local_factor <= 1 for reading in readings)
    assert read_citations([]) == []


def test_a_folder_without_sound_models_is_named(tmp_path):
    works = [CitedWork([mention(SENTENCES[0])])]
    with pytest.raises(ModelError, match="does not hold the models"):
        read_citations(works, tmp_path)
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    (tmp_path / "encoder.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="does not hold the models"):
        read_citations(works, tmp_path)


def test_saved_models_load_as_they_were(tmp_path):
    models = load_models()
    strided = np.random.default_rng(0).normal(size=(len(models.classifier.class_weights), 9))[:, 2:6]
    save_models(replace(models, classifier=replace(models.classifier, class_weights=strided)), tmp_path)
    np.testing.assert_array_equal(load_models(tmp_path).classifier.class_weights, strided)


def test_the_shipped_files_are_small_and_run_no_code():
    assert {path.suffix for path in SHIPPED.iterdir()} == {".safetensors", ".lightgbm"}
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 25e6
