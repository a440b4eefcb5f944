"""Training the citation models: from the public sets, or on from the shipped ones with a user's labels."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from fieldrank.errors import RequestError
from fieldrank.etl.fulltext.reference_training import train_reference_parser
from fieldrank.etl.labels import auxiliary
from fieldrank.etl.labels.finecite import read_finecite
from fieldrank.etl.labels.influence import read_influence
from fieldrank.etl.labels.model_labelled import read_invented, with_stances
from fieldrank.etl.labels.own import read_own_labels
from fieldrank.etl.labels.records import LabelledCitation, LabelledReference
from fieldrank.etl.labels.umich import read_umich
from fieldrank.models.phocus.adaptation import adapt
from fieldrank.models.phocus.bands import CLASS_NAMES
from fieldrank.models.phocus.encoder import Encoder
from fieldrank.models.phocus.evaluation import order_scores, sentence_scores
from fieldrank.models.phocus.examples import Example, RankedWork, take, unseen
from fieldrank.models.phocus.fine_tuning import tune_encoder
from fieldrank.models.phocus.measures import Score
from fieldrank.models.phocus.mentions import CitedWork, Mention
from fieldrank.models.phocus.trained import load_models, save_models
from fieldrank.models.phocus.training import LabelledSets, train_models
from fieldrank.progress import log, step
from fieldrank.table import Table
from fieldrank.wording import either, option, option_name

_SETS = ("3c", "acl-arc", "athar", "finecite", "scicite", "umich")


def train(
    output: Path,
    labels: Path | None = None,
    data: Path | None = None,
    *,
    scores: bool = True,
    force: bool = False,
    seed: int = 0,
) -> Table:
    """Trains on the user's `labels`, or anew on the public sets in the folder `data`."""
    if not force and any(output.glob("*.safetensors")):
        raise RequestError(f"{output} already holds models. Choose another folder, or add {option('force')}.")
    if labels and not data:
        return train_from_labels(labels, output)
    if data and not labels:
        return train_from_public_sets(data, output, seed=seed, scores=scores)
    choice = either("--labels FILE or --data FOLDER", "`labels` or `data`")
    raise RequestError(f"Give {choice}{', not both' * bool(labels)}.")


def train_from_public_sets(data: Path, output: Path, *, seed: int = 0, scores: bool = True) -> Table:
    """Remakes the shipped models in `output`, and scores each step on five folds."""
    with step("Reading the labelled sets"):
        sets = read_public_sets(data / "citations")
    output.mkdir(parents=True, exist_ok=True)
    log.info("Tuning the encoder ...")
    models, mentions = train_models(sets, Encoder(tune_encoder(sets.tuning, seed)))
    save_models(models, output)
    found = []
    if scores:
        found = sentence_scores(sets, models) + order_scores(sets.ranked, mentions)
    if (strings := data / "reference-strings").is_dir():
        with step("Training the parser of reference strings"):
            f1 = train_reference_parser(strings, model=output / "reference_strings.crfsuite")["all"]
        found.append(Score("reference strings", "CRF", "field F1", f1))
    return _table(
        found, output, "Each score pools five folds, drawn by paper. docs/model-card.md has the method."
    )


def train_from_labels(labels: Path, output: Path) -> Table:
    """Moves the shipped models toward the labels of a CSV file, and writes them to `output`."""
    citations, references = read_own_labels(labels, CLASS_NAMES)
    output.mkdir(parents=True, exist_ok=True)
    examples = [_example(row, row.citing or row.paragraph[row.sentence]) for row in citations]
    with step(f"Training on {len(examples):,} labelled mentions and {len(references):,} ranked references"):
        models, scores = adapt(load_models(), examples, [_ranked(reference) for reference in references])
    save_models(models, output)
    return _table(
        scores, output, "Held-out scores pool five folds, drawn by citing paper (or else by sentence)."
    )


def read_public_sets(folder: Path) -> LabelledSets:
    if missing := [name for name in _SETS if not (folder / name).is_dir()]:
        raise RequestError(f"{folder} lacks the labelled sets {', '.join(missing)}. See docs/model-card.md.")
    umich, finecite = read_umich(folder / "umich"), read_finecite(folder / "finecite")
    references = read_influence(folder / "3c")
    public = [
        *auxiliary.read_acl_arc(folder / "acl-arc", "train"),
        *auxiliary.read_athar(folder / "athar"),
        *auxiliary.read_scicite(folder / "scicite"),
    ]
    tests = [*umich, *finecite, *(reference.mentions[0] for reference in references)]
    return LabelledSets(
        [_example(row, row.cited) for row in apart_from([*with_stances(public), *read_invented()], tests)],
        [_example(row, row.cited) for row in umich],
        [_example(row, row.citing) for row in finecite],
        [_ranked(reference) for reference in references],
    )


def apart_from(rows: Sequence[LabelledCitation], tests: Sequence[LabelledCitation]) -> list[LabelledCitation]:
    """The rows that share no sentence or cited paper with the tests.

    A paper often appears twice, at a conference and in a journal, so its first author within a year of it
    counts as that paper. So does its first author where the year is unknown.
    """
    cited = {test.cited for test in tests if test.cited}
    versions = {
        (test.cited_author, year)
        for test in tests
        if test.cited_author
        for year in [None, *([test.cited_year + shift for shift in (-1, 0, 1)] if test.cited_year else [])]
    }
    fresh = unseen(
        [row.paragraph[row.sentence] for row in rows], (text for t in tests for text in t.paragraph)
    )
    return [
        row
        for row in take(rows, np.flatnonzero(fresh))
        if row.cited not in cited and (row.cited_author, row.cited_year) not in versions
    ]


def _mention(row: LabelledCitation) -> Mention:
    return Mention(row.paragraph, row.sentence, row.span, row.other_spans, row.section, row.is_prose)


def _example(row: LabelledCitation, group: str) -> Example:
    return Example(_mention(row), group, row.labels, row.context, row.tokens, row.citing)


def _ranked(reference: LabelledReference) -> RankedWork:
    mentions = [_mention(row) for row in reference.mentions]
    purpose = reference.mentions[0].labels.get("purpose")
    return RankedWork(
        CitedWork(
            mentions,
            reference.author_overlap,
            reference.title,
            reference.citing_title,
            reference.citing_abstract,
        ),
        reference.citing,
        reference.importance,
        None if purpose is None else auxiliary.CLASS_OF_FUNCTION[purpose],
    )


def _table(scores: Sequence[Score], output: Path, method: str) -> Table:
    use = f"The models are in {output}. To use them, give it as {option_name('models')} or FIELDRANK_MODELS."
    return Table("Scores of the citation models", [asdict(score) for score in scores], [method, use])
