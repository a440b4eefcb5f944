// While this is set, a paper's citations may disagree with the papers that it cites.
MATCH (record:Fieldrank)
SET record.rewriting = $rewriting
