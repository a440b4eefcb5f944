"""What the tables are made from, and what is kept beside them to make the next change quick."""

import pyarrow as pa

from fieldrank.etl.identity.affiliations import NAMINGS
from fieldrank.etl.records import DELETIONS, NOTICES, PAPERS

_TEXT, _NODE, _HASH = pa.string(), pa.int32(), pa.uint64()

INPUTS = {
    # The one record that stands under each id. Its `sequence` is negative if it was read from the graph.
    "records": PAPERS,
    # Citations that came apart from their papers, by key.
    "shipped": pa.schema({"citing": _TEXT, "cited": _TEXT, "sentences": pa.list_(_TEXT)}),
    # What the models or the user made of a citation's sentences, as JSON.
    "readings": pa.schema({"citing": _TEXT, "cited": _TEXT, "reading": _TEXT}),
    "text_lengths": pa.schema({"key": _TEXT, "text_references": pa.int64()}),
    "notices": NOTICES,
    "deletions": DELETIONS,
    # See `edits`.
    "edits": pa.schema(dict.fromkeys(("target", "key", "other", "property", "value"), _TEXT)),
}

READING = (
    dict.fromkeys(("local_factor", "score", "criticism", "corrected_at"), "DOUBLE")
    | dict.fromkeys(("document", "models", "model_version", "objection"), "VARCHAR")
    | {"citation_class": "BIGINT", "sentences": "VARCHAR[]", "entries": "BIGINT[]", "corrected": "BOOLEAN"}
)
"""What a reading's JSON may hold."""

INTERMEDIATES = {
    # See `candidates`. `record` is a hash of the record's key.
    "marks": pa.schema(
        dict.fromkeys(("record", "surname", "title", "opening", "start", "ending", "word"), _HASH)
        | dict.fromkeys(("byline", "venue", "subject", "source"), _HASH)
        | dict.fromkeys(("year", "volume", "page"), pa.int32())
        | {"names": pa.list_(_HASH), "is_sparse": pa.bool_(), "has_doi": pa.bool_()}
    ),
    # See `joins`. A member has its leader as `partner`. A doubtful pair has the place 0.
    "verdicts": pa.schema({"tangle": _HASH, "key": _TEXT, "partner": _TEXT, "place": _NODE, "reason": _TEXT}),
    # `place` is the key that an authorship would have without an id, where its name stands for one.
    "authorships": pa.schema(
        {"node": _NODE, "position": pa.int32(), "key": _TEXT, "name": _TEXT, "orcid": _TEXT}
        | {"spelling": _HASH, "naming": _HASH, "signer": _HASH, "is_id": pa.bool_(), "place": _TEXT}
    ),
    # Each reading of each name, under the name's hash. `block`, `stem` and `whole` are hashes of its parts.
    "spellings": pa.schema(
        dict.fromkeys(("naming", "block", "stem", "whole"), _HASH)
        | dict.fromkeys(("family", "given", "script"), _TEXT)
        | dict.fromkeys(("is_variant", "is_common", "is_group"), pa.bool_())
    ),
    # See `namesakes`, and `Verdicts` for the last three.
    "namesakes": pa.schema(
        dict.fromkeys(("block", "signer", "partner"), _HASH)
        | {"is_joined": pa.bool_(), "confidence": pa.float32(), "reason": pa.int32()}
    ),
    # Each distinct list of affiliations under its hash, with the organizations that it names.
    "affiliations": pa.schema(
        {"spelling": pa.uint64(), "places": _TEXT, "place_ids": _TEXT, "organizations": pa.list_(_TEXT)}
    ),
    # What each affiliation string says by itself, and a hash of that. One that names nothing has nulls.
    "namings": pa.schema(
        [("text", _TEXT), ("turn", pa.int64()), ("reading", pa.uint64()), *NAMINGS.remove(0)]
    ),
    "author_joins": pa.schema({"node": _NODE, "position": pa.int32(), "joined": _TEXT, "given_name": _TEXT}),
}
"""The first column of each is the one by which its rows are replaced."""
READ_TEXTS = ("namings", "spellings")
"""The intermediates that hold for any corpus, as long as the resolver is the same."""
