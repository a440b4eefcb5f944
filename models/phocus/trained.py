"""The trained citation models, and the folder that holds them.

Arrays are safetensors and trees are LightGBM's text, so loading runs no code.
"""

import logging
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from fieldrank.models.errors import ModelError
from fieldrank.models.phocus.classifier import Classifier
from fieldrank.models.phocus.context import ContextModel
from fieldrank.models.phocus.encoder import Encoder
from fieldrank.models.phocus.factors import TextModels
from fieldrank.models.phocus.ranker import Ranker
from fieldrank.models.phocus.trees import Trees

log = logging.getLogger(__name__)

SHIPPED = Path(__file__).parent / "weights"


@dataclass(frozen=True)
class Models:
    text: TextModels
    classifier: Classifier
    ranker: Ranker
    words: np.ndarray
    """The weights of a quick reading."""


def save_models(models: Models, folder: Path) -> None:
    classifier, context = models.classifier, models.text.context
    heads = {
        "context": context.context_weights,
        "related_from": np.array([context.related_from]),
        "span": context.span_weights,
        "class": classifier.class_weights,
        "polarity": classifier.polarity_weights,
        "negative_from": np.array([classifier.negative_from]),
        "ranker": models.ranker.weights,
        "words": models.words,
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, arrays in ("encoder", context.encoder.weights), ("heads", heads):
        # safetensors writes an array's memory as it lies, whatever its strides.
        ordered = {key: np.ascontiguousarray(array) for key, array in arrays.items()}
        (folder / f"{name}.safetensors").write_bytes(save(ordered))
    for name, trees in ("span", models.text.span), ("ranker", models.ranker.trees):
        (folder / f"{name}.lightgbm").write_bytes(trees.text.encode())


def load_models(folder: Path | None = None) -> Models:
    """The shipped models, or a folder's. They stay in memory until the folder's files change."""
    folder = (folder or SHIPPED).resolve()
    try:
        return _load(folder, (folder / "heads.safetensors").stat().st_mtime_ns)
    except (OSError, KeyError, IndexError, ValueError, SafetensorError) as error:
        raise ModelError(
            f"{folder} does not hold the models that Fieldrank's training writes: {error}"
        ) from error


@lru_cache(maxsize=2)
def _encoder(content: bytes) -> Encoder:
    """Models trained on a user's labels have the shipped encoder, which is costly to load twice."""
    return Encoder(load(content))


@lru_cache(maxsize=4)
def _load(folder: Path, _written: int) -> Models:
    encoder = _encoder((folder / "encoder.safetensors").read_bytes())
    heads = load((folder / "heads.safetensors").read_bytes())
    span, ranker = (Trees((folder / f"{name}.lightgbm").read_text("utf-8")) for name in ("span", "ranker"))
    classifier = Classifier(heads["class"], heads["polarity"], float(heads["negative_from"][0]))
    context = ContextModel(encoder, heads["context"], heads["span"], float(heads["related_from"][0]))
    if "words" not in heads:
        log.warning(
            "%s is from an earlier Fieldrank. Its classes are used, with the shipped context and ranker. "
            "To use your importances, train it again.",
            folder,
        )
        shipped = load_models()
        context = replace(shipped.text.context, encoder=encoder)
        return replace(shipped, text=TextModels(context, span), classifier=classifier)
    return Models(TextModels(context, span), classifier, Ranker(heads["ranker"], ranker), heads["words"])
