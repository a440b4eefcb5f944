// The record that marks this database as Fieldrank's, and whether a load was left unfinished.
MATCH (record:Fieldrank)
RETURN record.format AS format, record.revision AS revision, record.changing AS changing
