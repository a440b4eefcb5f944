// Marks the database as Fieldrank's.
MERGE (record:Fieldrank)
ON CREATE SET record.format = $format, record.revision = 0
