// Marks the graph as whole again.
MATCH (record:Fieldrank)
REMOVE record.changing
