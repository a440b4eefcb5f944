// The evaluations of a field that were made on the graph as it is now.
MATCH (record:Fieldrank), (evaluation:FieldrankEvaluation {field: $field, revision: record.revision})
RETURN evaluation.name AS name, evaluation.tables AS tables ORDER BY name
