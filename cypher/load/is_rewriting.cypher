// Whether a load was interrupted between two papers.
RETURN EXISTS { MATCH (record:Fieldrank) WHERE record.rewriting } AS rewriting
