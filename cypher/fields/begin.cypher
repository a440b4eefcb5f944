// Records a field as unfinished, and forgets the evaluations of the papers that it had.
MERGE (field:Field {name: $name})
SET field.definition = $definition, field.revision = null, field.main_path = null
WITH field
MATCH (evaluation:FieldrankEvaluation {field: $name})
DELETE evaluation
