// Keeps an evaluation's tables, as JSON. The whole corpus has the empty name.
MATCH (record:Fieldrank)
MERGE (evaluation:FieldrankEvaluation {field: $field, name: $name})
SET evaluation.tables = $tables, evaluation.revision = record.revision
